import os
import re
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

# Seeded, so that a failure repeats; no deadline, since the first call of a kernel compiles it.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Tests run side by side, and their jobs import three times slower without bytecode.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A shell's background job ignores Ctrl-C, and the tests that send it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

SLOW_FIXTURES = {"project", "browser"}
# These train, fit or draw for seconds at a time, or start further processes.
SLOW_FILES = re.compile(
    r"tests/(studies/|workflow/|scoreboard/test_(running|own_data)|battery/test_running"
    r"|fitting/test_(fit|intervals|differences|recovery|losses|choices)\.|behaviour/test_rats"
    r"|figures/test_(animals|every_model)|claims/test_procedures|api/test_simulation"
    r"|test_docs|test_catalogue)"
)
SLOW_COMMAND = re.compile(
    r" -m (snakemake|timingnets(\.cli)? run) |[ /](pdflatex|bibtex|chromium) "
)


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: `make test-quick` leaves it out")
    if config.getoption("markexpr") == "not slow":
        sys.addaudithook(skip_at_a_slow_command)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = getattr(item, "fixturenames", ())
        if SLOW_FIXTURES.intersection(fixtures) or SLOW_FILES.match(item.nodeid):
            item.add_marker("slow")


def skip_at_a_slow_command(event, arguments):
    """So that a test which starts a workflow or TeX in its own way needs no mark either."""
    if event == "subprocess.Popen" and SLOW_COMMAND.search(f" {' '.join(map(str, arguments[1]))} "):
        pytest.skip("it starts a workflow, a browser or TeX")


@pytest.fixture
def own_plugins(tmp_path, monkeypatch):
    """The plug-ins that a test loads from its folder are gone after it."""
    from timingnets.core import registry, watching

    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setenv("TIMINGNETS_PLUGINS", "[]")
    yield
    own = {name for name in [*sys.modules] if watching.file_of(name).startswith(str(tmp_path))}
    own |= {name.partition(".")[0] for name in own}
    registry.remove(own)
    for name in own:
        del sys.modules[name]


@pytest.fixture(autouse=True)
def plugins_stay_in_their_test(monkeypatch):
    """`load_plugins` tells later processes of its files, and so would tell the next test's."""
    monkeypatch.setenv("TIMINGNETS_PLUGINS", os.environ.get("TIMINGNETS_PLUGINS", "[]"))


@pytest.fixture
def project(tmp_path, monkeypatch):
    from tests.workflow.project import Project  # it loads NumPy, which reads the limit above

    monkeypatch.setenv("TIMINGNETS_PLUGINS", "[]")
    # Every workflow test thus has a space and a quote in its path.
    return Project(tmp_path / "lab's runs")

import os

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


@pytest.fixture
def project(tmp_path):
    from tests.workflow.project import Project  # it loads NumPy, which reads the limit above

    # Every workflow test thus has a space and a quote in its path.
    return Project(tmp_path / "lab's runs")

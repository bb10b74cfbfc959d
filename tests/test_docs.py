import doctest
import json
import re
import subprocess
import sys
from importlib import import_module

import jsonschema
import pytest
import yaml

from tests.workflow.project import ROOT
from timingnets.config.loading import load_config
from timingnets.core import sources
from timingnets.report.manual import _anchor
from timingnets.report.quoted import quoting_pages

PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_generated_files_have_not_drifted():
    # In a process of its own, since other tests register names in this one.
    script = (
        "from timingnets.report.reference import generated\n"
        "print(*(path.name for path, text in generated().items() if path.read_text() != text))"
    )
    drifted = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert drifted == [], "run `make reference`"


def test_the_schema_takes_the_defaults_and_catches_a_typo():
    schema = json.loads((ROOT / "config/schema.json").read_text())
    jsonschema.validate(yaml.safe_load((ROOT / "config/quick.yaml").read_text()), schema)
    typo = {"model": "timing_net", "protocol": "peak", "set": {"decy": 0.9}}
    with pytest.raises(jsonschema.ValidationError, match="decy"):
        jsonschema.validate({"experiments": {"mine": typo}}, schema)


def test_every_default_figure_has_a_title_and_a_caption():
    figures = load_config(ROOT).figures
    assert [name for name, figure in figures.items() if not (figure.title and figure.caption)] == []


def test_results_quoted_in_the_docs_are_the_pinned_ones():
    for page, text in quoting_pages(load_config(ROOT)).items():
        assert page.read_text() == text, "run `make pin`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.M)
            assert anchor in map(_anchor, headings), f"{path}#{anchor}"


@pytest.mark.parametrize(
    "module", [m for m, path in sources.package_files().items() if ">>> " in path.read_text()]
)
def test_examples_in_docstrings_run(module):
    outcome = doctest.testmod(import_module(module))
    assert outcome.attempted and not outcome.failed

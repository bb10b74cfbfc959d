"""The how-to of docs/animals.md, from raw files to the parts of a paper."""

import json
import shutil
import subprocess
import sys
import textwrap

import pandas as pd
import pytest

from tests.workflow.project import ROOT

EXAMPLE = ROOT / "config/examples/drug_study"


def test_from_raw_files_to_a_figure_a_difference_and_a_methods_paragraph(tmp_path):
    study = (EXAMPLE / "study.yaml").read_text()
    assert textwrap.indent(study, "   ") in (ROOT / "docs/animals.md").read_text()
    shutil.copy(EXAMPLE / "study.yaml", tmp_path)

    def run(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, text=True)

    run(EXAMPLE / "invent_data.py")
    assert "array: C" in run("-m", "timingnets.cli", "inspect", "data/*.txt")
    assert "In drug: 8 rats, 24 sessions" in run("-m", "timingnets.cli", "check", "study.yaml")
    run("-m", "timingnets.cli", "run", "study.yaml", "--cores", "1")

    results = tmp_path / "results"
    record = json.loads((results / "figures/figure_1.json").read_text())
    assert (len(record["panels"]), record["problems"]) == (2, [])
    [row] = pd.read_csv(results / "figures/starts.csv").itertuples()
    # Runs start at 0.6 of their middles, which the drug moves by a fifth of 30 s.
    assert row.paired and row.p < 0.001 and row.difference == pytest.approx(3.6, abs=1.5)
    assert pd.read_csv(results / "claims.csv").verdict.tolist() == ["reproduced"]
    numbers = json.loads((results / "paper/study/numbers.json").read_text())
    quoted = numbers["differences/rats/start/drug-less-saline/full"]
    assert float(quoted.split()[0]) == pytest.approx(row.difference, abs=0.05)
    assert quoted.split()[0] in (results / "paper/study/differences.md").read_text()
    methods = (results / "paper/study/methods.md").read_text()
    for words in "8 rats, in a peak procedure", "bins of 2 s", "wherever they fell", "paired t":
        assert words in methods

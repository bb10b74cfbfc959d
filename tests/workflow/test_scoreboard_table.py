import shutil

import pandas as pd

from tests.workflow.project import ROOT

STUDY = """\
plugins: [mine.py]
experiments:
  theirs: {model: set, protocol: scoreboard, set: {test_runs: 1}}
  mine: {model: pacemaker, protocol: scoreboard, set: {candidates: 2, descent_steps: 0}}
figures:
  skills: {kind: scoreboard.skills}
"""


def test_a_plug_in_joins_the_scoreboard_with_one_line(project):
    project.folder = project / "mine"
    shutil.copytree(ROOT / "config/examples/own_model", project.folder)
    project.write("study.yaml", STUDY)
    project.timingnets("run", "study.yaml", "--cores", "1")
    table = pd.read_csv(project / "results/scoreboard.csv")
    first = ["model", "part", "skill", "skill_low", "skill_high", "fitted_numbers"]
    assert list(table.columns[:6]) == first and table.notna().all(axis=None)
    assert table.model.tolist() == ["set"] * 5 + ["pacemaker"] * 5
    assert set(table.fitted_numbers) == {5}
    assert "pacemaker" in (project / "results/figures/skills.csv").read_text()

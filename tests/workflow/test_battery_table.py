import shutil

import pandas as pd

from tests.workflow.project import ROOT

STUDY = """\
plugins: [mine.py]
experiments:
  theirs: {model: set, protocol: battery, set: {phenomena: [gaps, mixed_intervals], subjects: 16}}
figures:
  scores: {kind: battery.matrix}
  gap_curves: {kind: battery.curves, task: gaps}
"""
ONE_LINE = "  mine: {model: pacemaker, protocol: battery}\n"


def test_a_plug_in_joins_with_one_line_and_the_table_never_outlives_its_runs(project):
    project.folder = project / "mine"
    shutil.copytree(ROOT / "config/examples/own_model", project.folder)
    project.write("study.yaml", STUDY.replace("figures:\n", ONE_LINE + "figures:\n"))
    project.timingnets("run", "study.yaml", "--cores", "2")
    table = pd.read_csv(project / "results/battery.csv").set_index(["model", "phenomenon"])
    own = table.loc["pacemaker"]
    assert len(own) == 15 and own["measured"].notna().all()
    assert own.verdict[["superposition", "resurgence"]].tolist() == ["passes", "fails"]
    assert table.verdict["set", "gaps"] == "built_in" and own.figure["gaps"] == "gap_curves"
    assert "pacemaker" in (project / "results/figures/scores.csv").read_text()
    assert '#gap_curves">' in (project / "results/index.html").read_text()

    project.edit("study.yaml", "subjects: 16", "subjects: 3")
    project.timingnets("run", "study.yaml", "theirs", "--cores", "1")
    assert not (project / "results/battery.csv").exists()

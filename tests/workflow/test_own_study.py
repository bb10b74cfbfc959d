"""A user's study and plug-in, in a folder outside the project."""

import csv

import pytest

from tests.workflow.project import ROOT, Project

PLUGIN = """\
import pandas as pd

import timingnets
from limits import LEAST


@timingnets.measure("area")
def my_area(curve, dim):
    return curve.sum(dim)


@timingnets.figure_kind("mine.dot")
def dot(request):
    height = float(request.runs["response"].max())
    request.place.subplots().plot([height], "o")
    return timingnets.Drawing(pd.DataFrame({"height": [height]}))


@timingnets.claim
def my_net_responds(runs):
    level = timingnets.bootstrap(runs["response"].max("step"))
    return [timingnets.Check("highest response", level, low=LEAST)]
"""
STUDY = """\
plugins: [mine.py]
experiments:
  mine:
    model: timing_net
    protocol: peak
    set: {nodes: leaky, interval: 10, trials: 60}
    grid: {output_gain: [150, 0]}
    replicates: 16
figures:
  areas: {kind: measure, experiment: mine, measure: my_area}
  dot: {kind: mine.dot, experiment: mine}
  curves: {kind: curves, experiment: mine}
claims:
  my_net_responds:
    says: It responds.
    basis: prediction
    reads: {experiment: mine, at: {output_gain: 150}}
    control: {name: No output, reads: {experiment: mine, at: {output_gain: 0}}}
    tuned: [trials, {food_rate: [0]}]
"""


@pytest.fixture
def folder(tmp_path):
    project = Project.__new__(Project)
    project.folder = tmp_path
    project.write("my study/limits.py", "LEAST = 0.3\n")
    project.write("my study/mine.py", PLUGIN)
    project.write("my study/study.yaml", STUDY)
    return project


def run(folder, *arguments, fails=False):
    return folder.timingnets("run", "my study/study.yaml", *arguments, "--cores=2", fails=fails)


def jobs(folder, *arguments):
    run(folder, *arguments)
    return folder.jobs_logged()


def claim_row(folder):
    (row,) = csv.DictReader((folder / "results/claims.csv").read_text().splitlines())
    return row


def test_a_study_runs_alone_and_an_edit_to_what_it_imports_reruns_what_uses_it(folder):
    assert "1 experiment of 1 would run" in run(folder, "-n")
    users = {"figure-areas", "figure-dot", "claims-mine", "gallery-index"}
    assert jobs(folder) == {"store-mine", "figure-curves", *users}
    row = claim_row(folder)
    assert (row["verdict"], row["control_verdict"]) == ("reproduced", "differs")
    assert (row["study"], row["config"]) == ("study", "study.yaml, seed 1")

    assert "gallery-index" in jobs(folder, "robustness")
    table = csv.DictReader((folder / "results/robustness/study.csv").read_text().splitlines())
    verdicts = {row["setting"]: row["verdict"] for row in table}
    assert verdicts.pop("food_rate = 0") != "reproduced"
    assert verdicts == dict.fromkeys(
        ("default", "seed 2", "seed 3", "trials -20%", "trials +20%"), "reproduced"
    )
    assert claim_row(folder)["holds_nearby"] == "4/5"
    assert not jobs(folder, "robustness")

    folder.write("my study/limits.py", "LEAST = 3.0\n")  # the same size, for Python's bytecode
    assert jobs(folder) == users
    assert (claim_row(folder)["verdict"], claim_row(folder)["holds_nearby"]) == ("differs", "")


@pytest.mark.parametrize(
    ("old", "new", "target", "message"),
    [
        ("curve.sum(dim)", "curve.sum(dim", "all", "mine.py:9: SyntaxError"),
        ("from limits", "from limts", "all", "mine.py:4: ModuleNotFoundError"),
        ("def my_area", "def width", "all", "mine.py:7: there is already a measure called 'width'"),
        ('(runs["response"]', '(runs["respons"]', "results/claims/mine.json", "mine.py:21: KeyE"),
    ],
)
def test_an_error_in_a_plug_in_names_its_file_and_line(folder, old, new, target, message):
    folder.edit("my study/mine.py", old, new)
    assert message in run(folder, target, fails=True)


def test_list_shows_a_plug_ins_model(folder):
    study = ["--configfile", str(ROOT / "config/examples/own_model/study.yaml")]
    listed = folder.timingnets("list", "parameters", "pacemaker", *study)
    assert "Parameters of pacemaker" in listed

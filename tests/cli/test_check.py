import shutil

import pytest

from tests.cli.calling import printed, refusal
from tests.workflow.project import ROOT

NEEDS_DATA = ROOT / "config/examples/medpc-fit.yaml"  # test_own_data.py runs it


@pytest.mark.parametrize(
    "example",
    sorted({*ROOT.glob("config/examples/*.yaml"), ROOT / "config/quick.yaml"} - {NEEDS_DATA}),
    ids=lambda path: path.name,
)
def test_shipped_overlays_are_valid(example, capsys):
    assert printed(capsys, "check", str(example)).startswith("OK")


def test_check_and_clean_take_a_study_whose_names_collide_with_the_defaults(
    project, capsys, monkeypatch
):
    monkeypatch.chdir(project.folder)
    shutil.rmtree(project / "workflow")  # so the packaged studies are the defaults
    study = "experiments: {a: {model: timing_net, protocol: peak}}\n"
    project.write("study.yaml", study + "figures: {decay: {kind: curves, experiment: a}}")
    alone, overlay = printed(capsys, "check", "study.yaml").splitlines()
    assert alone == "OK. Alone: 1 experiment (1 run), 1 figure."
    assert "cannot be given to --configfile" in overlay
    assert "Nothing to remove" in printed(capsys, "clean", "study.yaml")
    assert "must be unique" in refusal("check", "--configfile", "study.yaml")
    project.write("edit.yaml", "experiments: {decay: {replicates: 2}}")
    assert "cannot run alone" in printed(capsys, "check", "edit.yaml")

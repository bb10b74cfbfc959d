import pandas as pd

from tests.behaviour.samples import ROOT, made_up_trials, medpc_export
from tests.workflow.project import Project

STUDY = """\
models:
  animal_fit: {training_trials: 20, candidates: 2, descents: 1, nets: 1, folds: 2}
datasets:
  other_rats: {file: other.csv}
figures:
  other_curves: {kind: animals.compare, dataset: other_rats}
"""
RUN = ("my_curves", "other_curves", "--configfile", "lab/medpc-fit.yaml")


def test_from_med_pc_to_a_figure_and_an_edit_reruns_only_its_readers(tmp_path):
    project = Project(tmp_path / "lab's runs", STUDY)
    project.write("config/other.csv", made_up_trials().to_csv())
    project.write("lab/medpc-fit.yaml", (ROOT / "config/examples/medpc-fit.yaml").read_text())
    for subject, trials in made_up_trials(2, 9, interval=60).groupby("subject"):
        project.write(f"lab/data/{subject}.txt", medpc_export(trials))
    mine = {"store-my_fit", "figure-my_curves"}
    assert project.jobs(*RUN) == mine | {"figure-other_curves"}
    groups = pd.read_csv(project / "results/figures/my_curves.csv").group.unique()
    assert groups.tolist() == [
        "Rats",
        "Timing net, integrating nodes, fitted",
        "Learned rates, fitted",
    ]

    before = project.store("my_fit").observed
    project.edit("lab/data/S0.txt", ".100", ".120")
    project.edit("lab/data/S0.txt", "1.120", "1.100")
    (project / "config/other.csv").touch()
    assert project.jobs(*RUN) == mine
    assert not project.store("my_fit").observed.equals(before)

    project.edit("config/other.csv", "probe", "peak")
    output = project.snakemake(*RUN, fails=True)
    assert "trial_type is 'peak'" in output
    assert "store-my_fit" not in output

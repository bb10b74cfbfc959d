import pytest

from tests.behaviour.samples import made_up_trials
from tests.workflow.echo import ECHO, ECHO_STUDY


def test_a_storage_plugin_or_a_remote_module_is_refused_by_name(project):
    output = project.snakemake("--shared-fs-usage", "none", fails=True)
    assert "needs a folder that all its jobs share" in output
    (project / "config/config.yaml").unlink()  # as when Snakemake has fetched the Snakefile alone
    assert "cannot be a remote module" in project.snakemake(fails=True)


def test_bare_snakemake_does_not_drop_the_first_of_two_configfile_flags(project):
    project.write("a.yaml", "seed: 2")
    project.write("b.yaml", "models: {timing_net: {trials: 10}}")
    flags = ["--configfile", "a.yaml", "--configfile", "b.yaml"]
    assert "list all files after one" in project.snakemake(*flags, fails=True)


def test_snakemakes_linter_finds_nothing(project):
    assert "in a good condition" in project.snakemake("--lint")


@pytest.mark.parametrize("prefix", ["", "timing/"])
def test_another_snakefile_imports_ours_as_a_module(project, prefix):
    project.write(
        "outer/mine.yaml", "unrelated: 1\ntiming: {experiments: {sizes: {replicates: 2}}}"
    )
    project.write(
        "outer/Snakefile",
        f"""
module timing:
    snakefile: "../Snakefile"
    config: config["timing"]
    {f'prefix: "{prefix}"' if prefix else ""}

use rule * from timing as timing_*
""",
    )
    project.folder /= "outer"
    assert "figure-size_curves" in project.jobs("timing_size_curves", "--configfile", "mine.yaml")
    project.folder /= prefix
    assert project.store("sizes").sizes["replicate"] == 2


OUTER = """
STUDY = {
    "datasets": {"lab": {"file": "data/rats.csv"}, "lost": {"file": "lost.csv"}},
    "figures": {
        "rats": {"kind": "animals.compare", "dataset": "lab"},
        "lost_rats": {"kind": "animals.compare", "dataset": "lost"},
    },
}

rule mine:
    input: "timing/results/figures/rats.csv"

rule export:
    input: "raw.csv"
    output: "data/rats.csv"
    shell: "cp {input} {output}"

module timing:
    snakefile: "../Snakefile"
    config: STUDY
    prefix: "timing/"

use rule * from timing as timing_*
"""


def test_as_a_module_it_keeps_the_users_default_target_and_waits_for_their_data(project):
    project.write("outer/Snakefile", OUTER)
    project.folder /= "outer"
    tables = []
    for interval in 30, 60:
        project.write("raw.csv", made_up_trials(interval=interval).to_csv())
        assert project.jobs() == {"figure-rats"}
        tables.append((project / "timing/results/figures/rats.csv").read_text())
    assert tables[0] != tables[1]
    assert "Nothing to be done" in project.snakemake()
    assert "lost.csv: there is no such file" in project.snakemake("timing_lost_rats", fails=True)


def test_as_a_module_it_waits_for_a_rule_that_renews_what_a_plug_in_reads(project):
    project.write("config/echo.py", ECHO)
    project.write("config/config.yaml", ECHO_STUDY.replace("[1]", "[1, 2]"))
    for name in "config/level-1", "config/level-2", "config/level-3", "trained":
        project.write(name, "1")
    rule = (
        'rule train:\n input: "trained"\n output: "config/level-2"\n shell: "cp {input} {output}"\n'
    )
    module = 'module timing:\n snakefile: "Snakefile"\n\nuse rule * from timing as timing_*\n'
    project.write("outer.smk", f"{module}\n{rule}")
    project.snakemake("-s", "outer.smk")
    project.write("trained", "5")
    assert {"store-first", "store-third"} & project.jobs("-s", "outer.smk") == {"store-first"}
    assert project.store("first").y.values.ravel().tolist() == [1, 5]
    assert (project / "results/index.html").exists()

import pytest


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

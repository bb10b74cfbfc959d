import shutil

import pytest
import snakemake.cli
from snakemake.utils import available_cpu_count

from tests.workflow.project import ROOT, jobs_in
from timingnets import __version__
from timingnets.cli import main

NEEDS_DATA = ROOT / "config/examples/medpc-fit.yaml"  # test_own_data.py runs it


def printed(capsys, *arguments):
    main(arguments)
    return capsys.readouterr().out


def refusal(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    return str(stopped.value)


def test_version(capsys):
    refusal("--version")
    assert capsys.readouterr().out == f"timingnets {__version__}\n"


def test_list_shows_parameters_with_units_and_defaults_and_all_else(capsys):
    lines = [line.split() for line in printed(capsys, "list").splitlines() if line]
    assert ["hidden_size", "10", "nodes", "published"] in [line[:4] for line in lines]
    assert ["learned_rates", "trials:", "200,"] in [line[:3] for line in lines]
    firsts = {line[0] for line in lines}
    assert {"timing_net", "peak", "peak_time", "heatmap", "scalar_range", "fig2_09_decay"} <= firsts
    assert "did you mean 'timing_net'" in refusal("list", "parameters", "timingnet")


def test_list_fits_a_wide_terminal_and_takes_a_procedure(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    assert max(map(len, printed(capsys, "list", "parameters", "timing_net").splitlines())) <= 160
    listed = printed(capsys, "list", "parameters", "gap")
    assert "gap_length" in listed and "hidden_size" not in listed and "bisection" not in listed


def test_init_copies_the_workflow_and_never_overwrites(tmp_path, capsys, monkeypatch):
    main(["init", str(tmp_path / "study")])
    config = tmp_path / "study/config/config.yaml"
    assert config.read_text() == (ROOT / "config/config.yaml").read_text()
    config.write_text("seed: 2")
    assert "exists already" in refusal("init", str(tmp_path / "study"))
    monkeypatch.chdir(tmp_path / "study")
    assert "0 experiments" in printed(capsys, "check")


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


def test_a_copy_of_the_first_releases_workflow_is_told_its_upgrade_step(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    (project / "workflow/rules/robustness.smk").unlink()
    assert "make a new copy with `timingnets init DIR`" in refusal("run", "-n")


def test_run_refuses_what_snakemake_would_choke_on(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    levels = [f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]" for i in range(12)]
    project.write("bomb.yaml", "\n".join(["a0: &a0 [x]", *levels]))
    assert "the limit is 500,000" in refusal("run", "--configfile", "bomb.yaml")
    assert "did you mean 'sizes'" in refusal("run", "size", "-n")
    assert "did you mean 'sizes'" in project.timingnets("run", "size", fails=True)
    project.write("a.yaml", "seed: 2")
    assert "targets go before" in refusal("run", "--configfile", "a.yaml", "sizes")
    assert "after one" in refusal("run", "--configfile", "a.yaml", "--configfile", "a.yaml")


def test_a_failed_run_ends_with_the_cause(project):
    project.write("bad.yaml", "figures: {nodes: {kind: timing_net.layers, experiment: sizes}}")
    output = project.timingnets("run", "nodes", "--configfile", "bad.yaml", fails=True)
    assert output.splitlines()[-1].startswith("Error: figures.nodes:")


def test_a_dry_run_counts_runs(project):
    summary = project.timingnets("run", "-n")
    assert "2 experiments of 2 would run, with 8 runs" in summary
    assert "1 figure of 1 would be drawn" in summary
    assert len(summary.splitlines()) < 20
    assert "store-sizes" in jobs_in(output := project.timingnets("run"))
    assert output.endswith("Done. See results/index.html\n")
    assert "No experiment would run" in project.timingnets("run", "-n")


@pytest.mark.parametrize(
    ("profile", "flags", "cores"),
    [
        ("cores: 1", [], 1),  # through SNAKEMAKE_PROFILE
        ("cores: 1", ["--workflow-profile", "mine"], 1),
        ("cores: 1", ["--cores", "2"], 2),
        ("keep-going: true", ["--profile", "mine"], available_cpu_count()),
    ],
)
def test_a_profile_that_spares_a_login_node_is_obeyed(project, monkeypatch, profile, flags, cores):
    project.write("mine/config.yaml", profile)
    if "mine" not in flags:
        monkeypatch.setenv("SNAKEMAKE_PROFILE", "mine")
    monkeypatch.chdir(project.folder)
    started = []
    monkeypatch.setattr(snakemake.cli, "args_to_api", lambda args, _: started.append(args.cores))
    refusal("run", *flags)
    assert started == [cores]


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

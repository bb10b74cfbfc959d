from tests.cli.calling import printed, refusal
from tests.workflow.project import ROOT
from timingnets.cli import main


def test_init_copies_the_workflow_and_never_overwrites(tmp_path, capsys, monkeypatch):
    main(["init", str(tmp_path / "study")])
    config = tmp_path / "study/config/config.yaml"
    assert config.read_text() == (ROOT / "config/config.yaml").read_text()
    config.write_text("seed: 2")
    assert "exists already" in refusal("init", str(tmp_path / "study"))
    monkeypatch.chdir(tmp_path / "study")
    assert "0 experiments" in printed(capsys, "check")


def test_a_copy_of_the_first_releases_workflow_is_told_its_upgrade_step(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    (project / "workflow/rules/robustness.smk").unlink()
    assert "make a new copy with `timingnets init DIR`" in refusal("run", "-n")

import pytest

from tests.behaviour.samples import FI30_CODES, FILES, write
from timingnets.behaviour.form import counts_text
from timingnets.cli import main


def test_check_counts_the_files_and_finds_faults_before_a_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    entry = {"file": str(FILES / "glob/**/*.txt"), "medpc": FI30_CODES}
    main(["check", str(write(tmp_path, f"datasets: {{mine: {entry}}}", "mine.yaml"))])
    assert "Dataset mine: 4 files, 4 subjects, 4 sessions, 16 trials" in capsys.readouterr().out
    fit = f"{{model: animal_fit, protocol: fit, set: {{dataset: {FILES / 'twice.csv'}}}}}"
    with pytest.raises(SystemExit, match=r"twice\.csv:2: every response"):
        main(["check", str(write(tmp_path, f"experiments: {{mine: {fit}}}", "mine.yaml"))])


def test_the_largest_count_of_unused_events_comes_first():
    counts = {f"events with code .{code}": 1 for code in range(200, 207)}
    text = counts_text({"events with code .120": 243_107} | counts)
    assert text.startswith("events with code .120 (243,107)")
    assert text.endswith("and 2 others")


def test_check_refuses_a_figure_that_a_run_would(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = f"datasets: {{d: {{file: {FILES / 'bisection.csv'}, task: bisection}}}}\n"
    study += "figures: {m: {kind: animals.measures, dataset: d, measures: start}}"
    with pytest.raises(SystemExit, match="unknown measure 'start'"):
        main(["check", str(write(tmp_path, study, "mine.yaml"))])

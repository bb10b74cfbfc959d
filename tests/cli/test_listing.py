from tests.cli.calling import printed, refusal


def test_list_shows_parameters_with_units_and_defaults_and_all_else(capsys):
    lines = [line.split() for line in printed(capsys, "list").splitlines() if line]
    assert ["hidden_size", "10", "nodes", "published"] in [line[:4] for line in lines]
    assert ["learned_rates", "extinction_rate:", "0.1,"] in [line[:3] for line in lines]
    firsts = {line[0] for line in lines}
    assert {"timing_net", "peak", "peak_time", "heatmap", "scalar_range", "fig2_09_decay"} <= firsts
    assert "did you mean 'timing_net'" in refusal("list", "parameters", "timingnet")


def test_list_fits_a_wide_terminal_and_takes_a_procedure(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    assert max(map(len, printed(capsys, "list", "parameters", "timing_net").splitlines())) <= 160
    listed = printed(capsys, "list", "parameters", "gap")
    assert "gap_length" in listed and "hidden_size" not in listed and "bisection" not in listed

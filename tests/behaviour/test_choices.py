import pandas as pd
import pytest

from tests.behaviour.samples import FILES
from timingnets.behaviour import read_table, summarise, switch_times


def test_bisection():
    summary = summarise(read_table(FILES / "bisection.csv", task="bisection"))
    assert summary.long_choices.values.tolist() == [[0, 0.25, 0.5, 0.75, 1]]
    assert summary.bisection_point.item() == 0.8
    assert summary.weber_fraction.item() == pytest.approx(0.25)


def test_switches():
    columns = {"subject": "participant", "interval_s": "interval", "side": "response"}
    trials = read_table(
        FILES / "switch.csv",
        task="switch",
        columns=columns | {"time_s": "response_time"},
        sides={"short": "left", "long": "right"},
    )
    assert switch_times(trials).switch_time.dropna().tolist() == [2.2, 2.6]
    assert summarise(trials).switch_time.sel(interval_s=3).item() == pytest.approx(2.4)
    pd.testing.assert_frame_equal(read_table(trials), trials)

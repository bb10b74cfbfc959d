import numpy as np
import pandas as pd
import pytest

from tests.behaviour.samples import FILES
from timingnets.behaviour import read_table, summarise, switch_times


def test_bisection():
    summary = summarise(read_table(FILES / "bisection.csv", task="bisection"))
    assert summary.long_choices.values.tolist() == [[0, 0.25, 0.5, 0.75, 1]]
    assert summary.bisection_point.item() == pytest.approx(0.8)
    assert summary.weber_fraction.item() == pytest.approx(0.17, abs=0.03)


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


def test_one_trial_at_a_new_duration_hardly_moves_the_point():
    longs = {2: 2, 3: 10, 4: 20, 5: 40, 6: 70, 8: 97}
    rows = [("a", time, int(n < count)) for time, count in longs.items() for n in range(100)]
    points = [
        summarise(read_table(pd.DataFrame(own, columns=["subject", "duration_s", "long"])))
        for own in (rows, [*rows, ("a", 3.5, 1)])
    ]
    assert [one.bisection_point.item() for one in points] == pytest.approx([5.24, 5.23], abs=0.01)


def test_trials_that_end_before_their_switch_do_not_make_a_subject_look_early():
    random, rows = np.random.default_rng(0), []
    for trial, switch in enumerate(random.normal(5.5, 1, 2000)):
        interval = (2, 6)[trial % 2]
        rows.append(("a", trial, interval, 0.1, "short"))
        rows += [("a", trial, interval, switch, "long")] * bool(switch < interval)
    table = pd.DataFrame(rows, columns=["subject", "trial", "interval_s", "time_s", "side"])
    found = summarise(read_table(table), psychometric="normal").sel(interval_s=6, subject="a")
    assert found.switch_time < 5.1
    assert found.switch_point_low < 5.5 < found.switch_point_high < 5.7
    assert found.difference_limen == pytest.approx(0.6745, rel=0.08)
    assert found.unswitched_trials + found.switch_time_trials == 1000

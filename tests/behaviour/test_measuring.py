import numpy as np
import pandas as pd
import pytest

from tests.behaviour.samples import made_up_trials, refused
from timingnets.behaviour import read_table, single_trials, summarise
from timingnets.behaviour.source import COLUMNS


def table(*trials, kind="probe", duration=180, **options):
    rows = [
        ("A", 1, number, kind, 60, duration, time)
        for number, times in enumerate(trials)
        for time in times
    ]
    return read_table(pd.DataFrame(rows, columns=list(COLUMNS)), **options)


def test_a_late_start_counts_unless_the_user_asks_for_the_usual_rule():
    trials = table(*(start + np.arange(0, 50, 2) for start in (55, 65, 75)), [70, 71])
    assert summarise(trials).start.item() == 65
    ruled = summarise(trials, starts_and_stops="around_interval")
    assert (ruled.start.item(), ruled.mistimed_probes.item(), ruled.sparse_probes.item()) == (
        55,
        2,
        1,
    )
    assert single_trials(trials).left_out.tolist() == ["", "", "", "sparse"]
    assert single_trials(trials, least_responses=2).start[3] == 70


def test_rates_quarter_life_and_curvature():
    steady, late = np.arange(0.5, 60), np.arange(30.25, 60, 0.5)
    found = [summarise(table(t, kind="food", duration=60)).squeeze() for t in (steady, late)]
    assert [float(one.mean_rate) for one in found] == [60, 60]
    assert [float(one.quarter_life) for one in found] == pytest.approx([15, 37.5], abs=0.3)
    assert [float(one.curvature) for one in found] == pytest.approx([0, 0.5])
    last_quarter = table([58, 59, 60], kind="food", duration=60)
    assert summarise(last_quarter, bins_per_interval=4).curvature.item() == 0.75
    probe = summarise(table([*steady, *range(61, 91)]))
    assert (probe.mean_rate.item(), probe.interval_rate.item()) == (30, 60)


def test_a_flat_top_has_the_width_that_it_shows_when_taken_from_the_curve():
    trials = table(sorted([*np.arange(30.5, 100), 62.2]))
    found = summarise(trials, peak_from="curve", bin_s=10).squeeze()
    assert (found.peak_time, found.peak_rate) == (65, 66)
    assert found.width == pytest.approx(69)
    assert found.binned_rate.time_s.values.tolist() == list(range(5, 180, 10))


def test_the_fitted_peak_does_not_depend_on_the_bins():
    trials = made_up_trials(1, 600)
    usual, fine = summarise(trials), summarise(trials, bin_s=0.5)
    for name, truth in ("peak_time", 20), ("width", 14.1), ("peak_rate", 160):
        assert [usual[name].item(), fine[name].item()] == pytest.approx([truth] * 2, rel=0.06)


def test_responses_at_time_zero_can_be_dropped():
    trials = table([0, 50, 60], [0], measuring={"drop_time_zero": True})
    assert summarise(trials).mean_rate.item() == pytest.approx(2 / 6)
    assert summarise(read_table(trials)).rate[0, 0, 0] == 0
    assert summarise(trials, drop_time_zero=False).mean_rate.item() == pytest.approx(4 / 6)
    with refused("did you mean 'peak_from'"):
        summarise(trials, peak_form="curve")

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from timingnets.measures.starts_stops import run_statistics, starts_stops, starts_stops_at_responses


def published_index(counts, start, stop):
    """t1 (r - r1) + t2 (r2 - r) + t3 (r - r3), as written."""
    rate = Fraction(sum(counts), len(counts))
    states = zip((-1, 1, -1), (counts[:start], counts[start:stop], counts[stop:]), strict=True)
    return sum(sign * len(s) * (Fraction(sum(s), len(s)) - rate) for sign, s in states if s)


@given(st.lists(st.integers(0, 5), min_size=2, max_size=25), st.integers(0, 4))
def test_no_pair_of_cuts_beats_the_one_found(counts, padding):
    padded = counts + [np.nan] * padding
    run = starts_stops(xr.DataArray(padded, {"time": np.arange(len(padded)) + 0.5}), "time", 1)
    best = max(published_index(counts, *cuts) for cuts in combinations(range(len(counts) + 1), 2))
    if best == 0:
        assert run.start.isnull()
    else:
        stop = run.stop.fillna(len(counts))  # a run that lasts to the end has none
        assert published_index(counts, int(run.start), int(stop)) == best


@given(st.lists(st.sets(st.integers(0, 59), max_size=30), min_size=1, max_size=4))
def test_response_times_give_the_runs_that_fine_bins_do(trials):
    times = np.array([time + 0.005 for trial in trials for time in sorted(trial)])
    # At this length, runs with unlike numbers of responses cannot tie.
    durations = np.full(len(trials), 100.01)
    found = starts_stops_at_responses(times, np.array([len(trial) for trial in trials]), durations)
    for index, trial in enumerate(trials):
        counts = np.bincount([100 * time for time in trial] or [0], minlength=10_001)
        run = starts_stops(xr.DataArray(counts, {"time": np.arange(10_001) / 100}), "time")
        np.testing.assert_allclose(found.spread[index], run.spread - 0.01, atol=1e-9)


def test_a_sparse_trial_has_no_run():
    counts = xr.DataArray([[0, 9, 0], [0, 10, 0]], {"trial": [1, 2], "time": [1.0, 3.0, 5.0]})
    np.testing.assert_array_equal(starts_stops(counts, "time").stop, [np.nan, 4])


def test_statistics_keep_every_run_unless_told_to_keep_those_around_the_interval():
    start = xr.DataArray([30.0, 40, 55, 70, np.nan], dims="trial")
    stop = xr.DataArray([80.0, 100, 95, 120, np.nan], dims="trial")
    runs = xr.Dataset(
        {"start": start, "stop": stop, "middle": (start + stop) / 2, "spread": stop - start}
    )
    assert run_statistics(runs, "trial").start == pytest.approx(195 / 4)
    found = run_statistics(runs, "trial", 60)
    assert found.trials == 3
    assert found.start == pytest.approx(125 / 3)
    assert found.stop_sd == pytest.approx(np.std(stop[:3].values, ddof=1))
    assert found.start_stop_correlation == pytest.approx(np.corrcoef(start[:3], stop[:3])[0, 1])

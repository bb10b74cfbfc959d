"""Each claim holds on small runs, and turns to `differs` when the reservoir is broken."""

from functools import cache

import pytest
import xarray as xr

from timingnets import judge, simulate

BASE = {"size": 60, "training_trials": 192, "test_trials": 128, "replicates": 8, "seed": 1000}
FIXED = {"task": "fixed_onset"}
WATCHED = {"size": 30, "trained_readout": False, "onset_jitter_ms": 50}
SLOW = {"gain": 0, "readout_bias": True, "size": 30}
GRIDS = {
    "peaks": {"lead_in_ms": [0, 100], "boundary_ms": [100, 150]},
    "slow": {"time_constant_ms": [50, 100, 200]},
}


@cache
def _runs(grid=None, **changes):
    given = BASE | changes
    if given.get("trained_readout", True):
        given["solver"] = "direct"
    return simulate("reservoir", "discrimination", **given, grid=GRIDS.get(grid, {}))


def verdict(claim, *roles, **options):
    return judge(f"reservoir_{claim}", *(_runs(**role) for role in roles), **options).verdict


NO_FIRST, NO_SECOND = {"first_pulse": False}, {"second_pulse": False}
PEAKS = WATCHED | {"grid": "peaks"}
FULL = {"size": 300, "density": 0.05, "training_trials": 640, "test_trials": 320, "replicates": 16}
# The claim, the runs for its roles, and the same with something broken.
CASES = [
    ("reaches_poster_accuracy", [FULL], [NO_FIRST]),
    ("needs_first_pulse", [NO_FIRST], [FIXED | NO_FIRST]),
    ("fixed_onset_needs_one_pulse", [FIXED | NO_FIRST], [NO_FIRST]),
    (
        "memory_is_recurrent",
        [FULL, SLOW | {"time_constant_ms": 15}],
        [FULL, FIXED | SLOW | {"time_constant_ms": 100}],
    ),
    ("needs_more_than_slow_neurons", [SLOW | {"grid": "slow"}], [FIXED | SLOW | {"grid": "slow"}]),
    ("is_distributed", [FULL, {"readout_fraction": 0.01}], [FULL, {}]),
    ("classes_separate", [FULL], [NO_FIRST]),
    ("information_peaks_at_300", [WATCHED], [WATCHED | {"lead_in_ms": 0}]),
    ("peak_follows_boundary", [PEAKS], [PEAKS | NO_SECOND]),
    ("peak_needs_no_recurrence", [WATCHED | {"gain": 0}], [WATCHED | NO_SECOND]),
    (
        "plateau_needs_recurrence",
        [FULL, WATCHED | {"gain": 0, "test_trials": 320}],
        [WATCHED | {"gain": 0.4}, WATCHED | {"gain": 0}],
    ),
]


@pytest.mark.parametrize(("claim", "intact", "broken"), CASES, ids=[case[0] for case in CASES])
def test_a_claim_holds_until_the_network_is_broken(claim, intact, broken):
    assert verdict(claim, *intact) == "reproduced"
    assert verdict(claim, *broken) == "differs"


@pytest.mark.parametrize("broken", [NO_SECOND | {"size": 20, "test_trials": 640}, WATCHED])
def test_nothing_leaks_the_class_without_the_second_pulse_or_learning(broken):
    assert judge("cannot_discriminate", _runs(**broken)).verdict == "reproduced"


def test_a_quarter_of_the_posters_errors_is_more_than_passing_it():
    runs = _runs(**FULL)
    better = runs.assign(accuracy=1 - (1 - runs.accuracy) / 5)
    assert judge("reservoir_quarters_poster_errors", better).verdict == "reproduced"
    assert judge("reservoir_quarters_poster_errors", runs).verdict == "differs"


def test_diverged_networks_count_against_success_and_not_for_an_ablation():
    runs = _runs(**FULL)
    half_lost = runs.assign(diverged=xr.where(runs.replicate < 9, 1, 0))
    assert judge("reservoir_reaches_poster_accuracy", half_lost).verdict == "differs"
    assert judge("reservoir_needs_first_pulse", half_lost).verdict == "not_judged"


def test_runs_without_analyses_are_not_judged():
    assert verdict("information_peaks_at_300", WATCHED | {"analysed_trials": 0}) == "not_judged"


@pytest.mark.parametrize(("feedback", "expected"), [(1, "reproduced"), (0, "differs")])
def test_the_rhythm_needs_feedback(feedback, expected):
    small = {"size": 300, "period_ms": 300, "test_periods": 1, "replicates": 8, "seed": 1000}
    rhythm = simulate("reservoir", "periodic", feedback=feedback, **small)
    assert judge("reservoir_learns_a_rhythm", rhythm).verdict == expected

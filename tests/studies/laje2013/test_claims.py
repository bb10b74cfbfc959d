"""Each claim's test tells the result that it states from its opposite.

Eight full networks take minutes, so these are small, or else have their numbers replaced. The
workflow judges the full ones, with their controls.
"""

from functools import cache

import numpy as np
import pytest
import xarray as xr

from timingnets import judge, simulate

PEAKS = np.array([50, 100, 200])


@cache
def tiny():
    analyses = {"lyapunov": True, "test_noises": [0.1], "peak_times_ms": PEAKS.tolist()}
    small = {"size": 10, "recurrent_trials": 0, "interval_ms": 500}
    return simulate("innate_net", "timing", **small, **analyses, replicates=20)


def having(**values):
    """Runs whose variables are near these values."""
    runs, scatter = tiny(), xr.DataArray(np.linspace(0.99, 1.01, 20), dims="replicate")
    return runs.assign(
        {name: (xr.zeros_like(runs[name]) + value) * scatter for name, value in values.items()}
    )


def verdict(claim, *runs):
    return judge(f"innate_net_{claim}", *runs).verdict


@pytest.mark.parametrize(
    ("claim", "right", "wrong"),
    [
        ("times_two_seconds", {"r_squared": 0.98}, {"r_squared": 0.9}),
        ("needs_recurrent_training", {"r_squared": 0.5}, {"r_squared": 0.8}),
        ("withstands_noise", {"noisy_r_squared": 0.8}, {"noisy_r_squared": 0.3}),
        ("recovers", {"perturbed_peak_error": 5}, {"perturbed_peak_error": 20}),
        ("stays_chaotic_elsewhere", {"lyapunov_exponent": [0, 2, 2]}, {"lyapunov_exponent": -1}),
        ("stays_chaotic_elsewhere", {"lyapunov_exponent": [0, 2, 2]}, {"lyapunov_exponent": 6}),
    ],
)
def test_a_claim_holds_on_its_result_alone(claim, right, wrong):
    assert verdict(claim, having(**right)) == "reproduced"
    assert verdict(claim, having(**wrong)) == "differs"


def test_one_network_decides_a_claim_about_all():
    assert verdict("times_two_seconds", having(r_squared=[0.99] * 19 + [0.8])) == "differs"
    assert verdict("needs_recurrent_training", having(r_squared=[0.1] * 19 + [0.95])) == "differs"


def test_noise_must_destroy_the_timing():
    claim = "innate_readout_alone_fails_in_noise"
    verdicts = [judge(claim, having(noisy_r_squared=score)).verdict for score in (0.1, 0.6)]
    assert verdicts == ["reproduced", "differs"]


def test_taming_needs_chaos_before_and_none_after():
    chaotic, calm = having(lyapunov_exponent=6), having(lyapunov_exponent=0)
    assert verdict("tames_chaos", chaotic, calm) == "reproduced"
    assert verdict("tames_chaos", chaotic, chaotic) == "differs"
    assert verdict("tames_chaos", calm, calm) == "differs"


@pytest.mark.parametrize(
    ("scores", "expected"),
    [((0.8, 0.2), "reproduced"), ((0.3, 0.2), "differs"), ((0.9, 0.9), "differs")],
)
def test_capacity_must_fall_between_its_intervals(scores, expected):
    intervals = xr.DataArray([2000, 6000], dims="interval_ms", name="interval_ms")
    runs = xr.concat([having(r_squared=score) for score in scores], intervals)
    assert verdict("has_limited_capacity", runs) == expected


@pytest.mark.parametrize(
    ("power", "hits", "grows", "weber"),
    [
        (1, 1, "reproduced", "reproduced"),
        (0.5, 1, "reproduced", "differs"),
        (0, 1, "differs", "differs"),
        (1, 0.5, "differs", "differs"),
    ],
)
def test_webers_law_is_told_from_other_growth_and_from_missed_peaks(power, hits, grows, weber):
    runs = having(peak_spread=(PEAKS / 100) ** power, peak_hits=hits)
    assert (verdict("spread_grows", runs), verdict("follows_webers_law", runs)) == (grows, weber)


def test_diverged_networks_count_as_failures():
    runs = having(r_squared=0.98, perturbed_peak_error=1)
    lost = runs.assign(diverged=xr.where(runs.replicate < 10, 1, 0))
    assert verdict("times_two_seconds", lost) == verdict("recovers", lost) == "differs"


def test_too_few_runs_or_analyses_are_not_judged():
    assert verdict("recovers", having(perturbed_peak_error=1).isel(replicate=[0])) == "not_judged"
    assert verdict("withstands_noise", tiny().drop_vars("noisy_r_squared")) == "not_judged"
    assert verdict("has_limited_capacity", tiny()) == "not_judged"


def test_drawing_and_returning_each_read_their_own_trials():
    runs = simulate("innate_net", "motor", size=10, drawing_ms=20, recurrent_trials=0, replicates=8)
    assert verdict("draws_curves", runs) == "differs"
    for errors, expected in ([0.1, 0.1], "reproduced"), ([0.1, 0.5], "differs"):
        known = runs.assign(final_error=xr.zeros_like(runs.final_error) + errors)
        assert verdict("draws_curves", known) == "reproduced"
        assert verdict("returns_to_its_curve", known) == expected

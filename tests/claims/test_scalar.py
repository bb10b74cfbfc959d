"""The scalar and static tests, on made-up curves whose right verdict is known."""

import numpy as np
import pytest
import xarray as xr

from timingnets import judge

STEP = xr.DataArray(np.arange(1, 361), {"step": np.arange(1, 361)})
SCALAR = {"peak": lambda t: t, "sd": lambda t: 0.4 * t}


def gaussians(peak, sd, intervals=(12, 30, 60, 120), replicates=16):
    interval = xr.DataArray(list(intervals), {"interval": list(intervals)})
    heights = xr.DataArray(np.random.default_rng(0).uniform(0.5, 1, replicates), dims="replicate")
    curves = heights * np.exp(-(((STEP - peak(interval)) / sd(interval)) ** 2) / 2)
    curves = curves.where(3 * interval >= STEP).transpose("interval", "replicate", "step")
    return xr.Dataset({"response": curves})


@pytest.mark.parametrize("claim", ["net_is_scalar", "net_is_scalar_in_between", "scalar"])
@pytest.mark.parametrize(
    "wrong",
    [
        {"sd": lambda t: 2.5 + 0 * t},
        {"sd": lambda t: 0.5 + 0 * t},
        {"sd": np.sqrt},
        {"peak": lambda t: 30 + 0 * t},
        {"peak": lambda t: 1.2 * t},
        {"sd": lambda t: 1e6 * t},
    ],
    ids=["constant width", "spikes", "root width", "fixed peak", "late", "flat"],
)
def test_scalar_curves_pass_and_others_fail(claim, wrong):
    assert judge(claim, gaussians(**SCALAR)).verdict == "reproduced"
    assert judge(claim, gaussians(**SCALAR | wrong)).verdict == "differs"


def test_the_order_of_dimensions_and_intervals_does_not_matter():
    runs = gaussians(**SCALAR, intervals=(60, 12, 120, 30)).transpose("step", "replicate", ...)
    assert judge("net_is_scalar", runs).verdict == "reproduced"


@pytest.mark.parametrize("claim", ["net_is_scalar", "net_is_scalar_in_between"])
@pytest.mark.parametrize("intervals", [(60,), (30, 60, 120), (12, 120)])
def test_too_few_intervals_are_not_judged(claim, intervals):
    judged = judge(claim, gaussians(**SCALAR, intervals=intervals))
    assert judged.verdict == "not_judged"
    assert "interval" in judged.reason


@pytest.mark.parametrize("claim", ["scalar", "width_scales"])
def test_a_fixed_width_cannot_pass_for_scalar_over_close_intervals(claim):
    fixed = SCALAR | {"sd": lambda t: 20 + 0 * t}
    assert judge(claim, gaussians(**fixed, intervals=(50, 60))).verdict == "not_judged"
    assert judge(claim, gaussians(**fixed, intervals=(50, 100))).verdict == "differs"


def test_runs_that_diverged_are_not_counted():
    runs = gaussians(**SCALAR)
    for lost, verdict in (8, "reproduced"), (9, "not_judged"):
        diverged = xr.DataArray(np.arange(16) < lost, dims="replicate")
        judged = judge("net_is_scalar", runs.assign(diverged=diverged))
        assert judged.verdict == verdict
        assert {check.estimate.count for check in judged.checks} == {16 - lost}


@pytest.mark.parametrize("dead", [0, 1e-4, 0.01], ids=["silent", "faint", "flat"])
def test_a_scalar_mean_does_not_hide_dead_runs(dead):
    curve = gaussians(**SCALAR, replicates=20)["response"]
    lost = curve * dead if dead < 0.001 else 0 * curve + dead
    for count, verdict in (2, "reproduced"), (3, "differs"):
        kept = xr.DataArray(np.arange(20) >= count, dims="replicate") | (curve.interval != 60)
        assert (
            judge("scalar", curve.where(kept, lost).to_dataset(name="response")).verdict == verdict
        )


def test_the_curve_with_learning_off_must_be_scalar_too():
    runs, fixed = gaussians(**SCALAR), gaussians(**SCALAR | {"sd": lambda t: 4 + 0 * t})
    assert judge("scalar", runs.assign(response_frozen=runs.response)).verdict == "reproduced"
    assert judge("scalar", runs.assign(response_frozen=fixed.response)).verdict == "differs"


def test_static_needs_both_a_steady_peak_and_a_fall_without_learning():
    curve = gaussians(**SCALAR)["response"]
    names = ("response_after_food", "response_after_probe", "response_frozen")
    steady = xr.Dataset(dict.fromkeys(names, curve))
    lowered = steady.assign(response_after_probe=0.7 * curve)
    plateau = steady.assign(response_frozen=curve.where(curve.interval >= STEP, curve.max("step")))
    for runs, verdict in [
        (steady, "reproduced"),
        (lowered, "differs"),
        (plateau, "differs"),
        (steady.drop_vars("response_frozen"), "not_judged"),
        (lowered.drop_vars("response_frozen"), "differs"),
    ]:
        assert judge("net_is_nearly_static", runs).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "wrong"),
    [
        ("peaks_on_time", {"peak": lambda t: 0.8 * t}),
        ("width_scales", {"sd": np.sqrt}),
        ("quiet_at_first", {"sd": lambda t: 0.5 * t}),
        ("net_accelerates_after_first_quarter", {"sd": lambda t: 0.1 * t}),
    ],
)
def test_each_part_can_be_judged_alone(claim, wrong):
    right = SCALAR | {"sd": lambda t: 0.3 * t}
    assert judge(claim, gaussians(**right)).verdict == "reproduced"
    assert judge(claim, gaussians(**right | wrong)).verdict == "differs"

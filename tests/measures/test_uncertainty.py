import numpy as np
import pytest
import xarray as xr

from timingnets.core import registry
from timingnets.measures.curves import width
from timingnets.measures.uncertainty import bootstrap, bootstrap_curves

SAMPLES = xr.DataArray(
    np.random.default_rng(1).normal(size=(600, 100)), dims=("study", "replicate")
)


def test_intervals_cover_the_true_mean_about_95_times_in_100():
    estimate = bootstrap(SAMPLES)
    assert 0.92 < ((estimate.low < 0) & (estimate.high > 0)).mean() < 0.97


def test_comparisons_are_paired():
    pair = xr.Dataset({"before": SAMPLES[0], "after": SAMPLES[0] + 0.01})
    gain = bootstrap(pair, lambda mean: mean["after"] - mean["before"])
    assert (float(gain.low), float(gain.high)) == pytest.approx((0.01, 0.01))


def test_missing_runs_are_left_out():
    estimate = bootstrap(xr.DataArray([2.0] * 30 + [np.nan], dims="replicate"))
    assert (estimate.low, estimate.value, estimate.high) == (2, 2, 2)


@pytest.mark.parametrize("runs", [3, 12])
def test_curves_in_batches_get_the_percentiles_of_plain_resampling(runs):
    random, step = np.random.default_rng(2), np.arange(40.0)
    centres = random.normal(20, 2, (2, 3, runs, 1))
    values = np.exp(-0.5 * ((step - centres) / 4) ** 2)
    values[0, 0, :, 35:] = np.nan
    values[1, 1, 0] = np.nan if runs > 3 else values[1, 1, 0]
    curves = xr.DataArray(values, {"b": [1, 2, 4], "step": step}, ("a", "b", "replicate", "step"))

    def measure(curve, dim="step"):
        return width(curve, dim) / curve["b"]

    draws = np.random.default_rng(0).multinomial(runs, [1 / runs] * runs, 1000)
    means = curves.weighted(xr.DataArray(draws, dims=("draw", "replicate"))).mean("replicate")
    expected = measure(means).quantile([0.025, 0.975], "draw").transpose("quantile", "a", "b")
    for found in bootstrap(curves, measure), bootstrap_curves(curves, measure):
        np.testing.assert_allclose([found.low, found.high], expected)


@pytest.mark.parametrize("name", ["peak_time", "peak_height", "final_value", "mean_value", "width"])
@pytest.mark.parametrize("runs", [5, 16])
def test_a_named_measure_has_the_same_interval_by_the_quick_way(name, runs):
    random, step = np.random.default_rng(3), np.arange(30)
    values = np.exp(-0.5 * ((step - random.normal(12, 2, (4, runs, 1))) / 3) ** 2)
    values[0, :, 25:], values[1] = np.nan, np.nan
    curves = xr.DataArray(values, {"step": step}, ("a", "replicate", "step"))
    measure = registry.find("measure", name).target
    quick, plain = (
        bootstrap_curves(curves, measure),
        bootstrap(curves, lambda m: measure(m, "step")),
    )
    xr.testing.assert_allclose(quick.as_dataset(), plain.as_dataset())


@pytest.mark.parametrize(
    "statistic",
    [lambda mean, *dims: mean.isel(study=0) / mean.max(*dims), lambda mean, *dims: mean.max(*dims)],
)
def test_a_statistic_that_would_mix_resamples_gets_each_alone(statistic):
    sample = SAMPLES[:3] + 1
    careful = bootstrap(sample, lambda mean: statistic(mean, "study"), resamples=50)
    found = bootstrap(sample, statistic, resamples=50)
    xr.testing.assert_allclose(found.as_dataset(), careful.as_dataset())


def test_the_count_is_that_of_the_worst_point_in_any_order_of_dimensions():
    sample = SAMPLES[:2].copy()
    sample[1, 5:] = np.nan
    assert [bootstrap(own).count for own in (sample, sample.T)] == [5, 5]


def test_resamples_without_a_value_widen_the_interval_and_many_leave_none():
    sample = xr.DataArray(np.random.default_rng(1).normal(size=40), dims="replicate")
    whole = bootstrap(sample)
    few, many = (
        bootstrap(sample, lambda mean, gap=gap: mean.where(abs(mean - whole.value - 0.1) > gap))
        for gap in (0.002, 0.05)
    )
    assert few.low < whole.low and few.high > whole.high
    assert many.low.isnull() and many.high.isnull()

import numpy as np
import pytest
import xarray as xr
from scipy import stats

from timingnets.core import registry
from timingnets.measures.comparison import superposition
from timingnets.measures.curves import width
from timingnets.measures.uncertainty import bootstrap, bootstrap_curves

SAMPLES = xr.DataArray(
    np.random.default_rng(1).normal(size=(600, 100)), dims=("study", "replicate")
)


def covered(low, high, truth):
    return float(((low <= truth) & (truth <= high)).mean())


def plain_percentiles(sample, statistic):
    count = sample.sizes["replicate"]
    draws = np.random.default_rng(0).multinomial(count, [1 / count] * count, 1000)
    means = sample.weighted(xr.DataArray(draws, dims=("draw", "replicate"))).mean("replicate")
    return statistic(means).quantile([0.025, 0.975], "draw")


def itself(mean):
    return mean


def ratio(mean):
    return mean["a"] / mean["b"]


def studies(kind, count):
    """Many samples of one kind, with the statistic and its true value."""
    random, size = np.random.default_rng(count), (2000, count)

    def array(values):
        return xr.DataArray(values, dims=("study", "replicate"))

    if kind == "mean":
        return array(random.normal(size=size)), itself, 0
    if kind == "ratio":
        pair = {"a": array(random.normal(6, 2, size)), "b": array(random.gamma(9, 1 / 3, size))}
        return xr.Dataset(pair), ratio, 2
    return array(1.0 * (random.random(size) < kind)), itself, kind


@pytest.mark.parametrize("count", [8, 13, 32])
@pytest.mark.parametrize("kind", ["mean", "ratio", 0.5, 0.9, 0.98])
def test_intervals_cover_the_truth_at_least_93_times_in_100(kind, count):
    sample, statistic, truth = studies(kind, count)
    for given in {statistic, None if statistic is itself else statistic}:
        found = bootstrap(sample, given)
        # A share moves in whole runs, so its interval has to cover more than it says.
        assert 0.93 <= covered(found.low, found.high, truth) <= (1 if kind == truth else 0.97)


@pytest.mark.parametrize("kind", ["mean", "ratio", 0.9])
def test_plain_percentiles_of_eight_runs_do_not(kind):
    sample, statistic, truth = studies(kind, 8)
    assert covered(*plain_percentiles(sample, statistic), truth) < 0.91


def test_a_small_group_has_its_own_t_interval_and_one_subject_has_none():
    groups = [[1, 2, 4, 7], [3, 5, np.nan, np.nan], [3, np.nan, np.nan, np.nan]]
    found = bootstrap(xr.DataArray(groups, dims=("group", "subject")), dim="subject")
    expected = [
        stats.ttest_1samp(g, 0, nan_policy="omit").confidence_interval() for g in groups[:2]
    ]
    np.testing.assert_allclose(np.transpose([found.low, found.high]), [*expected, [np.nan] * 2])


@pytest.mark.parametrize("yes", [0, 5, 8])
def test_a_share_has_the_exact_binomial_interval(yes):
    found = bootstrap(xr.DataArray(np.arange(8) < yes, dims="replicate"))
    assert (found.low, found.high) == pytest.approx(stats.binomtest(yes, 8).proportion_ci())


def test_the_smaller_of_two_groups_is_the_count():
    rate = np.random.default_rng(0).random((12, 2, 20))
    rate[:8, 1], rate[8:, 0], rate[1:, :, -1] = np.nan, np.nan, np.nan
    rate = xr.DataArray(rate, dims=("subject", "interval_s", "relative_time"))
    rate["relative_time"] = np.arange(20) / 10
    assert bootstrap(rate, superposition, "subject").count == 4
    levels = rate.mean("relative_time")
    assert bootstrap(levels, lambda mean: mean.std("interval_s"), "subject").count == 4


def test_comparisons_are_paired():
    pair = xr.Dataset({"before": SAMPLES[0], "after": SAMPLES[0] + 0.01})
    gain = bootstrap(pair, lambda mean: mean["after"] - mean["before"])
    assert (float(gain.low), float(gain.high)) == pytest.approx((0.01, 0.01))


def test_missing_runs_are_left_out():
    estimate = bootstrap(xr.DataArray([2.0] * 30 + [np.nan], dims="replicate"))
    assert (estimate.low, estimate.value, estimate.high) == (2, 2, 2)


@pytest.mark.parametrize("runs", [3, 12])
def test_curves_in_batches_get_the_expanded_percentiles_of_plain_resampling(runs):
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

    def expected(count):
        tail = stats.norm.cdf(stats.t.ppf(0.025, count - 1) * (count / (count - 1)) ** 0.5)
        limits = measure(means).quantile([tail, 1 - tail], "draw", method="weibull")
        return limits.transpose("quantile", "a", "b").values

    each, whole = bootstrap_curves(curves, measure), bootstrap(curves, measure)
    np.testing.assert_allclose([each.low[0], each.high[0]], expected(max(runs, 8) - 1)[:, 0])
    np.testing.assert_allclose([whole.low, whole.high], expected(max(runs - 1, 8) - 1))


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
    whole = bootstrap(sample, itself)
    few, many = (
        bootstrap(sample, lambda mean, gap=gap: mean.where(abs(mean - whole.value - 0.1) > gap))
        for gap in (0.002, 0.05)
    )
    assert few.low < whole.low and few.high > whole.high
    assert many.low.isnull() and many.high.isnull()

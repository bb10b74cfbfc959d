import numpy as np
import pytest
import xarray as xr
from scipy import optimize, stats
from scipy.special import expit
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from timingnets.measures.psychometric import chance_of_long, fit_choices, fit_switches

TIMES = np.array([0.4, 0.55, 0.7, 0.85, 1, 1.3, 1.6])


def fitted(longs, trials, **options):
    shares = xr.DataArray(longs / trials, {"duration": TIMES}, ("subject", "duration"))
    return fit_choices(shares, trials=xr.DataArray(trials, dims="duration"), **options)


def chosen(subjects, trials, lapse=0.0):
    chance = lapse + (1 - 2 * lapse) * expit((TIMES - 0.85) / 0.12)
    return np.random.default_rng(1).binomial(trials, chance, (subjects, len(TIMES)))


@pytest.mark.parametrize(
    ("shape", "link", "quartile"),
    [("logistic", families.links.Logit, np.log(3)), ("normal", families.links.Probit, 0.67449)],
)
def test_the_fit_is_a_binomial_glm(shape, link, quartile):
    trials = np.array([60, 10, 25, 3, 40, 10, 60])
    longs = chosen(5, trials)
    fit, design = fitted(longs, trials, shape=shape), np.vander(TIMES, 2)
    for row, long in enumerate(longs):
        model = GLM(np.column_stack([long, trials - long]), design, families.Binomial(link()))
        glm, own = model.fit(method="newton"), fit.isel(subject=row)
        slope, intercept = glm.params
        assert own.point == pytest.approx(-intercept / slope, rel=1e-4)
        assert own.limen == pytest.approx(quartile / slope, rel=1e-4)
        gradient = np.array([intercept / slope**2, -1 / slope])
        error = np.sqrt(gradient @ glm.cov_params() @ gradient)
        assert own.point_high - own.point == pytest.approx(1.96 * error, rel=0.01)
        curve = chance_of_long(xr.DataArray(TIMES), own, shape)
        np.testing.assert_allclose(curve, glm.fittedvalues, atol=1e-4)


def test_the_intervals_cover_the_truth():
    trials = np.full(len(TIMES), 20)
    fit = fitted(chosen(1000, trials), trials)
    for name, truth in ("point", 0.85), ("limen", 0.12 * np.log(3)):
        assert 0.93 < ((fit[f"{name}_low"] < truth) & (truth < fit[f"{name}_high"])).mean() < 0.975


def test_lapses_widen_the_limen_unless_they_are_fitted():
    trials = np.full(len(TIMES), 300)
    longs = chosen(30, trials, lapse=0.08)
    plain, lapsing = fitted(longs, trials), fitted(longs, trials, lapses=True)
    assert plain.limen.mean() > 0.18
    assert lapsing.limen.mean() == pytest.approx(0.12 * np.log(3), rel=0.06)

    def cost(values):
        chance = values[2] + (1 - 2 * values[2]) * expit((TIMES - values[0]) / values[1])
        return -stats.binom.logpmf(longs[0], trials, chance).sum()

    best = optimize.minimize(cost, [0.85, 0.12, 0.08], method="Nelder-Mead", tol=1e-7).x
    assert (lapsing.point[0], lapsing.lapse_rate[0]) == pytest.approx(best[[0, 2]], abs=1e-4)


def test_switches_are_fitted_as_censored_times():
    times = np.random.default_rng(0).logistic(4, 0.5, 80)
    fit = fit_switches(np.minimum(times, 4.5), times < 4.5)
    data = stats.CensoredData.right_censored(np.minimum(times, 4.5), times >= 4.5)
    centre, scale = stats.logistic.fit(data)
    assert (fit["point"], fit["limen"]) == pytest.approx((centre, np.log(3) * scale), rel=1e-3)

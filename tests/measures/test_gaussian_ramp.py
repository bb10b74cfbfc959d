import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import curve_fit

from timingnets.measures.gaussian_ramp import gaussian_ramp

TIME = np.arange(1.25, 90, 2.5)


def peaks(rates, count=300):
    counts = np.random.default_rng(1).poisson(rates, (count, len(TIME))).astype(float)
    return gaussian_ramp(xr.DataArray(counts, {"time": TIME}, ("animal", "time")), "time")[
        "peak_time"
    ]


@pytest.mark.parametrize("rate", [2, 30])
def test_random_responding_has_no_peak(rate):
    assert peaks(rate + 0 * TIME).count() <= 1


def test_responding_that_starts_and_never_stops_has_no_peak():
    assert peaks(5 + 300 / (1 + np.exp((25 - TIME) / 4)), 50).count() == 0


def test_a_modest_peak_in_noisy_responding_is_still_found():
    found = peaks(20 + 30 * np.exp(-0.5 * ((TIME - 30) / 10) ** 2), 100)
    assert found.count() == 100
    assert float(found.mean()) == pytest.approx(30, abs=0.5)


@given(st.floats(40, 110), st.floats(8, 25), st.floats(0.01, 0.2), st.integers(0, 1000))
def test_the_gaussian_and_ramp_match_a_fit_started_at_the_truth(centre, sd, slope, seed):
    def shape(t, centre, sd, height, level, slope):
        return height * np.exp(-(((t - centre) / sd) ** 2) / 2) + level + slope * t

    time, truth = np.arange(2.5, 180, 5), (centre, sd, 50, 20, slope)
    values = shape(time, *truth) + np.random.default_rng(seed).normal(0, 2, len(time))
    expected = curve_fit(shape, time, values, truth)[0] * [1, np.sqrt(8 * np.log(2)), 1, 1, 1]
    found = gaussian_ramp(xr.DataArray(values, {"time": time}), "time").to_dataarray()
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("values", [np.ones(36), np.arange(36.0), np.full(36, np.nan)])
def test_a_curve_without_a_peak_has_no_peak_time(values):
    assert gaussian_ramp(xr.DataArray(values, {"time": range(36)}), "time").peak_time.isnull()

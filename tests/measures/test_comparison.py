import numpy as np
import pytest
import xarray as xr

from timingnets.measures.comparison import superposition


def test_one_subjects_missing_curve_leaves_the_others_superposition_alone():
    values = np.random.default_rng(0).random((3, 2, 12))
    values[1, 0, 8:], values[2, 1] = np.nan, np.nan
    coords = {"interval_s": [30, 60], "relative_time": np.arange(12) / 6}
    rate = xr.DataArray(values, coords, ("subject", "interval_s", "relative_time"))
    shapes = values[0] / values[0].max(axis=1, keepdims=True)
    alone = [np.sqrt(shapes.var(axis=0).mean()), superposition(rate[1, :, :8]), np.nan]
    np.testing.assert_allclose(superposition(rate), alone)


def test_superposition_ignores_height_but_not_shape():
    coords = {"interval_s": [30.0, 60.0], "relative_time": [0.25, 0.75, 1.25]}
    assert superposition(xr.DataArray([[1, 2, np.nan], [3, 6, 9]], coords)) == 0
    apart = xr.DataArray([[0, 2, np.nan], [6, 6, 1]], coords)
    assert superposition(apart) == pytest.approx(np.sqrt(0.25 / 2))

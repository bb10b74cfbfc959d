import numpy as np
import pytest
import xarray as xr

from timingnets.measures.growth import exponent, ratio_to_previous, slope

X = xr.DataArray([2, 4, 16], coords={"x": [2, 4, 16]})


def test_each_measure_recovers_its_law_for_each_run():
    factor = xr.DataArray([0.5, 2], dims="replicate")
    assert slope(3 + factor * X, "x").values == pytest.approx([0.5, 2])
    assert exponent(3 * X**factor, "x").values == pytest.approx([0.5, 2])
    assert ratio_to_previous(X, "x").to_series().to_dict() == {4: 2, 16: 4}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unusable", [0, -1, np.nan])
def test_one_value_with_no_logarithm_leaves_no_exponent(unusable):
    assert exponent(X.where(X > 2, unusable), "x").isnull()

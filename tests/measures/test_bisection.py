import numpy as np
import pytest
import xarray as xr
from scipy.special import expit

from timingnets.measures.bisection import bisection_point, difference_limen, weber_fraction


def curve(shares, durations=None):
    return xr.DataArray(shares, {"duration": durations or range(1, len(shares) + 1)})


def test_a_logistic_gives_its_centre_and_quartiles():
    durations = [2, 3, 4.5, 8]
    shares = curve(expit((np.array(durations) - 4.05) / 0.8), durations)
    assert bisection_point(shares) == pytest.approx(4.05, abs=1e-4)
    assert weber_fraction(shares) == pytest.approx(np.log(3) * 0.8 / 4.05, abs=1e-4)


@pytest.mark.parametrize("shares", [[0.5] * 3, [0, 0, 0], [1, 0.5, 0], [np.nan] * 3])
def test_choices_that_do_not_rise_have_no_point(shares):
    assert bisection_point(curve(shares)).isnull()


def test_a_point_is_not_dropped_for_being_late_or_sharp():
    assert bisection_point(curve([0.02, 0.1, 0.4])) > 3
    step = curve([0, 0, 1, 1])
    assert (bisection_point(step), difference_limen(step)) == (2.5, 0)

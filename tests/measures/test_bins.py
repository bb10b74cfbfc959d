import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from timingnets.measures.bins import steps_in_bins


@given(st.integers(3, 50))
def test_steps_are_shared_between_bins(interval):
    response = np.random.default_rng(interval).random(2 * interval)
    expected = np.repeat(response, 12).reshape(24, interval).mean(axis=1)
    found = steps_in_bins(np.append(response, np.nan), interval, 26)
    np.testing.assert_allclose(found, [*expected, np.nan, np.nan])

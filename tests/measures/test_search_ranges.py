import numpy as np

from timingnets.measures.search_ranges import along_ranges, values_at


def test_wide_ranges_are_logarithmic():
    low, high = np.array([0.01, 0, 0.8]), np.array([1, 1000, 0.9])
    values = values_at(np.full(3, 0.5), low, high)
    np.testing.assert_allclose(values, [0.1, 500, 0.85])
    np.testing.assert_allclose(along_ranges(values, low, high), 0.5)

"""Names for the types of arrays, and a mask for missing values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Reals = NDArray[np.floating[Any]]  # of either precision
Integers = NDArray[np.int64]


def where_known(values: Floats, like: Floats) -> Floats:
    """`values`, with NaN wherever `like` has it. The two are broadcast together."""
    return np.where(np.isnan(like), np.nan, values)

"""When responding in a fixed interval changes from a low rate to a high one (Schneider 1969).

The interval is cut into two states, of lengths t1, t2 and rates r1, r2, so as to maximise
t1 (r - r1) + t2 (r2 - r), where r is the whole interval's rate. That is the response before which
the count falls furthest short of r.
"""

import numpy as np

from timingnets.measures.starts_stops import excess_responses
from timingnets.numerics.arrays import Floats, Integers

LEAST_RESPONSES = 4


def break_points(times: Floats, counts: Integers, intervals: Floats) -> Floats:
    """Each trial's break point; NaN with under LEAST_RESPONSES, or if the rate never rises.

    Args:
        times: Each trial's responses within its interval, in order, one trial after another.
        counts: How many of them each trial has.
        intervals: Each trial's interval.

    >>> break_points(np.array([2.0, 20, 22, 24, 27, 29]), np.array([6]), np.array([30.0]))
    array([20.])
    """
    points = np.full(len(counts), np.nan)
    for trials, own, excess in excess_responses(times, counts, intervals, LEAST_RESPONSES):
        best = np.take_along_axis(own, excess.argmin(axis=1)[:, None], 1)[:, 0]
        points[trials] = np.where(excess.min(axis=1) < 0, best, np.nan)
    return points

"""Statements about every run are judged on the worst one, and so have no interval."""

import numpy as np
import xarray as xr

from timingnets.claims.base import enough, having
from timingnets.measures.uncertainty import Estimate, exact


def require(runs: xr.Dataset, variable: str = "reward_time", remedy: str = "") -> None:
    """Refuse to judge runs that lack `variable`, or are too few."""
    having(runs, "reward_time", "the protocol reward_timing")
    enough(having(runs, variable, remedy))


def highest(values: xr.DataArray, runs: xr.Dataset) -> Estimate:
    """Over all runs and cues. A cue with no reward time is left out, as where a point lacks it."""
    found = values.where(runs["reward_time"].notnull(), -np.inf).max(skipna=False)
    return exact(float(found), runs["diverged"].size)


def lowest(values: xr.DataArray, runs: xr.Dataset) -> Estimate:
    return exact(-highest(-values, runs).value, runs["diverged"].size)

"""Measures of the tasks with two responses: bisection, and the switch task."""

import pandas as pd
import xarray as xr

from timingnets.behaviour.form import by_trial, keys_of
from timingnets.measures.bisection import bisection_point, difference_limen, weber_fraction


def bisection_summary(trials: pd.DataFrame) -> xr.Dataset:
    choices = trials["long"].groupby([trials["subject"].astype(str), trials["duration_s"]])
    shares = choices.mean().to_xarray()
    measures = (bisection_point, difference_limen, weber_fraction)
    return xr.Dataset(
        {"long_choices": shares, "choices": choices.size().to_xarray().fillna(0).astype(int)}
        | {measure.__name__: measure(shares, "duration_s") for measure in measures}
    )


def switch_times(trials: pd.DataFrame) -> pd.DataFrame:
    """Each trial's `switch_time`: its first response on the long side after one on the short side.

    It is in seconds, and NaN for a trial with no such response.

    Args:
        trials: What a reader gives for `task: switch`.
    """
    firsts, position = by_trial(trials)
    times, side = trials["time_s"].reset_index(drop=True), trials["side"].to_numpy()
    began = times.where(side == "short").groupby(position).transform("min")
    switches = times.where((side == "long") & (times > began)).groupby(position).min()
    return keys_of(firsts).assign(switch_time=switches)

"""How timed events scatter from trial to trial, and how that grows with the time to be timed."""

import xarray as xr

from timingnets.measures.growth import exponent
from timingnets.measures.runs import parameter_of

_QUARTILES_APART = 1.349  # in standard deviations, for a normal distribution


def timing_error(runs: xr.Dataset, variable: str = "test_end_time") -> xr.DataArray:
    """The s.d. of `variable` over test trials, along `replicate` and `reward_time`.

    It is taken from the quartiles, so that a few trials that never end do not count as infinite;
    it is NaN if the upper quartile is among them. Cues that share a reward time are averaged.
    """
    lower, upper = runs[variable].compute().quantile([0.25, 0.75], "test_trial", skipna=False)
    error = ((upper - lower) / _QUARTILES_APART).where(upper < parameter_of(runs, "trial_ms"))
    return by_reward_time(error, runs)


def typical_time(runs: xr.Dataset, variable: str) -> xr.DataArray:
    """The median of `variable` over test trials, along `replicate` and `reward_time`."""
    return by_reward_time(runs[variable].compute().median("test_trial", skipna=False), runs)


def checkpoint_error(runs: xr.Dataset) -> xr.DataArray:
    """How far the end time is from the reward time at each checkpoint, in percent."""
    rewards = runs["training_reward_time"].compute().sel(trial=runs["checkpoint"])
    return 100 * (runs["checkpoint_end_time"].compute() / rewards.drop_vars("trial") - 1)


def by_reward_time(values: xr.DataArray, runs: xr.Dataset) -> xr.DataArray:
    """`values` of each cue of `runs`, along `reward_time`. Cues that share one are averaged."""
    pooled = ["cue", *({"reward_times_ms"} & set(runs.dims))]
    others = dict.fromkeys({*runs["reward_time"].dims} - {*pooled}, 0)
    labelled = values.assign_coords(
        reward_time=runs["reward_time"].isel(others, drop=True).compute()
    )
    means = labelled.groupby("reward_time").mean(skipna=False)
    return xr.DataArray(means.transpose(..., "reward_time", "replicate"))


def growth_exponent(error: xr.DataArray) -> xr.DataArray:
    """The slope of log error against log reward time: 1 if the two are in proportion."""
    return exponent(error, "reward_time")

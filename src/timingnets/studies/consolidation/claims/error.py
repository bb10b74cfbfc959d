"""What a decoder reports, and how its error grows with the reward time."""

import xarray as xr

from timingnets.claims.base import Check, Unjudgeable, claim
from timingnets.measures.uncertainty import bootstrap
from timingnets.studies.consolidation.claims.every_run import require
from timingnets.studies.consolidation.timing_error import (
    growth_exponent,
    timing_error,
    typical_time,
)

_FEWEST_TRIALS = 10  # for quartiles
_LEAST_SPAN = 4  # over a narrower range, other laws would look flat too


def _decoder_error(runs: xr.Dataset) -> xr.DataArray:
    require(runs, "decoded_time")
    if runs.sizes["test_trial"] < _FEWEST_TRIALS:
        raise Unjudgeable(f"it takes at least {_FEWEST_TRIALS} test_trials")
    error = timing_error(runs, "decoded_time")
    times = error["reward_time"]
    if times.size < 3 or times.max() < _LEAST_SPAN * times.min():
        raise Unjudgeable(f"it takes three reward times that span a factor of {_LEAST_SPAN}")
    return error


@claim
def decoder_finds_reward_time(runs: xr.Dataset, *, percent: float = 10) -> list[Check]:
    """The decoder's median report is within `percent` of each reward time."""
    require(runs, "decoded_time")
    reported = typical_time(runs, "decoded_time")
    error = 100 * (reported / reported["reward_time"] - 1)
    return [Check("decoder's bias (%)", bootstrap(error), -percent, percent)]


@claim
def decoder_error_is_linear(runs: xr.Dataset) -> list[Check]:
    """The s.d. of the decoder's report is in proportion to the reward time.

    A slope near 1 is not enough, since an error that is flat and then jumps can have one.
    """

    def flatness(relative: xr.DataArray) -> xr.DataArray:
        least = relative.min("reward_time", skipna=False)
        return relative.max("reward_time") / least.where(least > 0)

    error = _decoder_error(runs)
    relative = error / typical_time(runs, "decoded_time")
    return [
        Check("exponent", bootstrap(error, growth_exponent), 0.8, 1.2),
        Check("largest relative error / smallest", bootstrap(relative, flatness), high=1.5),
    ]

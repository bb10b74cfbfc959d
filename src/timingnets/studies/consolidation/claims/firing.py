"""How the spiking net's firing compares with what is recorded in visual cortex."""

import xarray as xr

from timingnets.claims.base import Check, Unjudgeable, claim
from timingnets.measures.uncertainty import Estimate, bootstrap
from timingnets.studies.consolidation import responses
from timingnets.studies.consolidation.claims.every_run import highest, lowest, require
from timingnets.studies.consolidation.timing_error import by_reward_time


@claim
def firing_is_cortical(runs: xr.Dataset) -> list[Check]:
    """The trained net's rate peaks under 80 Hz, and it is still firing late in the wait."""
    require(runs)
    if runs["activity"].attrs.get("units") != "Hz":
        raise Unjudgeable("the activity of these runs is not a firing rate")
    rate = runs["activity"].sel(stage="after").compute().max("population")
    late = responses.late_in_wait(rate, runs["reward_time"])
    return [
        Check("highest rate (Hz)", highest(rate.max("time"), runs), high=80),
        Check("lowest rate late in the wait (Hz)", lowest(late, runs), low=10),
    ]


@claim
def three_kinds_of_response(runs: xr.Dataset) -> list[Check]:
    """The net's rate is raised until reward, one group's is lowered, and another's peaks then."""
    require(runs, "follower_activity", "spiking_net with a follower_size")
    rates, reward = responses.rates(runs), runs["reward_time"].compute()

    def estimate(values: xr.DataArray) -> Estimate:
        return bootstrap(by_reward_time(values, runs))

    late = {name: responses.late_in_wait(rate, reward) for name, rate in rates.items()}
    rest = {name: responses.baseline(rate, reward) for name, rate in rates.items()}
    if (rest["net"].isnull() & reward.notnull()).any():
        raise Unjudgeable("the trial ends too soon after reward to give a baseline")
    height = rates["driven"].max("time")
    away = xr.ufuncs.maximum(late["driven"], rest["driven"]) / height.where(height > 0)
    lowered = late["tonic"] / rest["tonic"].where(rest["tonic"] > 0)
    peak = responses.peak_time(rates["driven"]) / reward
    return [
        Check("sustained increase (Hz)", estimate(late["net"] - rest["net"]), low=10),
        Check("lowered rate / baseline", estimate(lowered), high=0.5),
        Check("peak time / reward time", estimate(peak), 0.8, 1.2),
        Check("rate away from the peak / its height", estimate(away), high=0.25),
    ]

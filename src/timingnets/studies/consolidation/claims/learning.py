"""What the nets learn, and what their learning needs."""

import xarray as xr

from timingnets.claims.base import Check, Unjudgeable, claim
from timingnets.measures.runs import parameter_of
from timingnets.studies.consolidation.claims.every_run import highest, lowest, require
from timingnets.studies.consolidation.timing_error import checkpoint_error

_BRIEF_MS = 150
_LAST_TRIALS = 100


def _ends(runs: xr.Dataset, variable: str = "end_time") -> xr.DataArray:
    """End times, with the trial's length for activity that outlasts it."""
    return runs[variable].clip(max=parameter_of(runs, "trial_ms"))


def _accuracy(runs: xr.Dataset, percent: float, name: str = "worst error (%)") -> Check:
    error = 100 * abs(runs["end_time"] / runs["reward_time"] - 1)
    return Check(name, highest(error, runs), high=percent)


def _only(runs: xr.Dataset, cues: xr.DataArray) -> xr.Dataset:
    return runs.assign(reward_time=runs["reward_time"].where(cues))


def _require_unlike_rewards(runs: xr.Dataset) -> None:
    require(runs)
    rewards = runs["reward_time"]
    if not (rewards.max("cue") > rewards.min("cue")).any():
        raise Unjudgeable("it takes two cues with different reward times")


@claim
def activity_comes_to_persist(runs: xr.Dataset) -> list[Check]:
    """Activity ends soon after the cue before training, and long after it once trained."""
    require(runs)
    cue_ms = xr.DataArray(parameter_of(runs, "cue_ms"))
    before, after = (_ends(runs, name) - cue_ms for name in ("untrained_end_time", "end_time"))
    return [
        Check("latest untrained end (ms after the cue)", highest(before, runs), high=_BRIEF_MS),
        Check("earliest trained end (ms after the cue)", lowest(after, runs), low=2 * _BRIEF_MS),
    ]


@claim
def activity_ends_at_each_reward(runs: xr.Dataset, *, percent: float) -> list[Check]:
    """Each cue's activity ends within `percent` of its own reward time."""
    _require_unlike_rewards(runs)
    return [_accuracy(runs, percent)]


@claim
def activity_ends_at_any_reward(
    runs: xr.Dataset, *, percent: float, shortest_ms: float = 250, longest_ms: float = 2000
) -> list[Check]:
    """The same for every reward in a range, which the runs must span.

    If they have checkpoints, it must hold at each of those from a third of the training on.
    """
    require(runs)
    rewards = runs["reward_time"]
    inside = (rewards >= shortest_ms) & (rewards <= longest_ms)
    if rewards.min() > shortest_ms or rewards.max() < longest_ms or not inside.any():
        raise Unjudgeable(f"the rewards do not span {shortest_ms:g} to {longest_ms:g} ms")
    runs = _only(runs, inside)
    checks = [_accuracy(runs, percent)]
    if "checkpoint_end_time" in runs:
        judged = 3 * runs["checkpoint"] >= parameter_of(runs, "trials")
        worst = highest(abs(checkpoint_error(runs)).where(judged).max("checkpoint"), runs)
        checks.append(Check("worst error at a checkpoint (%)", worst, high=percent))
    return checks


@claim
def overlapping_cues_are_told_apart(runs: xr.Dataset, *, percent: float) -> list[Check]:
    """Cues that share neurons each end on time, and the activity is in their own cells.

    The times alone are not enough: a net can meet them by setting all its cells going.
    """
    _require_unlike_rewards(runs)
    require(runs, "own_share", "spiking_net")
    if not xr.DataArray(parameter_of(runs, "shared_neurons")).all():
        raise Unjudgeable("the cues have no shared_neurons")
    own = lowest(runs["own_share"].sel(stage="after"), runs)
    return [
        _accuracy(runs, percent),
        Check("lowest share of spikes from a cue's own cells", own, low=0.9),
    ]


@claim
def learning_needs_reward(intact: xr.Dataset, ablated: xr.Dataset) -> list[Check]:
    """Training moves the end time in the intact net, and leaves it alone in the ablated one."""

    def moved(runs: xr.Dataset) -> xr.DataArray:
        require(runs)
        return 100 * abs(_ends(runs) / _ends(runs, "untrained_end_time") - 1)

    return [
        Check("largest change without reward (%)", highest(moved(ablated), ablated), high=5),
        Check("smallest change with it (%)", lowest(moved(intact), intact), low=50),
    ]


@claim
def learning_needs_long_trace(
    intact: xr.Dataset, ablated: xr.Dataset, *, percent: float
) -> list[Check]:
    """The ablated net learns its earliest reward but not its latest; the intact one learns all.

    A short trace makes the weights swing more from trial to trial, so the ablated net's earliest
    reward is judged on the median of its last training trials.
    """
    _require_unlike_rewards(intact)
    _require_unlike_rewards(ablated)
    rewards = ablated["reward_time"]
    early, late = (_only(ablated, rewards == end) for end in (rewards.min(), rewards.max()))
    reached = highest(_ends(late) / late["reward_time"], late)
    last = ablated["training_end_time"].isel(trial=slice(-_LAST_TRIALS, None))
    early = early.assign(end_time=last.compute().median("trial"))
    return [
        Check("highest end / late reward, with the short trace", reached, high=0.5),
        _accuracy(early, percent, "worst error for the early reward (%)"),
        _accuracy(intact, percent, "worst error for all, with the long trace (%)"),
    ]

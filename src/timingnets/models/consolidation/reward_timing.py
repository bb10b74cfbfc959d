"""The protocol of both nets: test, train with the cues in turn, and test again."""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import ArrayLike

from timingnets.core.runs import Result
from timingnets.measures.end_time import end_time
from timingnets.models.consolidation import readout, rule
from timingnets.models.consolidation.network import CuedTrial, Net, within
from timingnets.models.consolidation.parameters import SAMPLE_MS, RewardTiming
from timingnets.numerics.arrays import Floats

_STAGES = ("before", "after")
_LOOK_AHEAD_MS = 150


def train_and_test(p: RewardTiming, net: Net) -> Result:
    times = np.arange(0, p.trial_ms, SAMPLE_MS, dtype=float)
    schedule = np.repeat(
        np.transpose([p.reward_times_ms, p.reward_times_ms[::-1]]), [p.trials, p.reversal_trials], 1
    )
    # A linear net that runs away overflows; that is recorded below.
    with np.errstate(over="ignore", invalid="ignore"):
        before = _test(p, net, times, "before")
        training_ends, signals, checkpoints = _train(p, net, schedule)
        after = _test(p, net, times, "after")
        untrained_ends, ends = before.pop("end"), after.pop("end")
        decoded = after.pop("decoded")
        values: dict[str, ArrayLike] = {
            name: _stacked([before[name], after[name]]).astype(np.float32) for name in before
        }
    values |= {
        "end_time": np.median(ends, axis=1),
        "untrained_end_time": np.median(untrained_ends, axis=1),
        "reward_time": schedule[:, -1],
        "runaway": np.isinf(ends).mean(axis=1),
        "diverged": np.isinf(np.median(ends, axis=1)).any() or np.isnan(signals).any(),
        "test_end_time": ends.clip(max=p.trial_ms),
        "decoded_time": decoded.clip(max=p.trial_ms),
        "training_end_time": training_ends.clip(max=p.trial_ms),
        "training_reward_time": schedule,
        "training_reward_signal": signals,
    }
    if p.record_details:
        values["weights"] = net.weights
    if p.record_activations:
        values["unit_activity"] = after["unit_activity"].astype(np.float32)
    if p.test_every:
        values["checkpoint_end_time"] = checkpoints.clip(max=p.trial_ms)
    counted = {"cue": p.cues, "population": p.cues, "trial": schedule.shape[1]}
    counted["test_trial"] = p.test_trials
    coords = {dim: np.arange(1, count + 1) for dim, count in counted.items()}
    coords |= {dim: np.array(labels) for dim, labels in net.labels.items()}
    coords["checkpoint"] = p.test_every * np.arange(1, checkpoints.shape[1] + 1)
    coords["step"] = np.arange(len(times))
    return Result(values, {**coords, "stage": np.array(_STAGES), "time": times})


def _train(p: RewardTiming, net: Net, schedule: Floats) -> tuple[Floats, Floats, Floats]:
    """The end time and the reward signal, each (cue, trial), and the end time at each checkpoint.

    Training stops at an overflow.
    """
    ends, signals = np.full(schedule.shape, np.inf), np.full(schedule.shape, np.nan)
    checkpoints = np.full((p.cues, p.checkpoints), np.inf)
    for number, rewards in enumerate(schedule.T.tolist()):
        for cue, reward_ms in enumerate(rewards):
            trial = net.trial(cue, "training")
            ends[cue, number] = _end_of(p, trial, reward_ms)
            activity, change = trial.plasticity(reward_ms)
            signal = rule.reward_signal(p, activity)
            share = rule.consolidated_share(p, signal, number)
            if not (math.isfinite(activity) and rule.consolidate(trial.weights, change, share)):
                return ends, signals, checkpoints
            signals[cue, number] = signal
        if p.test_every and (number + 1) % p.test_every == 0:
            checkpoints[:, number // p.test_every] = _frozen_ends(p, net)
    return ends, signals, checkpoints


def _frozen_ends(p: RewardTiming, net: Net) -> Floats:
    """Each cue's median end time with learning off."""
    trials = range(p.test_trials if net.is_noisy else 1)
    ends = [
        [_end_of(p, net.trial(cue, "checkpoint"), p.cue_ms) for _ in trials]
        for cue in range(p.cues)
    ]
    return np.asarray(np.median(ends, axis=1))


def _end_of(p: RewardTiming, trial: CuedTrial, from_ms: float) -> float:
    """The trial's end time. Looking as far as `from_ms` first only saves steps."""
    horizon, end = from_ms + _LOOK_AHEAD_MS, math.inf
    while math.isinf(end) and from_ms < p.trial_ms:
        times = np.arange(p.cue_ms, min(horizon, p.trial_ms))
        end = end_time(times, trial.activity(times), p.end_criterion)
        from_ms, horizon = horizon, 2 * horizon
    return end


def _test(p: RewardTiming, net: Net, times: Floats, stage: str) -> dict[str, Floats]:
    """Trials with learning off. Each value's first axis is the cue."""
    by_cue = [_test_cue(p, net, times, stage, cue) for cue in range(p.cues)]
    return {name: _stacked([found[name] for found in by_cue]) for name in by_cue[0]}


def _test_cue(p: RewardTiming, net: Net, times: Floats, stage: str, cue: int) -> dict[str, Floats]:
    count = p.test_trials if net.is_noisy else 1
    ends, decoded, details = [], [], {}
    sums: dict[str, Floats] = defaultdict(lambda: np.zeros(()))
    for number in range(count):
        trial = net.trial(cue, stage)
        ends.append(_end_of(p, trial, p.cue_ms))
        activity = np.array([trial.activity(times, population) for population in range(p.cues)])
        for name, value in {"activity": activity, **trial.measurements()}.items():
            sums[name] = sums[name] + value
        if stage == "after":
            # The decoder's spikes differ between trials even where the net's activity does not.
            decoded += _decoded(p, trial, net.random("readout"), p.test_trials // count)
            if p.record_activations:
                sums["unit_activity"] = sums["unit_activity"] + trial.unit_activity(times)
        if p.record_details and number == 0:
            details = _details(p, trial, times, cue, p.all_trials * (stage == "after"))
    means = {name: total / count for name, total in sums.items()}
    found = {"end": np.resize(ends, p.test_trials), **means, **details}
    return found | {"decoded": np.array(decoded)} if decoded else found


def _decoded(
    p: RewardTiming, trial: CuedTrial, random: np.random.Generator, count: int
) -> list[float]:
    heard = trial.activity(readout.bin_centres(p))
    return [readout.decoded_time(p, readout.spike_counts(p, heard, random)) for _ in range(count)]


def _details(
    p: RewardTiming, trial: CuedTrial, times: Floats, cue: int, earlier_trials: int
) -> dict[str, Floats]:
    """What a reward at each time would meet, and do to the cued population's mean weight."""
    cued = within(trial.members, p.population(cue))
    changes, signals, applied = np.empty((3, len(times)))
    for sample, time in enumerate(times):
        activity, change = trial.plasticity(time)
        signals[sample] = signal = rule.reward_signal(p, activity)
        weights = trial.weights.copy()
        rule.consolidate(weights, change, rule.consolidated_share(p, signal, earlier_trials))
        changes[sample] = change[cued, cued].mean()
        applied[sample] = (weights - trial.weights)[cued, cued].mean()
    found = {"weight_change": changes, "reward_signal": signals, "applied_change": applied}
    return found | {**trial.details()}


def _stacked(parts: list[Floats]) -> Floats:
    """Stacked along a new first axis, with NaN after the end of a shorter part."""
    shape = max(part.shape for part in parts)
    stacked = np.full((len(parts), *shape), np.nan)
    for index, part in enumerate(parts):
        place: tuple[int | slice, ...] = (index, *(slice(length) for length in part.shape))
        stacked[place] = part
    return stacked

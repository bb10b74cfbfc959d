"""The protocol of both nets: test, train with the cues in turn, and test again."""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import ArrayLike

from timingnets.core.runs import Result
from timingnets.measures.end_time import end_time
from timingnets.models.consolidation import readout, rule
from timingnets.models.consolidation.network import Net, Trial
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
        training_ends, signals = _train(p, net, schedule)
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
    counted = {"cue": p.cues, "population": p.cues, "trial": schedule.shape[1]}
    counted["test_trial"] = p.test_trials
    coords = {dim: np.arange(1, count + 1) for dim, count in counted.items()}
    coords |= {dim: np.array(labels) for dim, labels in net.labels.items()}
    return Result(values, {**coords, "stage": np.array(_STAGES), "time": times})


def _train(p: RewardTiming, net: Net, schedule: Floats) -> tuple[Floats, Floats]:
    """The end time and the reward signal, each (cue, trial). Training stops at an overflow."""
    ends, signals = np.full(schedule.shape, np.inf), np.full(schedule.shape, np.nan)
    rates = [rule.LearningRate(p) for _ in range(p.cues)]
    for number in range(schedule.shape[1]):
        for cue, reward_ms in enumerate(schedule[:, number]):
            trial = net.trial(cue, "training")
            ends[cue, number] = _end_of(p, trial, reward_ms)
            activity, change = trial.plasticity(reward_ms)
            signal = rule.reward_signal(p, activity)
            weights = net.weights[trial.members, trial.members]
            updated = rule.consolidated(p, weights, change, signal, rates[cue].value)
            rates[cue].follow(signal)
            if not math.isfinite(updated.sum() + activity):
                return ends, signals
            weights[:], signals[cue, number] = updated, signal
    return ends, signals


def _end_of(p: RewardTiming, trial: Trial, from_ms: float) -> float:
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
    sums: dict[str, Floats] = defaultdict(lambda: np.zeros(1))
    for number in range(count):
        trial = net.trial(cue, stage)
        ends.append(_end_of(p, trial, p.cue_ms))
        activity = np.array([trial.activity(times, population) for population in range(p.cues)])
        for name, value in {"activity": activity, **trial.measurements()}.items():
            sums[name] = sums[name] + value
        if stage == "after":
            # The decoder's spikes differ between trials even where the net's activity does not.
            decoded += _decoded(p, trial, net.random("readout"), p.test_trials // count)
        if p.record_details and number == 0:
            details = _details(p, trial, times, cue)
    means = {name: total / count for name, total in sums.items()}
    found = {"end": np.resize(ends, p.test_trials), **means, **details}
    return found | {"decoded": np.array(decoded)} if decoded else found


def _decoded(p: RewardTiming, trial: Trial, random: np.random.Generator, count: int) -> list[float]:
    heard = trial.activity(readout.bin_centres(p))
    return [readout.decoded_time(p, readout.spike_counts(p, heard, random)) for _ in range(count)]


def _details(p: RewardTiming, trial: Trial, times: Floats, cue: int) -> dict[str, Floats]:
    first = p.population(cue).start - trial.members.start
    cued = slice(first, first + p.population_size)
    changes, signals = np.empty((2, len(times)))
    for sample, time in enumerate(times):
        activity, change = trial.plasticity(time)
        changes[sample], signals[sample] = (
            change[cued, cued].mean(),
            rule.reward_signal(p, activity),
        )
    return {"weight_change": changes, "reward_signal": signals, **trial.details()}


def _stacked(parts: list[Floats]) -> Floats:
    """Stacked along a new first axis, with NaN after the end of a shorter last axis."""
    stacked = np.full((len(parts), *max(part.shape for part in parts)), np.nan)
    for place, part in zip(stacked, parts, strict=True):
        place[..., : part.shape[-1]] = part
    return stacked

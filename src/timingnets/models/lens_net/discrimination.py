"""Interval discrimination, written as Lens events and learned by backpropagation through time.

A trial is an example, with an event for each stretch in which neither input nor target changes.
In the window the target is 0 for a short interval and 1 for a long one. Outside it the target is
one half in the task `jittered_onset`, and there is none in `fixed_onset`.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.models.lens_net.file_runs import joined, trained
from timingnets.models.lens_net.model import DISCRIMINATION
from timingnets.models.lens_net.parameters import LensDiscriminationParameters
from timingnets.procedures.discrimination.parameters import LONGEST_MS
from timingnets.procedures.discrimination.pulses import (
    Trials,
    draw_trials,
    pulses,
    window_starts_ms,
)
from timingnets.ticks.layout import Array
from timingnets.ticks.reader import parse_examples
from timingnets.ticks.simulator import Simulator

_NEUTRAL = 0.5
_STEPS_AT_ONCE = 1_000_000  # of all trials together


@protocol(DISCRIMINATION)
def run(runs: Sequence[Run[LensDiscriminationParameters]]) -> Iterator[Result]:
    for one in runs:
        p, taught, tested = one.parameters, draw_trials(one, "training"), draw_trials(one, "test")
        text = as_example_file(p, taught if p.training_trials else tested[:1])
        examples = parse_examples(text)
        simulator, learning = trained(p.network, examples, one.random("weights"), *p.spells)
        units = [_hidden_units(p, simulator, tested)] if p.record_activations else []
        yield joined(learning, _scores(_leanings(p, simulator, tested), tested, taught), *units)


def as_example_file(p: LensDiscriminationParameters, trials: Trials) -> str:
    """The text of an example file, with an example for each trial."""
    jittered = p.task == "jittered_onset"
    # A pulse that begins within a tick is shared between two, so coarse ticks lose no timing.
    step_ms = p.interval_ms / p.ticks_per_interval if jittered else 1
    steps, outside = math.ceil(p.decided_ms / step_ms - 1e-6), _NEUTRAL if jittered else "-"

    @cache
    def event(number: int, length: int, share: float, target: float | str) -> str:
        time, height = length * step_ms / p.interval_ms, share * p.pulse_height
        return f"[{number} max:{time}] I: {height} T: {target}\n"

    # An event with no targets meets the criterion, so any minTime would end it early.
    lines, at_once = ["min:-;\n"], max(1, _STEPS_AT_ONCE // steps)
    for first in range(0, len(trials.is_long), at_once):
        some = trials[first : first + at_once]
        shares = pulses(p, some.intervals_ms, step_ms, steps, some.delays_ms).T.round(9)
        since = step_ms * (np.arange(steps) + 0.5) - window_starts_ms(p, some)[:, None]
        windows = (since >= 0) & (since < p.window_ms)
        changes = np.diff(shares + 4 * windows) != 0
        for trial, is_long in enumerate(some.is_long.tolist()):
            edges = [0, *(np.flatnonzero(changes[trial]) + 1).tolist(), steps]
            lines.append(f"name:{some.intervals_ms[trial]}ms {len(edges) - 1}\n")
            for number, (start, stop) in enumerate(pairwise(edges)):
                target = int(is_long) if windows[trial, start] else outside
                lines.append(event(number, stop - start, shares[trial, start], target))
            lines.append(";\n")
    return "".join(lines)


def _identities(trials: Trials) -> Array:
    """A number that two trials share only if both their pulses come at the same times."""
    return trials.intervals_ms * (LONGEST_MS + 1) + trials.delays_ms


def _leanings(p: LensDiscriminationParameters, simulator: Simulator, trials: Trials) -> Array:
    """Each trial's mean output less one half, over the ticks that have a target.

    In `jittered_onset` that is every tick, so the decision is told nothing of when pulses came.
    """
    # The network has no noise, so trials that are alike are run once.
    _, first, which = np.unique(_identities(trials), return_index=True, return_inverse=True)
    unlike = Trials(trials.intervals_ms[first], trials.is_long[first], trials.delays_ms[first])
    examples = parse_examples(as_example_file(p, unlike))
    traces = (simulator.trace(examples, index) for index in range(len(examples)))
    means = np.array([t.outputs["long"][~np.isnan(t.targets["long"])].mean() for t in traces])
    leanings: Array = means[which] - _NEUTRAL
    return leanings


def _hidden_units(p: LensDiscriminationParameters, simulator: Simulator, trials: Trials) -> Result:
    """Their mean output from the first pulse on, for as long as every trial lasts."""
    examples = parse_examples(as_example_file(p, trials))
    onsets = np.rint((p.lead_in_ms + trials.delays_ms) * p.ticks_per_interval / p.interval_ms)
    total = np.zeros(0)
    for index, onset in enumerate(onsets.astype(int)):
        outputs = simulator.trace(examples, index).outputs["hidden"][onset:]
        total = total[: len(outputs)] + outputs[: len(total)] if index else outputs.copy()
    return Result({"unit_activity": total.T / len(onsets)})


def _scores(leanings: Array, trials: Trials, taught: Trials) -> Result:
    correct = (leanings > 0) == trials.is_long
    unseen = correct[~np.isin(_identities(trials), _identities(taught))]
    intervals, which = np.unique(trials.intervals_ms, return_inverse=True)
    values = {
        "accuracy": correct.mean(),
        "unseen_accuracy": unseen.mean() if len(unseen) else np.nan,
        "long_choices": np.bincount(which, leanings > 0) / np.bincount(which),
        "diverged": not np.isfinite(leanings).all(),
    }
    return Result(values, {"interval": intervals})

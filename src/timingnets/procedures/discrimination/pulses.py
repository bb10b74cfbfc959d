"""Interval discrimination: was the time between two pulses short or long?

A readout that is told when either pulse came needs only the other, whose age then gives the
interval. So in the task `jittered_onset` the pair comes at a random time, the answer is taught in
a window after the second pulse, and the decision is the sign of the output over the whole trial.
In the control `fixed_onset`, the decision is its sign in a window at a fixed time.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from timingnets.core.runs import Run
from timingnets.procedures.discrimination.parameters import TaskParameters

Phase = Literal["training", "test"]
Milliseconds = NDArray[np.int64]


@dataclass(frozen=True)
class Trials:
    intervals_ms: Milliseconds  # from onset to onset, and never the boundary itself
    is_long: NDArray[np.bool_]
    delays_ms: Milliseconds  # from the end of the lead-in to the first pulse

    def __getitem__(self, which: slice) -> "Trials":
        return Trials(self.intervals_ms[which], self.is_long[which], self.delays_ms[which])


def draw_trials(run: Run[TaskParameters], phase: Phase) -> Trials:
    """A run's trials, which are the same for any network with this seed and replicate.

    Each pair holds a short and a long trial in random order, so more trials extend fewer and any
    stretch is balanced. Within a class, each whole number of milliseconds is as likely, and so is
    each delay.
    """
    p = run.parameters
    count = p.training_trials if phase == "training" else p.test_trials
    draws = run.random(f"{phase} trials").random(((count + 1) // 2, 3))
    is_long = ((draws[:, :1] < 0.5) ^ np.array([False, True])).ravel()[:count]
    first = np.where(is_long, p.boundary_ms + 1, p.shortest_ms)
    choices = np.where(is_long, p.longest_ms - p.boundary_ms, p.boundary_ms - p.shortest_ms)
    intervals = first + (draws[:, 1:].ravel()[:count] * choices).astype(np.int64)
    delays = run.random(f"{phase} onsets").random(count) * (p.onset_jitter_ms + 1)
    return Trials(intervals, is_long, delays.astype(np.int64))


def pulses(
    p: TaskParameters,
    intervals_ms: Milliseconds,
    step_ms: float,
    steps: int,
    delays_ms: Milliseconds | int = 0,
) -> NDArray[np.float64]:
    """(step, trial): the share of each step, from the trial's start, that a pulse covers."""
    starts = step_ms * np.arange(steps)[:, None] - p.lead_in_ms

    def covered(onsets: Milliseconds) -> NDArray[np.float64]:
        overlap = np.minimum(starts + step_ms, onsets + p.pulse_ms) - np.maximum(starts, onsets)
        shares: NDArray[np.float64] = overlap.clip(min=0) / step_ms
        return shares

    first = delays_ms + np.zeros_like(intervals_ms)
    return p.first_pulse * covered(first) + p.second_pulse * covered(first + intervals_ms)


def window_starts_ms(p: TaskParameters, trials: Trials) -> Milliseconds:
    """From each trial's start to its window, in which the target is the answer for `window_ms`."""
    after_second_pulse = p.task == "jittered_onset"
    cue = p.lead_in_ms + trials.delays_ms + after_second_pulse * trials.intervals_ms
    return cue + p.window_start_ms

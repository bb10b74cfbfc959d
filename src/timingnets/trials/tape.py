"""Sessions unrolled into stimuli a block of steps at a time, and outputs added to recordings."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from timingnets.numerics.arrays import Floats, Integers
from timingnets.numerics.compiled import borrowing_kernel, inlined
from timingnets.trials.copies import EVERYTHING, WHOLE, Copy, is_recorded
from timingnets.trials.session import END, FOOD, START, UNRECORDED, Session

Stimuli = NDArray[np.uint8]

# Columns of the table of segments. A trial type is a stretch of its rows, the first its pause.
_DURATION, _STIMULUS, _FIRST_STEP, _IS_LAST = range(4)
_IN_PAUSE = -1  # as a first step
# Rows of the table of trials, which lists each lane's in turn.
_FIRST_SEGMENT, _PAUSE, _ROW, _MASK = range(4)
# Columns of the cursors, one row a lane.
_TRIAL, _END_TRIAL, _SEGMENT, _ELAPSED = range(4)


class Tape:
    """Each lane's session, and how far through it the lane is."""

    def __init__(self, lanes: Sequence[tuple[Session, Copy]]) -> None:
        sessions = [session for session, _ in lanes]
        self._firsts = [0, *accumulate(len(session.order) for session in sessions)]
        self._trials = np.empty((4, self._firsts[-1]), np.int64)
        np.concatenate([session.pauses for session in sessions], out=self._trials[_PAUSE])
        np.concatenate([session.rows for session in sessions], out=self._trials[_ROW])
        self._trials[_MASK] = EVERYTHING
        segments: list[tuple[int, int, int, int]] = []
        tabulated: dict[int, Integers] = {}  # lanes often share their trial types
        for lane, (session, copy) in enumerate(lanes):
            if id(session.types) not in tabulated:
                tabulated[id(session.types)] = _tabulate(session, segments)
            own = self._trials[:, self._firsts[lane] : self._firsts[lane + 1]]
            own[_FIRST_SEGMENT] = tabulated[id(session.types)].take(session.order)
            if copy != WHOLE:
                own[_MASK] = session.of_each_trial([copy.mask(t) for t in session.types])
                kept = session.of_each_trial([is_recorded(copy, t, session) for t in session.types])
                own[_ROW, kept == 0] = UNRECORDED
        self._segments = np.array(segments, np.int64)
        firsts, ends = self._firsts[:-1], self._firsts[1:]
        starting = self._trials[_FIRST_SEGMENT, firsts]
        self._cursors = np.array([firsts, ends, starting, [0] * len(lanes)], np.int64).T.copy()
        rows, longest = max(s.row_count for s in sessions), max(s.longest for s in sessions)
        self.sums = np.zeros((len(lanes), rows, longest))

    def unroll(self, stimuli: Stimuli, outputs: Floats) -> None:
        """Write the next steps' stimuli, without moving on."""
        _walk(self._segments, self._trials, self._cursors, stimuli, outputs, self.sums, False)

    def record(self, stimuli: Stimuli, outputs: Floats) -> None:
        """Add those steps' outputs to `sums`, and move on."""
        _walk(self._segments, self._trials, self._cursors, stimuli, outputs, self.sums, True)

    def withhold_food(self, lane: int, trial: int) -> None:
        self._trials[_MASK, self._firsts[lane] + trial] &= ~FOOD


def _tabulate(session: Session, segments: list[tuple[int, int, int, int]]) -> Integers:
    """Append the session's trial types to `segments`, and return where each begins."""
    first_rows = []
    for trial in session.types:
        first_rows.append(len(segments))
        segments.append((0, trial.segments[0][1], _IN_PAUSE, False))
        step = 0
        for duration, stimulus in trial.segments[1:]:
            segments.append((duration, stimulus, step, step + duration == trial.steps))
            step += duration
    return np.array(first_rows, np.int64)


@borrowing_kernel
def _walk(
    segments: Integers,
    trials: Integers,
    cursors: Integers,
    stimuli: Stimuli,
    outputs: Floats,
    sums: Floats,
    recording: bool,
) -> None:
    """Go through a block in each lane, writing its stimuli or recording its outputs.

    Only the bits that change are written. One pass then carries them on, in all lanes at once.
    """
    block, words = len(stimuli), stimuli.view(np.uint64)
    if not recording:
        words[:] = 0
    for lane in range(len(cursors)):
        trial, end_trial, segment, elapsed = cursors[lane]
        now = held = 0
        while now < block and trial < end_trial:
            first_step = segments[segment, _FIRST_STEP]
            in_pause = first_step == _IN_PAUSE
            duration = trials[_PAUSE, trial] if in_pause else segments[segment, _DURATION]
            length = min(duration - elapsed, block - now)
            finishes = elapsed + length == duration
            ends_trial = finishes and segments[segment, _IS_LAST] != 0
            if not recording and length:
                mask = trials[_MASK, trial]
                stimulus = segments[segment, _STIMULUS] & mask
                stimuli[now, lane] ^= stimulus ^ held
                held = stimulus
                if first_step == 0 and elapsed == 0:
                    _pulse(stimuli, now, lane, START & mask)
                if ends_trial:
                    _pulse(stimuli, now + length - 1, lane, END & mask)
            elif recording and not in_pause and trials[_ROW, trial] != UNRECORDED:
                row, step = trials[_ROW, trial], first_step + elapsed
                # Unsigned indices spare each access a test for a negative one.
                for t in range(length):
                    sums[lane, row, np.uint64(step + t)] += outputs[np.uint64(now + t), lane]
            now += length
            elapsed = 0 if finishes else elapsed + length
            if ends_trial:
                trial += 1
                segment = trials[_FIRST_SEGMENT, min(trial, end_trial - 1)]
            elif finishes:
                segment += 1
        if recording:
            cursors[lane, _TRIAL] = trial
            cursors[lane, _SEGMENT] = segment
            cursors[lane, _ELAPSED] = elapsed
        elif now < block:  # a lane whose session is over has nothing on
            stimuli[now, lane] ^= held
    if not recording:
        low = high = np.uint64(0)
        for t in range(block):
            low, high = low ^ words[t, 0], high ^ words[t, 1]
            words[t, 0], words[t, 1] = low, high


@inlined
def _pulse(changes: Stimuli, step: int, lane: int, flag: int) -> None:
    changes[step, lane] ^= flag
    if step + 1 < len(changes):
        changes[step + 1, lane] ^= flag

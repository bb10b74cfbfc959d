"""The trials behind one curve of a fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from timingnets.numerics.arrays import Integers
from timingnets.trials.session import UNRECORDED, Session


@dataclass(frozen=True)
class Sitting:
    """An animal's life at one interval, up to the last trial of one curve. Those are in row 0."""

    place: tuple[int, int]  # along the subjects and the intervals of `Observations`
    interval: int  # steps
    interval_s: float
    probed: bool  # whether probes are measured, or else food trials until food is due
    session: Session
    levels: Integers | None = None  # whose values hold in each trial; by default the first's

    @cached_property
    def levels_met(self) -> list[int]:
        """In the order met."""
        return [0] if self.levels is None else list(dict.fromkeys(self.levels.tolist()))

    @cached_property
    def turns(self) -> list[tuple[int, int]]:
        """Each trial at which another level's values begin, with that level."""
        assert self.levels is not None
        trials = np.flatnonzero(np.diff(self.levels)) + 1
        return list(zip(trials.tolist(), self.levels[trials].tolist(), strict=True))

    @cached_property
    def trial_by_trial(self) -> Session:
        """The session with a row for each measured trial."""
        recorded = self.session.rows != UNRECORDED
        rows = np.where(recorded, recorded.cumsum() - 1, UNRECORDED)
        return replace(self.session, rows=rows, row_count=int(recorded.sum()))

    @cached_property
    def lengths(self) -> Integers:
        """The steps that are measured of each measured trial."""
        lengths = self.session.lengths[self.session.rows != UNRECORDED]
        return np.asarray(lengths if self.probed else np.minimum(lengths, self.interval))

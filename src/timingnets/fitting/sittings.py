"""The sessions of a fit: training, and then an animal's own trials at one interval.

Each of an animal's intervals gets a model of its own, with that interval's trials in their order.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.core.runs import Run
from timingnets.fitting.parameters import SearchParameters
from timingnets.fitting.sessions import as_session, in_steps, interval_in_steps, pauses_of
from timingnets.measures.bins import BINS_PER_INTERVAL
from timingnets.numerics.arrays import Integers
from timingnets.trials.session import UNRECORDED, Session


@dataclass(frozen=True)
class Sitting:
    """The trials behind one animal's curve at one interval. They are recorded in row 0."""

    place: tuple[int, int]  # along `subject` and `interval_s`
    interval: int  # steps
    interval_s: float
    probed: bool  # whether probes are measured, or else food trials until food is due
    session: Session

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


def sittings_of(
    run: Run[SearchParameters], summary: xr.Dataset, sequence: pd.DataFrame | None
) -> list[Sitting]:
    """`sequence` has all of the animals' trials, though `summary` may be of one condition."""
    p, random, sittings = run.parameters, run.random("trial order"), []
    if sequence is not None:
        sequence = sequence.assign(pause_s=pauses_of(sequence, p))
        groups = dict(list(sequence.groupby(["subject", "interval_s"], observed=True)))
    for subject, column in np.argwhere((summary["rate"].values > 0).any(axis=-1)).tolist():
        own = summary.isel(subject=subject, interval_s=column)
        interval_s, probed = float(own["interval_s"]), bool(own["probes"])
        interval = interval_in_steps(interval_s, p)
        trials = (
            _shuffled(own, random)
            if sequence is None
            else groups[own["subject"].item(), interval_s]
        )
        session = _session(trials, p, interval, probed, random)
        sittings.append(Sitting((subject, column), interval, interval_s, probed, session))
    return sittings


def _shuffled(own: xr.Dataset, random: np.random.Generator) -> pd.DataFrame:
    """Trials for a summary that only counts them."""
    interval_s = float(own["interval_s"])
    probe_s = int(own["rate"].count()) / BINS_PER_INTERVAL * interval_s
    fed = random.permutation([False] * int(own["probes"]) + [True] * int(own["food_trials"]))
    columns = {"trial_type": np.where(fed, "food", "probe"), "interval_s": interval_s}
    times = {"duration_s": probe_s, "food_s": np.where(fed, interval_s, np.nan), "pause_s": np.nan}
    return pd.DataFrame(columns | times)


def _session(
    trials: pd.DataFrame,
    p: SearchParameters,
    interval: int,
    probed: bool,
    random: np.random.Generator,
) -> Session:
    is_probe = (trials["trial_type"] == "probe").to_numpy()
    measured = is_probe == probed
    if p.condition is not None:
        measured &= (trials["condition"] == p.condition).to_numpy()
    kinds, pauses, usual = in_steps(trials, p, trials["interval_s"].iloc[0] / interval)
    table = np.column_stack([kinds, pauses, measured])
    if is_probe.all():
        places = random.geometric(p.probe_fraction, len(table)).cumsum() - 1
        among = np.tile([interval, usual, False], (places[-1] + 1, 1))
        among[places] = table
        table = among
    training = table[random.choice(len(table), p.training_trials)] * [1, 1, False]
    kinds, pauses, measured = np.vstack([training, table]).T
    return as_session(kinds, pauses, np.ones_like(kinds), np.where(measured, 0, UNRECORDED), p)

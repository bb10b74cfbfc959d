"""Each animal's trials as a session for a model: their order, lengths, food and pauses.

Each of an animal's intervals gets a model of its own, with that interval's trials in their order.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.core.runs import Run
from timingnets.errors import InputError
from timingnets.fitting.parameters import ReplayParameters
from timingnets.measures.bins import BINS_PER_INTERVAL
from timingnets.numerics.arrays import Floats, Integers
from timingnets.trials.session import UNRECORDED, Session, Trial, food_trial, probe_trial

_FEWEST_STEPS, _MOST_STEPS = 3, 100_000  # in an interval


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
    run: Run[ReplayParameters], summary: xr.Dataset, sequence: pd.DataFrame | None
) -> list[Sitting]:
    """`sequence` has all of the animals' trials, though `summary` may be of one condition."""
    p, random, sittings = run.parameters, run.random("trial order"), []
    if sequence is not None:
        sequence = sequence.assign(pause_s=_pauses(sequence, p))
        groups = dict(list(sequence.groupby(["subject", "interval_s"], observed=True)))
    for subject, column in np.argwhere((summary["rate"].values > 0).any(axis=-1)).tolist():
        own = summary.isel(subject=subject, interval_s=column)
        interval_s, probed = float(own["interval_s"]), bool(own["probes"])
        interval = _in_steps(interval_s, p)
        trials = (
            _shuffled(own, random)
            if sequence is None
            else groups[own["subject"].item(), interval_s]
        )
        session = _session(trials, p, interval, probed, random)
        sittings.append(Sitting((subject, column), interval, interval_s, probed, session))
    return sittings


def _pauses(sequence: pd.DataFrame, p: ReplayParameters) -> Floats:
    """Seconds from the end of each trial's predecessor, as the model has it; NaN if unknown.

    A model's food trial ends with its food, so any longer time for eating goes to the next pause.
    """
    if not p.own_pauses or "pause_s" not in sequence:
        return np.full(len(sequence), np.nan)
    eating = (
        sequence["duration_s"] - sequence["food_s"] - (p.food_duration - 1) * p.seconds_per_step
    )
    left = eating.clip(lower=0).groupby(sequence["subject"], observed=True).shift().fillna(0)
    return (sequence["pause_s"].clip(lower=0) + left).to_numpy(float)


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
    p: ReplayParameters,
    interval: int,
    probed: bool,
    random: np.random.Generator,
) -> Session:
    def steps(column: str) -> Floats:
        return np.rint(trials[column].to_numpy() / trials["interval_s"].to_numpy() * interval)

    is_probe, food = (trials["trial_type"] == "probe").to_numpy(), steps("food_s").clip(1)
    fed = ~np.isnan(food) & ~is_probe
    # A trial's kind is the step of its food, or minus its length if it has none.
    kinds = np.where(fed, food if p.own_food_times else interval, -steps("duration_s").clip(1))
    pauses, measured = steps("pause_s"), is_probe == probed
    if p.condition is not None:
        measured &= (trials["condition"] == p.condition).to_numpy()
    known = pauses[~np.isnan(pauses)]
    usual = np.rint(np.median(known)) if len(known) else p.pause
    table = np.column_stack(
        [kinds, np.where(np.isnan(pauses), max(p.pause, usual), pauses), measured]
    )
    if is_probe.all():
        places = random.geometric(p.probe_fraction, len(table)).cumsum() - 1
        among = np.tile([interval, usual, False], (places[-1] + 1, 1)).astype(float)
        among[places] = table
        table = among
    training = table[random.choice(len(table), p.training_trials)] * [1, 1, False]
    kinds, pauses, measured = np.vstack([training, table]).astype(np.int64).T
    distinct, order = np.unique(kinds, return_inverse=True)
    types = [_trial(p, kind) for kind in distinct.tolist()]
    return Session(types, order, np.where(measured, 0, UNRECORDED), 1, own_pauses=pauses)


def _in_steps(interval_s: float, p: ReplayParameters) -> int:
    steps = interval_s / p.seconds_per_step
    if not _FEWEST_STEPS <= steps <= _MOST_STEPS:
        size = f"{p.dataset.name}'s interval of {interval_s:g} s would be {steps:g} steps"
        raise InputError(f"seconds_per_step: {size}; it must be {_FEWEST_STEPS} to {_MOST_STEPS:,}")
    return round(steps)


def _trial(p: ReplayParameters, kind: int) -> Trial:
    return food_trial(p.pause, kind, p.food_duration) if kind > 0 else probe_trial(p.pause, -kind)

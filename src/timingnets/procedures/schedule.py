"""The procedure `schedule`: a user's phases, and the mean response by phase and trial type."""

import numpy as np
from numpy.typing import ArrayLike

from timingnets.core.runs import Result, Run
from timingnets.numerics.arrays import Floats, Integers
from timingnets.procedures.declarations import SCHEDULE
from timingnets.procedures.schedule_parameters import ScheduleParameters, TrialType
from timingnets.trials.decorators import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import Choice, Session, Trial


@procedure(SCHEDULE)
def schedule(run: Run[ScheduleParameters]) -> Plan:
    p, (session, cells) = run.parameters, _session(run)

    def read(recording: Recording) -> Result:
        names, phases = sorted(p.schedule.trial_types), [x.name for x in p.schedule.phases]
        shape = len(phases), len(names)
        coords: dict[str, ArrayLike] = {"phase": phases, "trial_type": names}
        coords["step"] = np.arange(1, recording.sums.shape[1] + 1)
        values: dict[str, ArrayLike] = {}
        if recording.choices is not None:
            coords["option"] = options = p.schedule.responses
            shares = _choice_shares(recording.choices, cells, shape[0] * shape[1], len(options))
            values["choices"] = shares.reshape(*shape, -1)
        if p.record_trials:
            coords["trial"] = np.arange(1, len(session.order) + 1)
            values["trial_response"] = recording.mean()
            values["trial_is"] = cells[:, None] % len(names) == np.arange(len(names))
            recording = recording.regrouped(cells, len(phases) * len(names))
        values["response"] = recording.mean().reshape(*shape, -1)
        values["trial_count"] = recording.counts[:, 0].reshape(shape)
        return Result(values, coords)

    return Plan([session], read)


def _choice_shares(choices: Integers, cells: Integers, cell_count: int, options: int) -> Floats:
    counts = np.zeros((cell_count, options))
    np.add.at(counts, cells, choices[:, None] == np.arange(options))
    totals = counts.sum(axis=1, keepdims=True)
    shares: Floats = np.divide(counts, totals, out=np.full_like(counts, np.nan), where=totals > 0)
    return shares


def _session(run: Run[ScheduleParameters]) -> tuple[Session, Integers]:
    """The session, and each trial's place in the table of phases by trial types."""
    p = run.parameters
    # Sorted, because the order of a mapping's keys must not change a result.
    names, phases = sorted(p.schedule.trial_types), p.schedule.phases
    kinds = [p.schedule.trial_types[name] for name in names]
    types = [_trial(p, kind, learning) for learning in (True, False) for kind in kinds]
    random, order, cells = run.random("trial types"), [], []
    for index, phase in enumerate(phases):
        shares = np.array([phase.types.get(name, 0.0) for name in names])
        drawn = random.choice(len(names), phase.trials, p=shares / shares.sum())
        order.append(drawn + len(names) * (not phase.learning))
        cells.append(drawn + len(names) * index)
    places = np.concatenate(cells)
    if p.record_trials:
        return Session(types, np.concatenate(order), np.arange(len(places)), len(places)), places
    return Session(types, np.concatenate(order), places, len(phases) * len(names)), places


def _trial(p: ScheduleParameters, kind: TrialType, phase_learns: bool) -> Trial:
    steps, learning = kind.steps(p.food_duration), phase_learns and kind.learning
    marker = ((1, steps),) if kind.marker is None else tuple(kind.marker)
    pause = p.pause if kind.pause is None else kind.pause
    food, choice = kind.food_spans(p.food_duration), None
    if offer := kind.choice:
        first, second = map(p.schedule.responses.index, offer.between)
        rewarded = None if offer.rewarded is None else p.schedule.responses.index(offer.rewarded)
        choice = Choice(offer.at, (first, second), rewarded, offer.correction)
    return Trial(pause, steps, marker, food, learning, learning, kind.cue, choice)

"""The procedure `schedule`: a user's phases, and the mean response by phase and trial type."""

import numpy as np
from numpy.typing import ArrayLike

from timingnets.core.declarations import Variable
from timingnets.core.runs import Result, Run
from timingnets.numerics.arrays import Floats, Integers
from timingnets.procedures.schedule.parameters import ScheduleParameters, TrialType
from timingnets.procedures.shared import (
    STEP,
    TRIAL_RESPONSE,
)
from timingnets.trials.declarations import Load, Needs, Procedure
from timingnets.trials.procedures import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import Choice, Session, Trial


def _load(p: ScheduleParameters) -> Load:
    kinds, phases, trials = p.schedule.trial_types, p.schedule.phases, p.schedule.trials
    shares = [
        (kinds[name], phase, phase.trials * share / trials)
        for phase in phases
        for name, share in phase.types.items()
    ]
    pause = sum((p.pause if kind.pause is None else kind.pause) * x for kind, _, x in shares)
    steps = sum(kind.steps(p.food_duration) * x for kind, _, x in shares)
    choices = trials * sum(x for kind, _, x in shares if kind.choice)
    longest = max(kind.steps(p.food_duration) for kind in kinds.values())
    numbers = (len(phases) * len(kinds) + trials * p.record_trials) * longest
    needs = Needs(
        len({kind.cue for kind in kinds.values()}),
        max(1, len(p.schedule.responses)),
        any(kind.food and not (kind.learning and phase.learning) for kind, phase, _ in shares),
    )
    return Load(trials, pause, steps, numbers, numbers, choices=choices, needs=needs)


SCHEDULE = Procedure(
    name="schedule",
    summary="Your own phases and trial types",
    parameters=ScheduleParameters,
    load=_load,
    curve="response",
    variables={
        "response": Variable("response", dims=("phase", "trial_type", "step")),
        "trial_count": Variable("trials", dims=("phase", "trial_type")),
        **TRIAL_RESPONSE,
        "choices": Variable("share of choices", dims=("phase", "trial_type", "option")),
        "trial_is": Variable("trial is of this type", dims=("trial", "trial_type")),
    },
    dimensions={
        "phase": Variable("phase"),
        "trial_type": Variable("trial type"),
        "option": Variable("response offered"),
        "trial": Variable("trial"),
        **STEP,
    },
)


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

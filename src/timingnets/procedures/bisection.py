"""Temporal bisection (Church and Deluty 1977): "short" or "long", for durations in between.

In training, the marker comes on for the short or the long duration, the model chooses, and the
right response is fed. Durations from the one to the other are then tested without food, in random
order among as many further training trials.

>>> import timingnets
>>> runs = timingnets.simulate("diffusion", "bisection", short=20, long=80, replicates=8)
>>> runs.long_choices.mean("replicate").sel(duration=[20, 80]).round().values
array([0., 1.])
"""

import numpy as np
from numpy.typing import ArrayLike

from timingnets.core.runs import Result, Run
from timingnets.procedures.declarations import BISECTION
from timingnets.procedures.parameters import BisectionParameters
from timingnets.trials.decorators import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import UNRECORDED, Choice, Session, choice_trial

SHORT, LONG = 0, 1  # the responses, and the trial types that reward them


@procedure(BISECTION)
def bisection(run: Run[BisectionParameters]) -> Plan:
    p, durations, random = run.parameters, run.parameters.durations, run.random("trial types")
    training = [
        choice_trial(p.pause, Choice(step, (SHORT, LONG), right, p.correction), p.food_duration)
        for step, right in ((p.short, SHORT), (p.long, LONG))
    ]
    tests = [
        choice_trial(p.pause, Choice(d), p.food_duration, p.learn_in_probes) for d in durations
    ]
    trained = random.integers(2, size=p.trials)
    tested = np.repeat(len(training) + np.arange(len(tests)), p.test_trials)
    mixed = random.permutation(np.append(tested, random.integers(2, size=len(tested))))
    order = np.append(trained, mixed)

    def read(recording: Recording) -> Result:
        assert recording.choices is not None
        in_training, later = np.split(recording.choices, [p.trials])
        values: dict[str, ArrayLike] = {
            "long_choices": np.bincount(mixed, later == LONG)[len(training) :] / p.test_trials,
            "accuracy": (in_training == trained)[p.trials // 2 :].mean(),
        }
        return Result(values, {"duration": durations})

    return Plan([Session(training + tests, order, np.full(len(order), UNRECORDED), 0)], read)

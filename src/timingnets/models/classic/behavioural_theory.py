"""The behavioural theory of timing, BeT (Killeen and Fetterman 1988), reconstructed.

States follow one another as a Poisson process, with a mean wait of

    tau = (running mean of the marker's time between foods) / states_per_food

It responds in `responding_states` (w) states from `first_state` (n), which is not learned. Each
trial draws the two waits from gamma distributions, so n and w need not be whole. With G the
regularised lower incomplete gamma function, the mean curve is G(n, t / tau) - G(n + w, t / tau).

The rule for choices is ours. Each response keeps the mean state in which it was fed, and the one
that makes the present state likelier is chosen. For durations S and L, that is "long" above a
count of (L - S) / (tau ln(L / S)).

>>> import timingnets
>>> runs = timingnets.simulate("bet", "peak", probe_fraction=0.1, replicates=8)
>>> 50 <= int(runs.response.mean("replicate").idxmax("step")) <= 75
True
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from timingnets.core.declarations import Model, Variable
from timingnets.core.runs import Run
from timingnets.models.classic.base import (
    TimersInRecords,
    describe,
    faded,
    second_if_greater,
    teaches,
    zeros_named,
)
from timingnets.models.classic.shared import (
    SCALE_FREE,
    PausingParameters,
    Ranges,
)
from timingnets.numerics.arrays import Floats
from timingnets.parameters import Real, parameter
from timingnets.trials.declarations import Reports
from timingnets.trials.kernels import Records, Stimuli, lane_kernel
from timingnets.trials.recording import State
from timingnets.trials.session import LEARNING, MARKER, START
from timingnets.trials.streams import Streams, generator, streams_of
from timingnets.trials.trial_models import model

BET = Model(
    name="bet",
    summary="A Poisson chain of states, whose pace follows the rate of food",
    label="BeT",
)
_REPORTS = Reports(
    learned={"pace": Variable("pace of the states", "1/step")},
    activity={"clock_reading": Variable("clock's reading")},
)
_LEAST_MEAN = 1e-6  # to take the logarithm of


class BetParameters(PausingParameters):
    default_search: ClassVar[Ranges] = {
        "states_per_food": (8.0, 48.0),
        "first_state": (5.0, 28.0),
        "responding_states": (3.0, 28.0),
    }

    states_per_food: Real = parameter(
        32.9, "1", "States passed in the mean time between foods; fitted", gt=0, le=10_000
    )
    first_state: Real = parameter(
        17.6, "1", "The state in which responding starts; fitted", gt=0, le=10_000
    )
    responding_states: Real = parameter(
        18.0, "1", "How many states it responds in; fitted", gt=0, le=10_000
    )
    learning_rate: Real = parameter(
        0.02, "1", "Learning constant of the mean time between foods", gt=0, le=1
    )

    def built_in(self) -> dict[str, str]:
        return super().built_in() | SCALE_FREE


@model("bet", BetParameters, about=BET, reports=_REPORTS)
class BetTimers(TimersInRecords):
    def __init__(self, runs: Sequence[Run[BetParameters]]) -> None:
        self.runs, self.streams = runs, streams_of(runs, "noise")
        self.timers = zeros_named(
            runs, "reading", "pace", "start", "stop", "waited", "usual_wait", "foods", "before"
        )
        self.reached = [0] * len(runs)  # the state at the last choice
        self.means: dict[tuple[int, int], tuple[float, int]] = {}  # and how many foods made each
        super().__init__(runs, _respond, self.timers, self.streams)

    def set_parameters(self, lane: int, p: BetParameters) -> None:
        super().set_parameters(lane, p)
        if usual_wait := self.timers["usual_wait"][lane]:
            self.timers["pace"][lane] = p.states_per_food / usual_wait

    def units(self) -> Floats:
        return self.timers["reading"][None]

    def state(self, lane: int) -> State:
        timer = self.timers[lane]
        return State({"pace": timer["pace"]}, {"clock_reading": timer["reading"]})

    def prefer(self, lane: int, cue: int, first: int, second: int) -> float:
        count = self.reached[lane] = self._choosing[lane].poisson(self.timers["reading"][lane])
        if (lane, first) not in self.means or (lane, second) not in self.means:
            return 0.5
        means = (max(self.means[lane, response][0], _LEAST_MEAN) for response in (first, second))
        return second_if_greater(*(count * math.log(mean) - mean for mean in means))

    def learn_choice(self, lane: int, cue: int, response: int, fed: bool) -> None:
        if fed:
            mean, foods = self.means.get((lane, response), (0.0, 0))
            rate = max(self.parameters[lane].learning_rate, 1 / (foods + 1))
            self.means[lane, response] = mean + rate * (self.reached[lane] - mean), foods + 1

    @cached_property
    def _choosing(self) -> list[np.random.Generator]:
        return [run.random("states at choices") for run in self.runs]


@lane_kernel
def _respond(
    settings: Records,
    timers: Records,
    streams: Streams,
    terms: Floats,
    stimuli: Stimuli,
    outputs: Floats,
) -> None:
    for lane in range(len(timers)):
        p, timer, random = settings[lane], timers[lane], generator(streams, lane)
        reading, pace, start, stop = timer.reading, timer.pace, timer.start, timer.stop
        waited, before, kept = timer.waited, int(timer.before), p.gap_retention
        speed = p.clock_speed
        for t in range(len(stimuli)):
            stimulus = int(stimuli[t, lane])
            if stimulus & START:
                reading, start = 0.0, random.standard_gamma(p.first_state)
                stop = start + random.standard_gamma(p.responding_states)
            if stimulus & MARKER:
                reading += speed * pace
                waited += speed if stimulus & LEARNING else 0.0
                outputs[t, lane] = (start < reading) & (reading <= stop)
                if teaches(stimulus, before):
                    timer.foods += 1
                    rate = max(p.learning_rate, 1 / timer.foods)
                    timer.usual_wait += rate * (waited - timer.usual_wait)
                    pace, waited = p.states_per_food / timer.usual_wait, 0.0
            else:
                reading = faded(reading, kept)
                outputs[t, lane] = 0.0
            before = stimulus
        timer.reading, timer.pace, timer.start, timer.stop = reading, pace, start, stop
        timer.waited, timer.before = waited, before
    describe(terms, stimuli, outputs)

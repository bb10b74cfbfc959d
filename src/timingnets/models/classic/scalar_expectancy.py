"""Scalar expectancy theory, SET (Gibbon 1977; Gibbon, Church and Meck 1984), reconstructed.

Each trial draws a clock rate from N(1, clock_spread), and counts n at that rate. Food stores k n,
with k from N(memory_bias, memory_bias memory_spread). Each trial draws one stored count m, and two
thresholds b1 and b2 from N(threshold, threshold threshold_spread):

    respond while  m (1 - b1) < n < m (1 + b2)

In a choice each response has a memory of its own, and the one whose drawn count is nearer n by
ratio is chosen. Between a short and a long one, that is "long" if n^2 > m_short m_long.

>>> import timingnets
>>> runs = timingnets.simulate("set", "peak", interval=200, trials=300, replicates=8)
>>> 180 <= int(runs.response.mean("replicate").idxmax("step")) <= 250
True
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from timingnets.core.declarations import Model, Variable
from timingnets.core.runs import Run
from timingnets.models.classic.base import (
    ClassicTimers,
    Records,
    clock_speed,
    faded,
    second_if_greater,
    settings_of,
    teaches,
    zeros_named,
)
from timingnets.models.classic.parameters import SetParameters
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import kernel
from timingnets.trials.declarations import Reports
from timingnets.trials.decorators import model
from timingnets.trials.recording import State
from timingnets.trials.session import MARKER, START
from timingnets.trials.streams import Streams, borrowed, streams_of
from timingnets.trials.tape import Stimuli

SET = Model(
    name="set",
    summary="A pacemaker, a memory of counts at food, and a comparison by ratio",
)
_REPORTS = Reports(activity={"clock_reading": Variable("clock's reading")})
_LEAST_COUNT = 1e-6  # to take the logarithm of


@model("set", SetParameters, about=SET, reports=_REPORTS)
class SetTimers(ClassicTimers):
    def __init__(self, runs: Sequence[Run[SetParameters]]) -> None:
        super().__init__(runs)
        self.runs, self.settings, self.streams = runs, settings_of(runs), streams_of(runs, "noise")
        self.timers = zeros_named(runs, "reading", "speed", "start", "stop", "stored", "before")
        self.memory = np.zeros((len(runs), max(run.parameters.memory_size for run in runs)))
        self.by_response: dict[tuple[int, int], list[float]] = defaultdict(list)

    def respond(self, stimuli: Stimuli, outputs: Floats) -> None:
        _respond(self.settings, self.timers, self.memory, self.streams, stimuli, outputs)

    def state(self, lane: int) -> State:
        return State({}, {"clock_reading": self.timers["reading"][lane]})

    def prefer(self, lane: int, cue: int, first: int, second: int) -> float:
        memories = [self.by_response[lane, response] for response in (first, second)]
        if not all(memories):
            return 0.5
        count, random = max(self.timers["reading"][lane], _LEAST_COUNT), self._choosing[lane]
        drawn = (memory[int(random.random() * len(memory))] for memory in memories)
        return second_if_greater(*(-abs(math.log(count / stored)) for stored in drawn))

    def learn_choice(self, lane: int, cue: int, response: int, fed: bool) -> None:
        if fed:
            p, memory = self.runs[lane].parameters, self.by_response[lane, response]
            factor = p.memory_bias * (1 + p.memory_spread * self._choosing[lane].standard_normal())
            memory.append(max(factor * self.timers["reading"][lane], _LEAST_COUNT))
            del memory[: -p.memory_size]

    @cached_property
    def _choosing(self) -> list[np.random.Generator]:
        return [run.random("memories of choices") for run in self.runs]


@kernel
def _respond(
    settings: Records,
    timers: Records,
    memory: Floats,
    streams: Streams,
    stimuli: Stimuli,
    outputs: Floats,
) -> None:
    for lane in range(len(timers)):
        p, timer, random = settings[lane], timers[lane], borrowed(streams[lane])
        count, speed, start, stop = timer.reading, timer.speed, timer.start, timer.stop
        before, kept = int(timer.before), p.gap_retention
        for t in range(len(stimuli)):
            stimulus = int(stimuli[t, lane])
            if stimulus & START:
                count = 0.0
                speed = clock_speed(p.clock_spread, random)
                drawn = memory[lane, int(random.random() * min(timer.stored, p.memory_size))]
                early = p.threshold * (1 + p.threshold_spread * random.standard_normal())
                late = p.threshold * (1 + p.threshold_spread * random.standard_normal())
                start, stop = drawn * (1 - early), drawn * (1 + late)
            if stimulus & MARKER:
                count += speed
                outputs[t, lane] = (start < count) & (count < stop)
                if teaches(stimulus, before):
                    factor = p.memory_bias * (1 + p.memory_spread * random.standard_normal())
                    memory[lane, int(timer.stored) % int(p.memory_size)] = factor * count
                    timer.stored += 1
            else:
                count = faded(count, kept)
                outputs[t, lane] = 0.0
            before = stimulus
        timer.reading, timer.speed, timer.start, timer.stop = count, speed, start, stop
        timer.before = before

"""The reservoir's interval discrimination, after innate training on the response to one pulse."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.models.innate_net.model import DISCRIMINATION
from timingnets.models.innate_net.parameters import InnateDiscriminationParameters
from timingnets.models.innate_net.plasticity import PlasticNetwork
from timingnets.models.recurrent.dynamics import RateNetwork
from timingnets.models.reservoir.discrimination import discriminate
from timingnets.models.reservoir.network import draw_network
from timingnets.procedures.discrimination.pulses import pulses

_UPDATE_EVERY = 2


@protocol(DISCRIMINATION)
def run(runs: Sequence[Run[InnateDiscriminationParameters]]) -> Iterator[Result]:
    return (discriminate(one, _trained_network) for one in runs)


def _trained_network(run: Run[InnateDiscriminationParameters]) -> RateNetwork:
    p, network, random = run.parameters, draw_network(run), run.random("innate training")
    if not p.recurrent_trials:
        return network
    steps = p.steps_in(p.lead_in_ms + p.trial_ms)
    alone = p.model_copy(update={"first_pulse": True, "second_pulse": False})
    inputs = p.pulse_amplitude * pulses(alone, np.zeros(1, np.int64), p.step_ms, steps)
    updates = range(min(p.steps_in(p.lead_in_ms + p.pulse_ms) + 1, steps), steps + 1, _UPDATE_EVERY)
    plastic = PlasticNetwork(network, p.plastic, p.regularisation)
    lesson = plastic.record(p.initial_spread * random.standard_normal(p.size), inputs, updates)
    noise = p.innate_noise * math.sqrt(2 * network.share)
    for _ in range(p.recurrent_trials):
        plastic.train(p.initial_spread * random.standard_normal(p.size), lesson, noise, random)
    return plastic.frozen()

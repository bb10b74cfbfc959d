"""The network of Nikiforou, Mediano and Shanahan's poster, with noise and optional feedback.

    tau dx/dt = -x + W tanh(x) + W_in u + W_back z + noise          z = w . tanh(x)

Each of Euler's steps adds independent noise of standard deviation `noise` sqrt(2 dt / tau) to
each x.

>>> import timingnets
>>> run = timingnets.simulate("reservoir", "discrimination", size=100)
>>> run.accuracy.item() > 0.9, run.mutual_information.dims
(True, ('replicate', 'time'))
"""

import math

import numpy as np

from timingnets.core.runs import Run
from timingnets.models.recurrent.dynamics import RateNetwork, Tile, random_synapses
from timingnets.models.reservoir.parameters import NetworkParameters
from timingnets.numerics.arrays import Floats
from timingnets.numerics.lanes import LANES_32


def draw_network(run: Run[NetworkParameters]) -> RateNetwork:
    p = run.parameters
    streams = run.random("connections"), run.random("recurrent weights")
    return RateNetwork(
        p.step_ms / p.time_constant_ms,
        *random_synapses(p.size, p.density, p.gain, *streams),
        run.random("input weights").standard_normal((p.size, 1)),
        p.feedback * run.random("feedback weights").uniform(-1, 1, p.size),
    )


def start_trials(
    p: NetworkParameters,
    network: RateNetwork,
    inputs: Floats,
    random: np.random.Generator,
    readout: Floats | None = None,
) -> Tile:
    """Up to 32 trials from new random states. `inputs` is (step, trial)."""
    start = p.initial_spread * random.standard_normal((p.size, LANES_32), np.float32)
    noise = p.noise * math.sqrt(2 * network.share)
    return Tile(network, start, inputs[:, None], noise, random, readout if p.feedback else None)

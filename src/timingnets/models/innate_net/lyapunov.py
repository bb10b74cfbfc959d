"""How fast a tiny kick grows: the largest Lyapunov exponent along a stretch of trajectory."""

import numpy as np

from timingnets.models.innate_net.parameters import FOLLOWED_MS, KICK_TIMES_MS, LATE_MS
from timingnets.models.innate_net.session import InnateSession, pulse
from timingnets.models.recurrent.dynamics import Tile
from timingnets.numerics.arrays import Floats

TRAJECTORIES = ("trained input", "untrained input", "8 s later")
LAGS_MS = np.arange(0, FOLLOWED_MS + 1, 10)
_FITTED = LAGS_MS >= 100  # by then the kick has turned to its fastest direction
_KICK = 1e-7
_ROUNDING = 1e-16  # a distance below this cannot be told from none


def log_distances(session: InnateSession) -> Floats:
    """(trajectory, lag): the log distance between rates after a kick, as a mean over kicks.

    The trials are in float64 and have no noise. Each trajectory takes a lane, and its kicked
    copies take the lanes beside it.
    """
    p, random = session.p, session.run.random("kicks")
    copies, first = 1 + len(KICK_TIMES_MS), p.pulse_end_ms + np.array(KICK_TIMES_MS)
    kicks = np.array([first, first, first + LATE_MS - KICK_TIMES_MS[0]])
    steps = int(kicks.max()) + FOLLOWED_MS
    inputs = np.stack([pulse(p, steps, channel) for channel in (0, 1, 0)], axis=-1)
    start = random.uniform(-1, 1, (p.size, 1)).repeat(len(kicks) * copies, axis=1)
    tile = Tile(session.network, start, inputs.repeat(copies, axis=-1), 0, random)
    logs = np.empty((*kicks.shape, len(LAGS_MS)))
    times = kicks[..., None] + LAGS_MS
    for step in np.unique(times).tolist():
        tile.advance_to(step)
        for trajectory, kick, lag in np.argwhere(times == step):
            plain, kicked = copies * trajectory, copies * trajectory + 1 + kick
            if lag == 0:
                direction = random.standard_normal(p.size)
                tile.states[:, kicked] += _KICK * direction / np.linalg.norm(direction)
                tile.rates[:, kicked] = np.tanh(tile.states[:, kicked])
            distance = np.linalg.norm(tile.rates[:, kicked] - tile.rates[:, plain])
            logs[trajectory, kick, lag] = np.log(distance + _ROUNDING)
    means: Floats = logs.mean(axis=1)
    return means


def exponents(logs: Floats) -> Floats:
    """The slope of each row of `log_distances`, per second."""
    seconds = (LAGS_MS[_FITTED] - LAGS_MS[_FITTED].mean()) / 1000
    slopes: Floats = logs[:, _FITTED] @ seconds / (seconds @ seconds)
    return slopes

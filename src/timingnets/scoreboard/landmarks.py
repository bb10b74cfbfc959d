"""How many trials a learning curve takes to cross shares of its trained level."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import isotonic_regression

from timingnets.numerics.arrays import Floats
from timingnets.scoreboard.labs import Part

_RISING, _FALLING = (0.5, 0.8), (0.5, 0.1)
_SECOND, _LAST = 1, -1  # fifths


def landmarks(
    parts: Sequence[Part], curves: Sequence[Floats], observed: Sequence[Floats]
) -> Iterator[tuple[str, float]]:
    """For each phase's curves (fifth, block); infinite if it never crosses.

    The first phase is measured on the last fifth minus the second, since naive animals respond
    before they time, and the others on the last fifth. The trained level is that of the first
    phase's last block. `observed` says which way each phase goes.
    """
    for phase, (part, curve, seen) in enumerate(zip(parts, curves, observed, strict=True)):
        if not len(part.x):
            continue
        own, trained = (c[_LAST] - c[_SECOND] * (phase == 0) for c in (curve, curves[0]))
        rises = phase == 0 or seen[_LAST, -1] > seen[_LAST, 0]
        sign, shares = (1, _RISING) if rises else (-1, _FALLING)
        steady = isotonic_regression(sign * own).x
        for share in shares:
            trial = _crossing(part.x, steady, sign * share * trained[-1])
            yield f"{part.name} to {share:.0%}", trial if trained[-1] > 0 else np.inf


def _crossing(trials: Floats, rising: Floats, level: float) -> float:
    if rising[-1] < level:
        return np.inf
    after = int(np.argmax(rising >= level))
    around = slice(max(after - 1, 0), after + 1)
    return float(np.exp(np.interp(level, rising[around], np.log(trials[around]))))

"""Find the parameters whose behaviour is closest to the animals'.

Candidates spread over the ranges are simulated once, whatever the data. From those closest to a
group of animals, SciPy's trust-region least squares descends, or Nelder-Mead if the loss is a
single number. Draws and trials stay the same throughout, so the loss is a smooth function but for
a model's clipping and thresholds.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import least_squares, minimize

from timingnets.errors import InputError
from timingnets.fitting.losses import WORST_MISFIT, Loss
from timingnets.fitting.observations import Observations
from timingnets.fitting.replay import SEARCH, Replay
from timingnets.measures.search_ranges import values_at
from timingnets.numerics.arrays import Floats

_DIFFERENCE = 0.04  # of a range: wide enough to step over the kinks that clipping makes
_TOLERANCE = 0.01
_MOST_STEPS = 15


class Search:
    """Points are shares of the way along each searched parameter's range."""

    def __init__(self, replay: Replay) -> None:
        self.replay, p = replay, replay.run.parameters
        self.names, self.loss = sorted(p.ranges), Loss(p.loss)
        self.low, self.high = np.array([p.ranges[name] for name in self.names]).reshape(-1, 2).T
        if self.names:
            self.points = self.spread(p.candidates, "candidates")
            self.tried = self.observe(self.points, replay.subjects)

    def spread(self, count: int, purpose: str) -> Floats:
        """Points that cover each range evenly."""
        from scipy.stats import qmc  # slow to import, and a replay alone does not need it

        sampler = qmc.LatinHypercube(len(self.names), scramble=False)
        sampler.rng = self.replay.run.random(purpose)  # as an argument, it would only seed another
        points: Floats = sampler.random(count)
        return points

    def values(self, point: Floats) -> dict[str, float]:
        return dict(zip(self.names, values_at(point, self.low, self.high).tolist(), strict=True))

    def observe(self, points: Floats, subjects: Sequence[int]) -> list[Observations]:
        candidates, nets = list(map(self.values, points)), self.replay.run.parameters.nets
        return self.replay.observe(candidates, subjects, nets, SEARCH, self.loss.single_trials)

    def best(self, observed: Observations, subjects: Sequence[int]) -> Floats:
        """The point that fits `subjects`. The other subjects' data play no part."""
        if not self.names:
            return np.empty(0)
        totals = np.array([self.loss.total(model, observed, subjects) for model in self.tried])
        if (totals >= WORST_MISFIT**2).all() or (len(totals) > 1 and not np.abs(totals).any()):
            raise InputError(
                f"loss: {self.loss.name} is NaN or 0 for every candidate. If it reads single-trial "
                "measures, register it with single_trials=True"
            )
        ranks = totals.argsort(kind="stable")[: self.replay.run.parameters.descents]
        ends = [self._descend(rank, observed, subjects) for rank in ranks.tolist()]
        return min(ends, key=lambda end: end[0])[1]

    def _descend(
        self, candidate: int, observed: Observations, subjects: Sequence[int]
    ) -> tuple[float, Floats]:
        start = self.points[candidate]
        known = {start.tobytes(): self.loss.misfits(self.tried[candidate], observed, subjects)}

        def misfits(points: Floats) -> Floats:
            models = self.observe(points, subjects)
            return np.array([self.loss.misfits(model, observed, subjects) for model in models])

        def at(point: Floats) -> Floats:
            if point.tobytes() not in known:
                known[point.tobytes()] = misfits(point[None])[0]
            return known[point.tobytes()]

        def slopes(point: Floats) -> Floats:
            steps = np.where(point < 0.5, _DIFFERENCE, -_DIFFERENCE)
            return (misfits(point + np.diag(steps)) - at(point)).T / steps

        if at(start).ndim:
            limits = {
                "xtol": _TOLERANCE,
                "ftol": _TOLERANCE,
                "gtol": 1e-12,
                "max_nfev": _MOST_STEPS,
            }
            end = least_squares(at, start, slopes, (0, 1), **limits)
            return end.cost, end.x
        simplex = [start, *(start + np.diag(np.where(start < 0.5, 0.15, -0.15)))]
        options = {"initial_simplex": simplex, "xatol": _TOLERANCE, "fatol": np.inf}
        options["maxfev"] = _MOST_STEPS * (len(start) + 1)
        end = minimize(
            at, start, method="Nelder-Mead", bounds=[(0, 1)] * len(start), options=options
        )
        return end.fun, end.x

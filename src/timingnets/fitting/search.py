"""Find the parameters whose behaviour is closest to the animals'.

Candidates spread over the ranges are simulated once, whatever the data. From those closest to a
group of animals, SciPy's trust-region least squares descends, or Nelder-Mead if the loss is a
single number. Differential evolution can come between the two. Draws and trials stay the same
throughout, so the loss is a smooth function but for a model's clipping and thresholds.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import differential_evolution, least_squares, minimize

from timingnets.errors import InputError
from timingnets.fitting.losses import WORST_MISFIT, Loss
from timingnets.fitting.observations import Observations
from timingnets.fitting.replay import SEARCH, Replay
from timingnets.fitting.space import Space
from timingnets.numerics.arrays import Floats

_DIFFERENCE = 0.04  # of a range: wide enough to step over the kinks that clipping makes
_DIFFERENCE_IN_CHOICES = 0.15  # which change one whole trial at a time
_TOLERANCE = 0.01
_MOST_STEPS = 15


def spread(count: int, dimensions: int, random: np.random.Generator) -> Floats:
    """Points that cover each range evenly."""
    from scipy.stats import qmc  # slow to import, and a replay alone does not need it

    sampler = qmc.LatinHypercube(dimensions, scramble=False)
    sampler.rng = random  # as an argument, it would only seed another
    points: Floats = sampler.random(count)
    return points


class Search:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.p, self.loss = replay, replay.p, Loss(replay.p.loss)
        self.space = space = Space(self.p, replay.sample.levels, replay.fixed)
        self.difference = _DIFFERENCE_IN_CHOICES if replay.observed.of_choices else _DIFFERENCE
        if len(space):
            random = replay.run.random("candidates")
            if self.p.optimiser == "descent":  # levels start alike, and the descent parts them
                self.points = spread(self.p.candidates, len(space.names), random)[:, space.owners]
            else:
                self.points = spread(self.p.candidates, len(space), random)
            self.tried = self.observe(self.points, replay.subjects)

    def observe(
        self, points: Floats, subjects: Sequence[int], nets: int = 0, purpose: str = SEARCH
    ) -> list[Observations]:
        candidates, nets = list(map(self.space.candidate, points)), nets or self.p.nets
        return self.replay.observe(candidates, subjects, nets, purpose, self.loss.single_trials)

    def best(self, observed: Observations, subjects: Sequence[int]) -> Floats:
        """The point that fits `subjects`. The other subjects' data play no part."""
        if not len(self.space):
            return np.empty(0)
        totals = np.array([self.loss.total(model, observed, subjects) for model in self.tried])
        if (totals >= WORST_MISFIT**2).all() or (len(totals) > 1 and not np.abs(totals).any()):
            raise InputError(
                f"loss: {self.loss.name} is NaN or 0 for every candidate. If it reads single-trial "
                "measures, register it with single_trials=True"
            )
        starts = list(self.points[totals.argsort(kind="stable")[: self.p.descents]])
        if self.p.optimiser == "differential_evolution":
            starts = [self._evolve(observed, subjects)]
        ends = [self._descend(start, observed, subjects) for start in starts]
        return min(ends, key=lambda end: end[0])[1]

    def _evolve(self, observed: Observations, subjects: Sequence[int]) -> Floats:
        def totals(population: Floats) -> Floats:
            models = self.observe(population.T, subjects)
            return np.array([self.loss.total(model, observed, subjects) for model in models])

        end = differential_evolution(
            totals,
            [(0, 1)] * len(self.space),
            maxiter=self.p.generations,
            init=self.points,
            seed=self.replay.run.random("evolution"),
            polish=False,
            updating="deferred",
            vectorized=True,
        )
        return np.asarray(end.x)

    def _descend(
        self, start: Floats, observed: Observations, subjects: Sequence[int]
    ) -> tuple[float, Floats]:
        known: dict[bytes, Floats] = {}

        def misfits(points: Floats) -> Floats:
            models = self.observe(points, subjects)
            return np.array([self.loss.misfits(model, observed, subjects) for model in models])

        def at(point: Floats) -> Floats:
            if point.tobytes() not in known:
                known[point.tobytes()] = misfits(point[None])[0]
            return known[point.tobytes()]

        def slopes(point: Floats) -> Floats:
            steps = np.where(point < 0.5, 1, -1) * self.difference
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

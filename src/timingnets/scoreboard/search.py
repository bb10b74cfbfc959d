"""The search that every model gets: differential evolution, then damped least squares.

It minimises the sum over parts of (1.1 - skill)^2, which attends most to the worst part. It starts
from points spread over the ranges, and never from a model's defaults, which may have seen the
animals that are held out. Every candidate gets the same random numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import differential_evolution, lsq_linear

from timingnets.core.runs import Run
from timingnets.fitting.search import spread
from timingnets.measures.bins import known_mean
from timingnets.measures.search_ranges import values_at
from timingnets.numerics.arrays import Floats, Integers
from timingnets.scoreboard.declarations import DAMPINGS, ROUNDS, ScoreboardParameters
from timingnets.scoreboard.labs import Lab, Part, Trying
from timingnets.trials.declarations import Pair

_MARGIN = 0.1
_DIFFERENCES = 0.02, 0.08  # of a range: wide, since a threshold makes a model's loss ragged


@dataclass(frozen=True)
class Tried:
    point: Floats  # shares of the way along the ranges
    misfits: list[Floats]  # of each part; the sum of their squares is its loss of skill, and more
    shortfalls: Floats  # 1.1 - skill

    @property
    def loss(self) -> float:
        return float(self.shortfalls @ self.shortfalls)


class _Target:
    """The fitted subjects' cells in one part."""

    def __init__(self, lab: Lab, part: Part, fitted: Integers) -> None:
        observed, floor = lab.observed[fitted][:, part.cells], lab.floor(fitted)[fitted]
        others, count = (own[:, part.cells] for own in lab.ceiling(fitted))
        # What a model that knew each cell's true mean would still be wrong by.
        noise = np.nansum((observed - others) ** 2 * count / (count + 1))
        worst = np.nansum((observed - floor[:, part.cells]) ** 2)
        span = max(worst - noise, 0.1 * worst, 1e-12)
        self.cells, self.mean = part.cells, known_mean(observed, 0)
        self.weights = np.sqrt((~np.isnan(observed)).sum(axis=0) / span)
        self.offset = _MARGIN + (np.nansum((observed - self.mean) ** 2) - noise) / span

    def misfits(self, predicted: Floats) -> Floats:
        return np.nan_to_num(self.weights * (predicted[self.cells] - self.mean))


class ScoreSearch:
    """Fits `fitted` of each lab's subjects. The others play no part."""

    def __init__(
        self, run: Run[Pair[ScoreboardParameters]], labs: Sequence[tuple[Lab, Integers]]
    ) -> None:
        self.fixed, self.p, self.labs = run.parameters.model, run.parameters.task, labs
        self.low, self.high = np.array(list(self.p.ranges.values())).T
        self.random = run.random("search")
        self.seed = int(self.random.integers(2**63))
        self.targets = [[_Target(lab, part, fitted) for part in lab.parts] for lab, fitted in labs]

    def values(self, point: Floats) -> dict[str, float]:
        """To four figures, as they are kept."""
        numbers = values_at(point, self.low, self.high)
        return {name: float(f"{x:.4g}") for name, x in zip(self.p.ranges, numbers, strict=True)}

    def best(self) -> Floats:
        tried: list[Tried] = []

        def losses(population: Floats) -> Floats:
            tried.extend(new := self.tried(population.T))
            return np.array([own.loss for own in new])

        differential_evolution(
            losses,
            [(0, 1)] * len(self.low),
            strategy="rand1bin",
            maxiter=self.p.generations,
            init=spread(self.p.candidates, len(self.low), self.random),
            seed=self.random,
            polish=False,
            updating="deferred",
            vectorized=True,
        )
        return self.descended(tried, ROUNDS)

    def descended(self, tried: Sequence[Tried], rounds: Sequence[tuple[int, int]]) -> Floats:
        """In each round, so many of the best points each take so many times `descent_steps`."""
        for starts, times in rounds:
            tried = sorted(tried, key=lambda own: own.loss)[:starts]
            for _ in range(times * self.p.descent_steps):
                tried = [self._step(own) for own in tried]
        return min(tried, key=lambda own: own.loss).point

    def tried(self, points: Floats) -> list[Tried]:
        candidates = [self.fixed.model_copy(update=self.values(point)) for point in points]
        misfits: list[list[Floats]] = [[] for _ in points]
        for (lab, fitted), targets in zip(self.labs, self.targets, strict=True):
            predictions, _ = lab.predict(Trying(candidates, fitted, 1, self.seed), fitted)
            for own, predicted in zip(misfits, predictions, strict=True):
                own += [target.misfits(predicted) for target in targets]
        offsets = np.array([target.offset for targets in self.targets for target in targets])
        return [
            Tried(point.copy(), own, (offsets + [part @ part for part in own]).clip(0.01))
            for point, own in zip(points, misfits, strict=True)
        ]

    def _step(self, start: Tried) -> Tried:
        """Levenberg and Marquardt's, with several dampings at once so as to fill the lanes."""

        def weighted(tried: Tried) -> Floats:
            parts = zip(tried.misfits, start.shortfalls, strict=True)
            return np.concatenate([misfits * np.sqrt(weight) for misfits, weight in parts])

        size = len(start.point)
        steps = self.random.uniform(*_DIFFERENCES, size) * self.random.choice([-1, 1], size)
        steps = np.where(abs(start.point + steps - 0.5) > 0.5, -steps, steps)
        near = self.tried(start.point + np.diag(steps))
        slopes = np.array([weighted(own) - weighted(start) for own in near]).T / steps
        target, bounds = (
            np.append(-weighted(start), np.zeros(size)),
            (-start.point, 1 - start.point),
        )
        moves = [
            lsq_linear(np.vstack([slopes, damping * np.eye(size)]), target, bounds, "bvls").x
            for damping in DAMPINGS
        ]
        far = self.tried((start.point + moves).clip(0, 1))
        return min([start, *near, *far], key=lambda own: own.loss)

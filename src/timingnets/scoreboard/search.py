"""The search that every model gets: damped least squares from several starts, of which few go on.

It minimises the sum over parts of (1.1 - skill)^2, which attends most to the worst part. It starts
from points spread over the ranges, and never from a model's defaults, which may have seen the
animals that are held out. Candidates that are compared get the same random numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear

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


class _Target:
    """The fitted subjects' cells in one part."""

    def __init__(self, lab: Lab, part: Part, fitted: Integers) -> None:
        observed, floor = lab.observed[fitted][:, part.cells], lab.floor(fitted)[fitted]
        others, count = (own[:, part.cells] for own in lab.ceiling(fitted))
        # What a model that knew each cell's true mean would still be wrong by.
        noise = np.nansum((observed - others) ** 2 * count / (count + 1))
        worst = np.nansum((observed - floor[:, part.cells]) ** 2)
        span = max(worst - noise, 0.1 * worst, 1e-12)
        groups = lab.search_groups[part.cells]
        counts = np.equal.outer(np.unique(groups), groups) * (~np.isnan(observed)).sum(axis=0)
        self.cells, self.mean = part.cells, known_mean(observed, 0)
        self.weights = counts / np.sqrt(counts.sum(axis=1, keepdims=True).clip(1) * span)
        # Each group's mean holds some of the noise, which no model should follow.
        left = noise * counts.any(axis=1).sum() / max(counts.sum(), 1)
        self.offset = _MARGIN - left / span

    def misfits(self, predicted: Floats) -> Floats:
        return np.asarray(self.weights @ np.nan_to_num(predicted[self.cells] - self.mean))


class ScoreSearch:
    """Fits `fitted` of each lab's subjects. The others play no part."""

    def __init__(
        self, run: Run[Pair[ScoreboardParameters]], labs: Sequence[tuple[Lab, Integers]]
    ) -> None:
        self.fixed, self.p, self.labs = run.parameters.model, run.parameters.task, labs
        self.low, self.high = np.array(list(self.p.ranges.values())).T
        self.random = run.random("search")
        self.seed = int(self.random.integers(2**62))
        self.targets = [[_Target(lab, part, fitted) for part in lab.parts] for lab, fitted in labs]

    def values(self, point: Floats) -> dict[str, float]:
        """To four figures, as they are kept."""
        numbers = values_at(point, self.low, self.high)
        return {name: float(f"{x:.4g}") for name, x in zip(self.p.ranges, numbers, strict=True)}

    def best(self, starts: Floats | None = None) -> Floats:
        """From points all over the ranges, or in one last round from the best of `starts`."""
        rounds = ROUNDS if starts is None else ROUNDS[-1:]
        if starts is None:
            starts = spread(self.p.candidates, len(self.low), self.random)
        points = _best_first(self.tried(starts, rounds[0][1]))
        for count, runs in rounds:
            tried = self.tried(points[:count], runs)
            for _ in range(self.p.descent_steps):
                tried = self._stepped(tried, runs)
            points = _best_first(tried)
        best: Floats = points[0]
        return best

    def tried(self, points: Floats, runs: int) -> list[Tried]:
        candidates = [self.fixed.model_copy(update=self.values(point)) for point in points]
        misfits: list[list[Floats]] = [[] for _ in points]
        for (lab, fitted), targets in zip(self.labs, self.targets, strict=True):
            predictions, _ = lab.predict(Trying(candidates, fitted, runs, self.seed + runs), fitted)
            for own, predicted in zip(misfits, predictions, strict=True):
                own += [target.misfits(predicted) for target in targets]
        offsets = np.array([target.offset for targets in self.targets for target in targets])
        return [
            Tried(point.copy(), own, (offsets + [part @ part for part in own]).clip(0.01))
            for point, own in zip(points, misfits, strict=True)
        ]

    def _stepped(self, starts: Sequence[Tried], runs: int) -> list[Tried]:
        """Levenberg and Marquardt's step, with several dampings at once so as to fill the lanes."""

        def around_each(points: Sequence[Floats]) -> list[list[Tried]]:
            tried, size = self.tried(np.vstack(points).clip(0, 1), runs), len(points[0])
            return [tried[first : first + size] for first in range(0, len(tried), size)]

        near = around_each([own.point + np.diag(self._differences(own.point)) for own in starts])
        far = around_each(list(map(_moved, starts, near)))
        tried = zip(starts, near, far, strict=True)
        return [min([start, *one, *other], key=_loss) for start, one, other in tried]

    def _differences(self, point: Floats) -> Floats:
        sizes = self.random.uniform(*_DIFFERENCES, len(point))
        steps = sizes * self.random.choice([-1, 1], len(point))
        return np.asarray(np.where(abs(point + steps - 0.5) > 0.5, -steps, steps))


def _moved(start: Tried, near: Sequence[Tried]) -> Floats:
    """A point for each damping. Each of `near` differs from `start` in one number."""

    def weighted(tried: Tried) -> Floats:
        parts = zip(tried.misfits, start.shortfalls, strict=True)
        return np.concatenate([misfits * np.sqrt(weight) for misfits, weight in parts])

    here, size = start.point, len(near)
    slopes = np.array([(weighted(n) - weighted(start)) / (n.point - here).sum() for n in near]).T
    target, bounds = np.append(-weighted(start), np.zeros(size)), (-here, 1 - here)
    damped = (np.vstack([slopes, damping * np.eye(size)]) for damping in DAMPINGS)
    return np.array([here + lsq_linear(own, target, bounds, "bvls").x for own in damped])


def _loss(tried: Tried) -> float:
    return float(tried.shortfalls @ tried.shortfalls)


def _best_first(tried: Sequence[Tried]) -> Floats:
    return np.array([own.point for own in sorted(tried, key=_loss)])

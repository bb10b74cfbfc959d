"""An experiment's neighbours: part of its grid, at another seed, or with one value moved."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

from pydantic import ValidationError

from timingnets.config.experiment import Experiment
from timingnets.config.labels import Label, labels_meant
from timingnets.config.schema import Blame, validated
from timingnets.parameters import Settings

OTHER_SEEDS = 2
_FIFTH = 0.2


@dataclass(frozen=True)
class Variation:
    label: str
    seed_step: int = 0
    parameter: str = ""
    factor: float = 1.0
    value: Any = None  # as the user gave it, in place of the factor

    def bears_on(self, experiment: Experiment) -> bool:
        return bool(self.seed_step) or _uses(experiment, self.parameter)

    def of(self, experiment: Experiment) -> Experiment:
        points = [
            point | {self.parameter: self._moved(experiment, point[self.parameter])}
            if self.parameter in point and self.parameter not in experiment.axes
            else point
            for point in experiment.points
        ]
        return replace(experiment, seed=experiment.seed + self.seed_step, points=points)

    def _moved(self, experiment: Experiment, old: Any) -> Any:
        alone = _alone(experiment.protocol.parameters, self.parameter)
        new = _scaled(old, self.factor) if self.value is None else self.value
        return alone.model_validate({self.parameter: new}).model_dump(mode="json")[self.parameter]


def variations(
    experiments: Sequence[Experiment], tuned: Mapping[str, list[Any] | None], blame: Blame
) -> Iterator[Variation]:
    """Other seeds, then each move that is allowed and changes something in these experiments."""
    yield from _seeds(experiments[0].seed)
    for name, values in tuned.items():
        using = [experiment for experiment in experiments if _uses(experiment, name)]
        for experiment, value in product(using, values or ()):
            alone = experiment.protocol.parameters.only(name)
            validated(alone, {name: value}, blame)
        yield from (move for move in _moves(name, values) if _changes(move, using))


def setting_labels(seed: int, tuned: Mapping[str, list[Any] | None]) -> set[str]:
    """The labels that `variations` could give, found without trying the moves."""
    moves = (move for name, values in tuned.items() for move in _moves(name, values))
    return {move.label for move in (*_seeds(seed), *moves)}


def _seeds(seed: int) -> list[Variation]:
    return [Variation(f"seed {seed + step}", step) for step in range(1, OTHER_SEEDS + 1)]


def _moves(name: str, values: list[Any] | None) -> list[Variation]:
    if values:
        return [Variation(f"{name} = {value}", 0, name, value=value) for value in values]
    return [Variation(f"{name} {d:+.0%}", 0, name, 1 + d) for d in (-_FIFTH, _FIFTH)]


def narrowed(experiment: Experiment, choices: Sequence[Mapping[str, Any]]) -> Experiment:
    """Without the values of its axes that none of `choices`, each a claim's `at`, would keep."""
    kept: dict[str, list[Label]] = {}
    for axis, labels in experiment.axes.items():
        meant = [labels_meant(labels, at[axis]) if axis in at else labels for at in choices]
        wanted = [label for one in meant for label in (one if isinstance(one, list) else [one])]
        kept[axis] = [label for label in labels if label in wanted]
    places = [
        place
        for place, labels in enumerate(product(*experiment.axes.values()))
        if all(label in own for label, own in zip(labels, kept.values(), strict=True))
    ]
    return replace(
        experiment,
        axes=kept,
        points=[experiment.points[place] for place in places],
        costs=[experiment.costs[place] for place in places],
        unused=[experiment.unused[place] for place in places],
    )


@cache
def _alone(parameters: type[Settings], name: str) -> type[Settings]:
    return parameters.only(name)


def _uses(experiment: Experiment, name: str) -> bool:
    pairs = zip(experiment.points, experiment.unused, strict=True)
    return name not in experiment.axes and any(name in p and name not in idle for p, idle in pairs)


def _changes(move: Variation, experiments: Sequence[Experiment]) -> bool:
    try:
        moved = [move.of(experiment).points for experiment in experiments]
    except ValidationError:  # a fifth takes it out of its range
        return False
    return moved != [experiment.points for experiment in experiments]


def _scaled(value: Any, factor: float) -> Any:
    if isinstance(value, list):
        return [_scaled(item, factor) for item in value]
    if type(value) is int and value:
        return value + (1 if factor > 1 else -1) * max(1, round(value * _FIFTH))
    return float(f"{value * factor:.12g}") if type(value) is float else value

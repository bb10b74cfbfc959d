"""`values_from`: which of a fit's points each point of another experiment takes its values from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from timingnets.config.labels import Label, spelling
from timingnets.errors import InputError, unknown
from timingnets.fitting.parameters import FACTORS, RAMP
from timingnets.trials.lookup import SELECTORS, parameter_classes

AWAITED = "values_from"  # a key of the points whose fit has yet to be run
_OF_THE_SESSIONS = ("seconds_per_step", "food_duration")  # the fitted values depend on these


class FitPoint(NamedTuple):
    place: dict[str, Label]  # along the fit's grid
    values: dict[str, Any]  # of all its parameters; those that it searches may be placeholders


class Loan(NamedTuple):
    """What one point takes from a fit's store."""

    place: dict[str, Label]
    level: str | None  # a group or condition of the fit's `vary_by`
    names: list[str]


@dataclass(frozen=True)
class Lender:
    """A fit, and the choice that `at` makes among its points."""

    name: str
    points: list[FitPoint]
    at: Mapping[str, Any]

    def point_for(self, timer: str | None, given: Mapping[str, Any]) -> FitPoint:
        """The fit of this timer that agrees with `at`, and with the borrower's own settings."""
        axes = list(self.points[0].place)
        for axis in self.at.keys() - {*axes, *self._varied()}:
            raise InputError(f"at: {unknown('axis', axis, [*axes, *self._varied()])}")
        wanted = {k: v for k, v in given.items() if k in (*axes, *SELECTORS)}
        wanted |= {k: v for k, v in self.at.items() if k in axes} | {"timer": timer}
        found = [
            point
            for point in self.points
            if all(
                spelling((point.values | point.place).get(k)) == spelling(v)
                for k, v in wanted.items()
            )
        ]
        if not found:
            settings = ", ".join(f"{key} {value}" for key, value in wanted.items())
            raise InputError(f"{self.name} has no point with {settings}")
        if len(found) > 1:
            axis = next(axis for axis in axes if found[0].place[axis] != found[1].place[axis])
            choice = f"at: {{{axis}: {found[0].place[axis]}}}"
            raise InputError(
                f"{self.name} has {len(found)} fits of {timer}; choose, as with `{choice}`"
            )
        return found[0]

    def settings(self, point: FitPoint) -> dict[str, Any]:
        """Those of the point's values that another experiment of its timer follows."""
        names = {
            name for kind in parameter_classes(point.values["timer"]) for name in kind.model_fields
        }
        return {k: v for k, v in point.values.items() if k in names or k in _OF_THE_SESSIONS}

    def loan(self, point: FitPoint, own: set[str]) -> Loan:
        """`own` names the parameters that the borrower sets or searches itself."""
        varied = [factor for factor in FACTORS if factor in self._varied()]
        labels = [str(self.at[factor]) for factor in varied if factor in self.at]
        if 0 < len(labels) < len(varied):
            raise InputError(f"at: {self.name} varies by group and by condition; give both")
        names = sorted((point.values["search"] or {}).keys() - own - {RAMP})
        return Loan(point.place, ", ".join(labels) or None, names)

    def _varied(self) -> list[str]:
        return list(self.points[0].values.get("vary_by") or ())

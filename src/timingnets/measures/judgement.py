"""The one rule that turns checks into a verdict, for claims and for the battery."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import xarray as xr

from timingnets.measures.checks import Check
from timingnets.measures.uncertainty import FEWEST_RUNS, bootstrap

Verdict = Literal["reproduced", "differs", "inconclusive", "not_judged"]
_LEAST_SHARE = 0.5


@dataclass(frozen=True)
class Judgement:
    """A verdict, with the checks behind it, or with the `reason` why there is none."""

    verdict: Verdict
    checks: Sequence[Check] = field(default=(), repr=False)
    reason: str = ""

    @property
    def expected(self) -> str:
        return "; ".join(check.expected() for check in self.checks)

    @property
    def measured(self) -> str:
        return "; ".join(check.measured() for check in self.checks)

    def __str__(self) -> str:
        return f"{self.verdict}: {self.reason or self.measured}"

    def as_data(self) -> dict[str, Any]:
        texts = ("verdict", "reason", "expected", "measured")
        checks = [check.as_data() for check in self.checks]
        return {name: getattr(self, name) for name in texts} | {"checks": checks}


def verdict_of(checks: Sequence[Check]) -> Judgement:
    """`reproduced` if every interval is within its limits, and `differs` if one is outside."""
    for check in checks:
        # No usable run at all is a failure to show the effect, and not a small sample.
        if check.estimate.resampled and 0 < (count := check.estimate.count or 0) < FEWEST_RUNS:
            few = f"{check.name} rests on {count} runs or subjects, and it takes {FEWEST_RUNS}"
            return Judgement("not_judged", checks, few)
    if "fails" not in {check.outcome() for check in checks}:
        checks = [*checks, *_survival(checks)]
    outcomes = {check.outcome() for check in checks}
    if "fails" in outcomes:
        return Judgement("differs", checks)
    return Judgement("inconclusive" if "straddles" in outcomes else "reproduced", checks)


def _survival(checks: Sequence[Check]) -> list[Check]:
    """What a few runs show, when most diverged or fell silent, is not what the model does."""
    counts = [(c.estimate.count or 0, made) for c in checks if (made := c.estimate.out_of)]
    count, made = min(counts, key=lambda pair: pair[0] / pair[1], default=(1, 1))
    if count >= _LEAST_SHARE * made:
        return []
    has_value = xr.DataArray([1.0] * count + [0.0] * (made - count), dims="replicate")
    return [Check("share of runs with something to measure", bootstrap(has_value), _LEAST_SHARE)]

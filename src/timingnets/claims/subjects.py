"""Tests of claims about a lab's subjects. Their t intervals hold for small groups too."""

from dataclasses import replace

import xarray as xr

from timingnets.behaviour.by_subject import as_table
from timingnets.behaviour.contrasts import differences
from timingnets.behaviour.naming import name_of
from timingnets.claims.base import Check, Unjudgeable, claim
from timingnets.errors import InputError, unknown
from timingnets.measures.uncertainty import Estimate, bootstrap


@claim
def levels_differ(
    data: xr.Dataset,
    *,
    measure: str,
    first: str,
    second: str,
    by: str = "condition",
    low: float | None = None,
    high: float | None = None,
) -> list[Check]:
    """A measure in `second` less that in `first` is from `low` to `high`; by default, above 0."""
    _check_names(data, measure)
    if by not in data.dims:
        raise InputError(f"options.by: {unknown('factor', by, map(str, data.dims))}")
    levels = {str(level).removesuffix(".0"): level for level in data[by].values.tolist()}
    for key, level in ("first", first), ("second", second):
        if level not in levels:
            raise InputError(f"options.{key}: {unknown(by, level, levels)}")
    table = as_table(data, measure)
    order = table[by].map({levels[first]: 0, levels[second]: 1})
    found = differences(table.assign(**{by: order})[order.notna()], by)
    if (count := int(found["n"].min())) < 2 or found["low"].isna().all():
        raise Unjudgeable(f"too few subjects have a {name_of(measure)} to give an interval")
    if len(found) > 1:
        found = found.set_index("interval_s")
    ends = found[["difference", "low", "high"]].to_xarray().squeeze(drop=True)
    estimate = Estimate(ends["difference"], ends["low"], ends["high"], count)
    name = f"{name_of(measure)}, {second} less {first}"
    if low is None and high is None:
        return [Check(name, estimate, 0, strict=True)]
    return [Check(name, estimate, low, high)]


@claim
def mean_is_within(
    data: xr.Dataset, *, measure: str, low: float | None = None, high: float | None = None
) -> list[Check]:
    """The subjects' mean of a measure is from `low` to `high`, in each group and condition."""
    _check_names(data, measure)
    if low is None and high is None:
        raise InputError("options: give `low`, `high` or both")
    estimate = bootstrap(data[measure], dim="subject")
    if estimate.low.isnull().all():
        raise Unjudgeable(f"too few subjects have a {name_of(measure)} to give an interval")
    return [Check(name_of(measure), replace(estimate, resampled=False, out_of=None), low, high)]


def _check_names(data: xr.Dataset, measure: str) -> None:
    if "subject" not in data.dims:
        raise InputError("this test reads a dataset, and not an experiment")
    if measure not in data:
        raise InputError(f"options.measure: {unknown('measure', measure, map(str, data))}")

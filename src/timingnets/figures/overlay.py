"""Bring summaries of several experiments, or datasets, onto one set of axes and units."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from timingnets.config.labels import spelling
from timingnets.errors import InputError
from timingnets.figures.drawing import RequestFor
from timingnets.figures.options import OVERLAY, Lines, Sweep
from timingnets.figures.panels import facets, series, tidy
from timingnets.figures.place import Place
from timingnets.figures.procedures.nets import colour_of
from timingnets.measures.runs import grid_axes, parameter_of

_SECONDS = "seconds_each"  # an attribute of what has been converted


def on_common_axes(
    summaries: Mapping[str, xr.Dataset], stores: Mapping[str, xr.Dataset], settings: Sweep
) -> dict[str, xr.Dataset]:
    """Each summary with every axis that any has, and in seconds if the figure asks for that."""
    axes = {
        dim: s[dim].attrs for name, s in summaries.items() for dim in _grid(s, stores.get(name))
    }
    common = {}
    for name, summary in summaries.items():
        for axis in [axis for axis in axes if axis not in summary.dims]:
            value = _fixed(stores.get(name), axis, name)
            summary = summary.drop_vars(axis, errors="ignore").expand_dims({axis: [value]})
            owner = next((runs for runs in stores.values() if axis in runs.coords), None)
            units = {"units": "steps"} if owner is None else owner[axis].attrs
            summary[axis].attrs = axes[axis] | units
        common[name] = _in_seconds(summary, settings)
    converted = any(_SECONDS in v.attrs for s in common.values() for v in s.variables.values())
    if (settings.seconds or settings.seconds_per_step) and not converted:
        key, unit = ("seconds", "ms") if settings.seconds else ("seconds_per_step", "steps")
        raise InputError(f"{key}: nothing in this figure is counted in {unit}")
    return common


def _grid(summary: xr.Dataset, runs: xr.Dataset | None) -> list[str]:
    """A dataset has no runs, and its one axis is the interval."""
    if runs is None:
        return ["interval"]
    return [axis for axis in grid_axes(runs) if axis in summary.dims]


def _fixed(runs: xr.Dataset | None, axis: str, name: str) -> Any:
    try:
        value = parameter_of(runs if runs is not None else xr.Dataset(), axis)
    except KeyError:
        cause = f"{name} has no {axis}, which another sweeps; choose one value with `at`"
        raise InputError(cause) from None
    if isinstance(value, xr.DataArray) and value.ndim:
        raise InputError(f"in {name}, {axis} follows another axis, so it cannot be overlaid")
    value = value.item() if isinstance(value, xr.DataArray) else value
    return value if isinstance(value, int | float | str) else spelling(value)


def _in_seconds(summary: xr.Dataset, settings: Sweep) -> xr.Dataset:
    lengths = {"steps": settings.seconds_per_step, "ms": 0.001 if settings.seconds else None}
    for name, variable in dict(summary.variables).items():
        length = lengths.get(variable.attrs.get("units", ""))
        if length and variable.dtype.kind in "if":
            attrs = variable.attrs | {"units": "s", _SECONDS: length}
            if attrs.get("long_name") == "step":
                attrs["long_name"] = "time"
            converted = {name: (variable.dims, (variable.values * length).round(10), attrs)}
            is_coordinate = name in summary.coords
            summary = (
                summary.assign_coords(converted) if is_coordinate else summary.assign(converted)
            )
    return summary


def table_of(summaries: Mapping[str, xr.Dataset]) -> pd.DataFrame:
    if len(summaries) == 1:
        return tidy(*summaries.values())
    return pd.concat(tidy(summary, **{OVERLAY: name}) for name, summary in summaries.items())


def joined(summaries: Mapping[str, xr.Dataset], always: bool = False) -> xr.Dataset:
    """One summary, with the axis `experiment` if there were several, or `always`."""
    (first_name, first), *others = summaries.items()
    if not others and not always:
        return first
    for name, other in others:
        for key in (*first.dims, *first.data_vars):
            units = [one[key].attrs.get("units") if key in one else "" for one in (first, other)]
            if units[0] != units[1] and key != "sample":
                advice = "; give `seconds_per_step` or `seconds`" * ("s" in units or "ms" in units)
                unlike = f"{units[0] or 'none'} and {units[1] or 'none'}"
                raise InputError(f"{first_name} and {name} have unlike units ({unlike}){advice}")
    bare = [summary.reset_coords(drop=True) for summary in summaries.values()]
    whole = xr.concat(bare, pd.Index(list(summaries), name=OVERLAY), join="outer")
    for dim in first.dims:
        whole[dim].attrs = first[dim].attrs
    return whole


def facets_for(
    place: Place, data: xr.Dataset, settings: Sweep, placed: tuple[str | None, ...], **options: Any
) -> list[tuple[Axes, xr.Dataset]]:
    """Panels for the `facet` axis, and for every other that is not `placed`."""
    dims = next(iter(data.data_vars.values())).dims
    rest = [str(dim) for dim in dims if dim not in (*placed, settings.facet)]
    split = [settings.facet, *rest] if settings.facet else rest
    return facets(place, data, split, columns=settings.columns, **options)


def lines_of(
    part: xr.Dataset, data: xr.Dataset, request: RequestFor[Lines]
) -> Iterator[tuple[xr.Dataset, dict[str, Any]]]:
    """A panel's `series`. A lone line has its model's colour, unless the style may give another."""
    settings, style = request.settings, request.settings.style
    if settings.colour or len(request.stores) != 1 or style.palette or style.file:
        return series(part, settings.colour, _standard_in(data, settings))
    return iter([(part, {"color": colour_of(request.runs)})])


def _standard_in(data: xr.Dataset, settings: Lines) -> Any:
    """The standard value, in the units that its axis now has."""
    if settings.colour is None or settings.standard is None:
        return None
    length = data[settings.colour].attrs.get(_SECONDS)
    return round(settings.standard * length, 10) if length else settings.standard

"""The curves and numbers of the gallery's page of models side by side."""

from itertools import product
from typing import Any

import numpy as np
import xarray as xr

from timingnets.measures.runs import grid_axes
from timingnets.procedures.tour_stops import AVERAGED

MOST_RUNS, MOST_CURVES, MOST_STEPS = 100, 4, 120  # of a cell
Json = dict[str, Any]


def filled(comparison: Json, stores: dict[str, xr.Dataset]) -> Json:
    """`plan.comparison`'s table, with each cell's results in place of where they are."""
    points: dict[str, xr.Dataset] = {}
    cells = []
    for cell in comparison["cells"]:
        if "lack" in cell:
            cells.append(cell)
            continue
        names = comparison["rows"][cell["row"]]["variables"]
        if (key := f"{cell['experiment']} {cell['place']}") not in points:
            store = stores[cell["experiment"]]
            place = dict(zip(grid_axes(store), cell["place"], strict=True))
            points[key] = store.isel(place | {"replicate": slice(MOST_RUNS)})
        arrays = [points[key].get(cell["prefix"] + name) for name in names]
        sound = points[key]["diverged"].values == 0
        own = {name: cell[name] for name in ("model", "row", "experiment", "defaults")}
        own |= {"runs": len(sound), "diverged": int((~sound).sum())}
        cells.append(own | _results([a for a in arrays if a is not None], sound, cell["prefix"]))
    return comparison | {"cells": cells}


def _results(arrays: list[xr.DataArray], sound: Any, prefix: str) -> Json:
    found: Json = {"curves": [], "numbers": []}
    for array in arrays:
        values, dims = array.values[sound].astype(float), list(array.dims[1:])
        if (averaged := prefix + AVERAGED) in dims:
            values = _mean(values, 1 + dims.index(averaged))
            dims.remove(averaged)
        if np.isnan(values).all():
            continue
        if not dims:
            found["numbers"].append([_label(array), *_spread(values)])
            continue
        *others, along = (array[dim] for dim in dims)
        found.setdefault("x", _label(along))
        found.setdefault("y", _label(array))
        found.setdefault("along", str(along.name).removeprefix(prefix))
        for place in _some(values):
            words = [_value(other, at) for other, at in zip(others, place, strict=True)]
            curve = _curve(along.values, values[(slice(None), *place)])
            found["curves"].append(curve | {"name": ", ".join(words) or _label(array)})
    return found


def _some(values: Any) -> list[tuple[int, ...]]:
    """Places along the middle dimensions that have a curve: all, or a few from first to last."""
    has_curve = ~np.isnan(values).all(axis=(0, -1))
    places = [place for place in product(*map(range, has_curve.shape)) if has_curve[place]]
    kept = np.unique(np.linspace(0, len(places) - 1, MOST_CURVES).round().astype(int))
    return [places[index] for index in kept]


def _curve(x: Any, runs: Any) -> Json:
    """A long curve is averaged in bins."""
    x = x if np.issubdtype(x.dtype, np.number) else np.arange(1, len(x) + 1)
    known = ~np.isnan(runs).all(axis=0)
    rows = np.vstack([x[known], runs[:, known]])
    width = -(-rows.shape[1] // MOST_STEPS)
    rows = np.pad(rows, ((0, 0), (0, -rows.shape[1] % width)), constant_values=np.nan)
    binned = _mean(rows.reshape(len(rows), -1, width), 2)
    mean, low, high = _spread(binned[1:])
    return {"x": _rounded(binned[0], 6), "mean": mean, "low": low, "high": high}


def _spread(runs: Any) -> list[Any]:
    return [_rounded(v, 3) for v in (_mean(runs, 0), np.fmin.reduce(runs), np.fmax.reduce(runs))]


def _mean(values: Any, axis: int) -> Any:
    """NaN where there is nothing to average, without `nanmean`'s warning."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis) / (~np.isnan(values)).sum(axis)


def _rounded(values: Any, digits: int) -> Any:
    if np.ndim(values):
        return [_rounded(value, digits) for value in values.tolist()]
    return float(f"{values:.{digits}g}") if np.isfinite(values) else None


def _label(array: xr.DataArray) -> str:
    name, units = array.attrs.get("long_name", array.name), array.attrs.get("units", "1")
    return f"{name[:1].upper()}{name[1:]}" + ("" if units == "1" else f" ({units})")


def _value(labels: xr.DataArray, place: int) -> str:
    value = labels.values[place]
    return value.replace("_", " ") if isinstance(value, str) else f"{_label(labels)}: {value:g}"

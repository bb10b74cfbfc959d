"""A stored fit, as the lender of its values to other experiments."""

import json
from pathlib import Path
from typing import Any

import xarray as xr

from timingnets.config.values_from import FitPoint, Loan
from timingnets.errors import InputError
from timingnets.fitting.values import fitted_values
from timingnets.measures.runs import grid_axes, points_of
from timingnets.store.datasets import open_store


def lent(fit: xr.Dataset | Path, loans: list[Loan]) -> list[dict[str, float]]:
    if isinstance(fit, Path):
        with open_store(fit) as store:
            return lent(store, loans)
    found: dict[str, dict[str, float]] = {}  # many points share one loan
    for loan in loans:
        if repr(loan) not in found:
            point = fit.sel(loan.place)
            if point["diverged"].any():
                raise InputError("the fit diverged, so it has no values to give")
            values = fitted_values(point, loan.level)
            found[repr(loan)] = {name: values[name] for name in loan.names}
    return [found[repr(loan)] for loan in loans]


def fit_points(fit: Any) -> list[FitPoint]:
    """The points of a fit's Dataset, as its config would give them."""
    if not isinstance(fit, xr.Dataset) or fit.attrs.get("protocol") != "fit":
        raise InputError("values_from: must be the Dataset of a fit")
    if "replicate" not in fit.dims:
        fit = fit.expand_dims("replicate")
    axes, points = grid_axes(fit), []
    for point in points_of(fit, axes):
        own = {str(name): coord.item() for name, coord in point.coords.items() if not coord.ndim}
        values = json.loads(fit.attrs["parameters"]) | own
        # A coordinate has empty text or NaN where a parameter does not apply.
        values = {name: value for name, value in values.items() if value != "" and value == value}
        values["search"] = fitted_values(point)
        points.append(FitPoint({axis: own[axis] for axis in axes}, values))
    return points

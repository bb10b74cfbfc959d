"""What Lens's manual says of ticks, dt and the history."""

import numpy as np
import xarray as xr

from timingnets.claims.base import Check, Unjudgeable, at, claim, having, varying
from timingnets.measures.growth import exponent, ratio_to_previous
from timingnets.measures.runs import parameter_of
from timingnets.measures.uncertainty import bootstrap, exact
from timingnets.studies.lens.measures import approach_rate, distance_from_finest


@claim
def lens_ticks_refine_one_trajectory(runs: xr.Dataset) -> list[Check]:
    """The distance from the finest clock's outputs falls in step with the length of a tick."""
    axis = "ticks_per_interval"
    distance = distance_from_finest(varying(having(runs, "output"), axis, 3)["output"])
    ratios = bootstrap(distance, lambda mean: ratio_to_previous(mean, axis))
    order = bootstrap(at(distance, ticks_per_interval=[10, 20]), lambda mean: -exponent(mean, axis))
    return [
        Check("distance / that of the next coarser", ratios, high=1, strict=True),
        Check("order of convergence, 10 to 20 ticks", order, low=0.8, high=1.2),
    ]


@claim
def lens_dt_scales_multiply(runs: xr.Dataset) -> list[Check]:
    """The rate measured from a trajectory is the product of the three factors."""
    for factor in ("dt", "group_dt_scale", "unit_dt_scale"):
        varying(having(runs, "output"), factor)
    if runs.sizes["time"] < 4:
        raise Unjudgeable("it takes four ticks to measure a rate")
    scaled = xr.DataArray(
        np.arange(runs.sizes["unit"]) == parameter_of(runs, "scaled_unit"), dims="unit"
    )
    own = runs["unit_dt_scale"].where(scaled, 1)
    product = runs["dt"] * runs["group_dt_scale"] * own
    error = abs(approach_rate(runs["output"]) / product - 1)
    worst = exact(error.max(skipna=False), error.size)
    return [Check("relative error of the rate", worst, high=1e-9)]


@claim
def lens_history_trades_gradient_for_memory(runs: xr.Dataset) -> list[Check]:
    """A short history changes the gradient, and takes less memory."""
    runs = varying(having(runs, "gradient_error"), "history_length")
    length = runs["history_length"]
    full = length >= runs["longest_example"].max()
    if full.all() or not full.any():
        raise Unjudgeable("history_length needs values both below the longest example and above")
    error, memory = runs["gradient_error"], runs["history_memory"].max("replicate")
    short = length.sel(history_length=~full)
    saved = memory.sel(history_length=short) / memory.max()
    share = (short + 1) / (runs["longest_example"].max() + 1)  # and the state before them
    truncated = bootstrap(error.sel(history_length=short.min(), drop=True))
    return [
        Check("gradient error with the shortest history", truncated, low=0.1),
        Check("share of memory / share of ticks", exact((saved / share).max()), high=1.01),
    ]

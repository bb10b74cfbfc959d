"""Refusing runs that a kind cannot draw, with the remedy."""

import numpy as np
import xarray as xr

from timingnets.errors import InputError


def needs(runs: xr.Dataset, variable: str, remedy: str) -> xr.Dataset:
    """`runs`, if they record `variable`. `remedy` says what would make them."""
    if variable not in runs:
        if "diverged" in runs:
            first_sound_run(runs)  # a run that diverges records nothing
        raise InputError(f"the experiment has no `{variable}`; it needs {remedy}")
    return runs


def first_sound_run(runs: xr.Dataset) -> xr.Dataset:
    """The first run that did not diverge, in the grid's order."""
    diverged = runs["diverged"]
    if diverged.all():
        raise InputError("every run diverged, so there is none to draw")
    place = np.unravel_index(diverged.values.argmin(), diverged.shape)
    return runs.isel(dict(zip(diverged.dims, place, strict=True))).compute()

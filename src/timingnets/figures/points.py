"""A parameter's value at one point of a grid."""

from typing import Any

import xarray as xr

from timingnets.measures.runs import parameter_of


def setting(point: xr.Dataset, name: str, default: Any = None) -> Any:
    """`default` stands in if the model or an older store lacks it, or if it has several values."""
    try:
        value = parameter_of(point, name)
    except KeyError:
        return default
    if isinstance(value, xr.DataArray):
        value, *others = set(value.values.ravel().tolist())
        value = None if others else value
    # A coordinate has empty text or NaN where the parameter does not apply.
    return default if value in (None, "", "null") or value != value else value

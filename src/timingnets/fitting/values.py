"""The values that a stored fit found, as a model's parameters."""

import xarray as xr

from timingnets.errors import InputError, unknown
from timingnets.fitting.parameters import RAMP

LEVEL = "group_or_condition"


def fitted_values(fit: xr.Dataset, level: str | None = None) -> dict[str, float]:
    """From the first replicate at one point of a fit's grid. With `vary_by`, `level` says whose."""
    if "estimate" not in fit:
        return {}
    found = fit["estimate"]
    if level is not None:
        known = fit[LEVEL].values.tolist() if LEVEL in fit.dims else []
        if level not in known:
            raise InputError(unknown("group or condition", level, known))
        found = fit["varied_estimate"].sel({LEVEL: level})
    values = found.isel(replicate=0, missing_dims="ignore").to_series().dropna()
    return {str(name): float(value) for name, value in values.items() if name != RAMP}

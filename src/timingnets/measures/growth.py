"""How one quantity grows with another. A missing value leaves no answer."""

import xarray as xr


def slope(y: xr.DataArray, dim: str) -> xr.DataArray:
    """The least-squares slope of `y` on the coordinate `dim`."""
    centred = y[dim] - y[dim].mean()
    return (y * centred).sum(dim, skipna=False) / (centred**2).sum()


def exponent(y: xr.DataArray, dim: str) -> xr.DataArray:
    """The slope of log `y` on the log of the coordinate `dim`: 1 if they are in proportion."""
    logs = xr.ufuncs.log(y.where(y > 0))
    return slope(logs.assign_coords({dim: xr.ufuncs.log(y[dim].variable)}), dim)


def ratio_to_previous(y: xr.DataArray, dim: str) -> xr.DataArray:
    """Each value over the one before it along `dim`."""
    return (y / y.shift({dim: 1})).isel({dim: slice(1, None)})

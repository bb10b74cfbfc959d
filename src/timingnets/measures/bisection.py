"""Measures of temporal bisection, from a logistic fitted to the shares of "long" choices.

Each duration weighs the same here. `psychometric.fit_choices` takes the numbers of trials too.
"""

import xarray as xr

from timingnets.measures.psychometric import fit_choices


def bisection_point(long_choices: xr.DataArray, dim: str = "duration") -> xr.DataArray:
    """The duration that is called long half of the time; NaN if the shares do not rise.

    >>> shares = xr.DataArray([0.1, 0.25, 0.5, 0.75, 0.9], {"duration": [4, 6, 8, 10, 12]})
    >>> round(float(bisection_point(shares)), 3), round(float(weber_fraction(shares)), 3)
    (8.0, 0.25)
    """
    return fit_choices(long_choices, dim)["point"]


def difference_limen(long_choices: xr.DataArray, dim: str = "duration") -> xr.DataArray:
    """Half the distance between the durations called long a quarter and three quarters of times."""
    return fit_choices(long_choices, dim)["limen"]


def weber_fraction(long_choices: xr.DataArray, dim: str = "duration") -> xr.DataArray:
    """The difference limen over the bisection point."""
    fit = fit_choices(long_choices, dim)
    return fit["limen"] / fit["point"]

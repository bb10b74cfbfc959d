"""The time of a peak in a short block of probes."""

import xarray as xr

_TOP = 0.7  # of the curve's height


def peak_centre(curve: xr.DataArray) -> xr.DataArray:
    """The centre of mass of the curve's top, which a few trials fix better than its maximum."""
    top = (curve - _TOP * curve.max("step")).clip(min=0)
    total = top.sum("step")
    return (top * curve["step"]).sum("step") / total.where(total > 0)


def relative_peaks(mean: xr.DataArray) -> xr.DataArray:
    """The peak in each phase's probes, over that in the phase `baseline`."""
    centres = peak_centre(mean)
    return centres / centres.sel(phase="baseline", drop=True)

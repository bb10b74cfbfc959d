"""Datasets in the form of experiments, with subjects for runs, so that `curves` can draw them."""

from collections.abc import Mapping
from typing import Any

import xarray as xr

from timingnets.config.labels import places_of
from timingnets.errors import InputError


def subjects_as_runs(
    datasets: Mapping[str, dict[str, Any]], at: Mapping[str, Any]
) -> dict[str, xr.Dataset]:
    """The response rates of each dataset, or of each of its groups and conditions, by name."""
    if not datasets:
        return {}
    # The readers are slow to import, and most figures have no dataset.
    from timingnets.behaviour.animals import load
    from timingnets.behaviour.source import DataSource

    found = {}
    for name, source in datasets.items():
        animals = load(DataSource.model_validate(source))
        if "rate" not in animals.summary:
            raise InputError(f"{name} has no response curves to draw")
        for labels, part in animals.split().items():
            words = [name] * (len(datasets) > 1) + [label for label in labels if label]
            found[", ".join(words) or name] = _as_runs(part.summary["rate"])
    if "interval" not in at:
        return found
    every = sorted({interval for runs in found.values() for interval in runs["interval"].values})
    try:
        kept = xr.DataArray(every)[places_of(every, at["interval"])]
    except InputError as error:
        raise InputError(f"at.interval: {error}") from None
    found = {name: r.isel(interval=r["interval"].isin(kept.values)) for name, r in found.items()}
    return {name: runs for name, runs in found.items() if runs.sizes["interval"]}


def _as_runs(rate: xr.DataArray) -> xr.Dataset:
    rate = rate.reset_coords(drop=True).rename(subject="replicate", interval_s="interval")
    runs = rate.transpose("interval", "replicate", "relative_time").to_dataset()
    runs["interval"].attrs = {"long_name": "interval", "units": "s"}
    time = runs["interval"] * runs["relative_time"]
    return runs.assign_coords(time_s=(time.dims, time.values, {"long_name": "time", "units": "s"}))

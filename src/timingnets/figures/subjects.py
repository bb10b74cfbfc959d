"""What any figure needs of datasets: their colours, and their subjects in the form of runs."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import xarray as xr
from matplotlib.typing import ColorType

from timingnets.behaviour.patterns import natural_key
from timingnets.config.labels import places_of
from timingnets.errors import InputError
from timingnets.figures.drawing import RequestFor
from timingnets.figures.style import BLACK, CATEGORIES, MORE_CATEGORIES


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


def part_colours(request: RequestFor[Any], labels: Iterable[str]) -> dict[str, ColorType]:
    """By name among all of the study's, so that each figure gives a condition the same colour."""
    from timingnets.behaviour.animals import load
    from timingnets.behaviour.form import part_name
    from timingnets.behaviour.source import DataSource

    hues, own, shared = (BLACK, *CATEGORIES[1:], *MORE_CATEGORIES), set(labels), set[str]()
    others = [one for one in request.neighbours if one not in request.datasets.values()]
    for other in others:
        with suppress(InputError):  # which that dataset's own figures report
            shared |= {part_name(*key) for key in load(DataSource.model_validate(other)).split()}
    unsplit = {source["subjects_are"].capitalize() for source in request.datasets.values()}
    # With too few hues for the study, it matters more that a figure's own lines differ.
    if own <= unsplit or len(own | shared) > len(hues):
        shared = set()
    names = sorted((own | shared) - {""}, key=lambda n: (n in unsplit, natural_key(n), n))
    return {label: hues[place % len(hues)] for place, label in enumerate(names)}


def _as_runs(rate: xr.DataArray) -> xr.Dataset:
    rate = rate.reset_coords(drop=True).rename(subject="replicate", interval_s="interval")
    runs = rate.transpose("interval", "replicate", "relative_time").to_dataset()
    runs["interval"].attrs = {"long_name": "interval", "units": "s"}
    time = runs["interval"] * runs["relative_time"]
    return runs.assign_coords(time_s=(time.dims, time.values, {"long_name": "time", "units": "s"}))

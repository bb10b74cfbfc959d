"""Each net's curves by interval, gathered from experiments of the procedure `relative_peak`."""

import json

import xarray as xr

from timingnets.errors import InputError
from timingnets.figures.drawing import Request
from timingnets.figures.procedures.nets import setting_of, split_nets
from timingnets.measures import scalar_range as scalar

INTERVAL = "Interval (steps)"


def sweeps(request: Request, most: int) -> dict[str, xr.Dataset]:
    """Each net's curves by interval, from all the experiments that have it."""
    found: dict[str, list[xr.Dataset]] = {}
    for experiment, runs in request.stores.items():
        if scalar.RELATIVE_TIME not in runs["response"].dims:
            raise InputError(f"{experiment} must use the protocol relative_peak")
        for name, net in split_nets(runs, "interval", most=most).items():
            found.setdefault(name or experiment, []).append(net)
    if not 0 < len(found) <= most:
        raise InputError(f"`{request.settings.kind}` draws 1 to {most} nets, not {len(found)}")
    firsts = [name.partition(", ")[0] for name in found]
    order = sorted(found, key=lambda name: firsts.index(name.partition(", ")[0]))
    return {name: _joined(found[name]) for name in order}


def _joined(parts: list[xr.Dataset]) -> xr.Dataset:
    curves = [scalar.probe_curves(part).to_dataset().reset_coords(drop=True) for part in parts]
    whole = xr.concat(curves, "interval", join="outer").drop_duplicates("interval")
    kept = {axis: setting_of(parts[0], axis) for axis in ("scaling", "nodes", "model")}
    return whole.sortby("interval").assign_attrs(parameters=json.dumps(kept))

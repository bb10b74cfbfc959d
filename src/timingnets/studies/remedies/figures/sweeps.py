"""Each net's curves by interval, gathered from experiments of the procedure `relative_peak`."""

import json

import xarray as xr

from timingnets.errors import InputError
from timingnets.figures.drawing import Request
from timingnets.figures.procedures.nets import setting_of, split_nets
from timingnets.measures import scalar_range as scalar

INTERVAL = "Interval (steps)"


def sweeps(request: Request, most: int, in_full: bool = False) -> dict[str, xr.Dataset]:
    """Each net's curves by interval, from all the experiments that have it.

    With `in_full`, a remedy is named with its nodes, and its trials if any experiment sweeps them.
    """
    found: dict[str, list[xr.Dataset]] = {}
    by_trials = any("trials" in runs.dims for runs in request.stores.values())
    for experiment, runs in request.stores.items():
        if scalar.RELATIVE_TIME not in runs["response"].dims:
            raise InputError(f"{experiment} must use the protocol relative_peak")
        for name, net in split_nets(runs, "interval", most=most).items():
            if in_full and "scaling" in runs.dims:
                if "nodes" not in runs.dims and (nodes := setting_of(net, "nodes")):
                    first, comma, rest = name.partition(", ")
                    name = f"{first}, {nodes} nodes{comma}{rest}"
                if by_trials and "trials" not in runs.dims:
                    name += f", {setting_of(net, 'trials'):,.0f} trials"
            found.setdefault(name or experiment, []).append(net)
    if not 0 < len(found) <= most:
        raise InputError(f"`{request.settings.kind}` draws 1 to {most} nets, not {len(found)}")
    firsts = [name.partition(", ")[0] for name in found]
    order = sorted(found, key=lambda name: firsts.index(name.partition(", ")[0]))
    return {name: _joined(found[name]) for name in order}


def _joined(parts: list[xr.Dataset]) -> xr.Dataset:
    names = ("response", *scalar.BY_PREVIOUS_TRIAL)
    curves = [
        xr.Dataset({name: scalar.probe_curves(part, name) for name in names}).reset_coords(
            drop=True
        )
        for part in parts
    ]
    whole = xr.concat(curves, "interval", join="outer").drop_duplicates("interval")
    kept = {axis: setting_of(parts[0], axis) for axis in ("scaling", "nodes", "model")}
    return whole.sortby("interval").assign_attrs(parameters=json.dumps(kept))

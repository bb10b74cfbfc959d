"""One network's test trials: its units and its output, or the curves that it draws."""

import math

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.panels import panels, tidy
from timingnets.figures.requirements import first_sound_run
from timingnets.figures.style import BLACK, BLUE, GUIDE, ORANGE
from timingnets.figures.words import diverged_note, label
from timingnets.measures.runs import parameter_of
from timingnets.studies.laje2013.figures.shared import stages

_CONDITIONS = {"perturbed": ORANGE, "unperturbed": BLUE}
_UNIT_SPACING = 2.4  # rates lie within ±1


def _first_networks(runs: xr.Dataset, variable: str, remedy: str) -> list[tuple[str, xr.Dataset]]:
    """At each point of the grid, the first run that did not diverge."""
    named = [(name, point) for name, _, point in stages(runs, variable, remedy)]
    drawable = [(name, point) for name, point in named if not point["diverged"].all()]
    return [(name, first_sound_run(point)) for name, point in drawable or named]


def _from_pulse_end(run: xr.Dataset) -> tuple[float, float]:
    """The times at which the pulse and the perturbation start."""
    pulse = -float(parameter_of(run, "pulse_ms"))
    return pulse, pulse + float(parameter_of(run, "perturbation_start_ms"))


@figure_kind("laje2013.trajectories")
def trajectories(request: Request) -> Drawing:
    """Three units and the output in test trials, with a column for each point of the grid."""
    columns = _first_networks(request.runs, "trial_rates", "record_trials: true")
    axes = request.place.subplots(
        2, len(columns), sharex="col", sharey="row", squeeze=False, height_ratios=(1.3, 1)
    )
    tables = []
    for (units, output), (name, run) in zip(axes.T, columns, strict=True):
        run = run.dropna("time", subset=["target"]).dropna(
            "unit", how="all", subset=["trial_rates"]
        )
        time, offsets = run["time"], _UNIT_SPACING * np.arange(run.sizes["unit"])
        output.plot(time, run["target"], color=BLACK, linewidth=1.8, label="Target")
        for condition, colour in _CONDITIONS.items():
            trials, style = run.sel(condition=condition), {"color": colour, "linewidth": 0.6}
            rates = trials["trial_rates"].values + offsets[:, None]
            units.plot(time, rates.reshape(-1, len(time)).T, **style)
            lines = output.plot(time, trials["trial_output"].T, **style)
            lines[0].set_label(condition.capitalize())
        pulse, perturbation = _from_pulse_end(run)
        for ax in units, output:
            ax.axvspan(pulse, 0, color=BLACK, alpha=0.15, linewidth=0, label="Pulse")
            ax.axvline(perturbation, label="Perturbation", **GUIDE)
            ax.set_xlim(time[0], time[-1])
        units.set_yticks(offsets, [str(unit + 1) for unit in range(len(offsets))])
        units.set_title(name)
        output.set_xlabel(label(time))
        for variable in "trial_rates", "trial_output", "target":
            values = run[variable].reset_coords(drop=True).rename("value")
            tables.append(tidy(values, stage=name, quantity=variable))
    axes[0, 0].set_ylabel("Unit (rates from -1 to 1)")
    axes[1, 0].set_ylabel("Output")
    request.place.legend()
    note = f"The first network, in {run.sizes['test_trial']} trials of each kind."
    return Drawing(pd.concat(tables), note + diverged_note(request.runs))


@figure_kind("laje2013.drawings")
def drawings(request: Request) -> Drawing:
    """The pen's path for each input, over its target, at each point of the grid."""
    networks = _first_networks(request.runs, "pen", "the protocol `motor`")
    drawn = [(name, run.sel(pattern=k)) for name, run in networks for k in run["pattern"].values]
    height = 16 + 40 * math.ceil(len(drawn) / 4)
    axes = panels(request.place, len(drawn), 4, sharex=True, sharey=True, height=height)
    tables = []
    for ax, (name, run) in zip(axes, drawn, strict=True):
        run, pattern = run.dropna("time", subset=["pen_target"]), run["pattern"].item()
        target = run["pen_target"]
        ax.plot(*target.values, color=BLACK, linewidth=2.4, alpha=0.25, label="Target")
        for condition, colour in _CONDITIONS.items():
            x, y = run["pen"].sel(condition=condition).transpose("axis", "time", ...).values
            ax.plot(x, y, color=colour, linewidth=0.5)[0].set_label(condition.capitalize())
        struck = target.sel(time=_from_pulse_end(run)[1], method="nearest")
        ax.plot(*target.values[:, 0], "o", color=BLACK, mfc="white", label="Start")
        ax.plot(*struck.values, "x", color=BLACK, markersize=5, label="Perturbation")
        ax.set(title=f"{name}: {pattern}", xlabel="First output", aspect="equal")
        for variable in "pen", "pen_target":
            values = run[variable].reset_coords(drop=True).rename("value")
            tables.append(tidy(values, stage=name, pattern=pattern, quantity=variable))
    for ax in axes[::4]:
        ax.set_ylabel("Second output")
    request.place.legend()
    note = f"The first network, in {run.sizes['test_trial']} trials of each kind."
    return Drawing(pd.concat(tables), note + diverged_note(request.runs))

"""`timingnets.response_table`: simulated responses, in the form of a lab's."""

import math

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.behaviour.form import Notes, TrialRows, as_rows
from timingnets.behaviour.table import TASK_COLUMNS
from timingnets.errors import InputError
from timingnets.measures.runs import grid_axes

_TIMES = {"interval_s": "trial_interval", "duration_s": "trial_steps", "food_s": "trial_food_step"}


def response_table(runs: xr.Dataset, seconds_per_step: float = 1.0) -> pd.DataFrame:
    """Simulated responses as the table that a lab's files give, so that one code measures both.

    Each run is a subject with one session, and runs that diverged are left out. With two levers it
    is the table of `task: switch`, in which the first lever's side is `short`.

    Args:
        runs: One point of an experiment with `record_trials: true`, whose responses earn food.
        seconds_per_step: The length of the model's step.

    >>> from timingnets import simulate
    >>> table = response_table(simulate("set", "drl", trials=50, record_trials=True))
    >>> len(table), list(table.columns[:3])
    (50, ['subject', 'session', 'trial'])
    """
    if not isinstance(runs, xr.Dataset) or "press_step" not in runs:
        cause = "they need `record_trials: true`, and a procedure in which responses earn food"
        raise InputError(f"runs: these have no single responses; {cause}")
    if not (isinstance(seconds_per_step, int | float) and 0 < seconds_per_step < math.inf):
        raise InputError(f"seconds_per_step: must be a number above 0 (got {seconds_per_step!r})")
    if "replicate" not in runs.dims:
        runs = runs.expand_dims("replicate")
    if axes := [axis for axis in grid_axes(runs) if runs.sizes[axis] > 1]:
        raise InputError(f"runs: choose one {' and one '.join(axes)} first, with `runs.sel`")
    runs = runs.squeeze(grid_axes(runs), drop=True)
    runs = runs.isel(replicate=runs["diverged"].values == 0).transpose("replicate", ...)
    if not runs.sizes["replicate"]:
        raise InputError("runs: every one of them diverged")
    task = "switch" if runs.sizes.get("lever") == 2 else "peak"
    return as_rows(_trials(runs, seconds_per_step, task), list(TASK_COLUMNS[task]), [], Notes())


def _trials(runs: xr.Dataset, seconds_per_step: float, task: str) -> TrialRows:
    """A store pads runs that have fewer trials or responses than others."""
    lived, made = runs["trial_steps"].notnull().values, runs["press_step"].notnull().values
    subjects, trials = lived.nonzero()
    names = [f"run {replicate}" for replicate in runs["replicate"].values]
    table = pd.DataFrame(
        {
            "subject": pd.Categorical.from_codes(subjects, pd.Index(names)),
            "session": 1,
            "trial": trials + 1,
            "trial_type": np.where(runs["trial_is_probe"].values[lived], "probe", "food"),
        }
    ).astype({"trial_type": "category"})
    for column, variable in _TIMES.items():
        if task == "peak" or column in TASK_COLUMNS[task]:
            table[column] = runs[variable].values[lived] * float(seconds_per_step)
    trial, step, lever = (runs[f"press_{part}"].values[made] for part in ("trial", "step", "lever"))
    owners = subjects.searchsorted(made.nonzero()[0]) + trial - 1
    return TrialRows(table, owners.astype(np.int32), step * float(seconds_per_step), lever == 2)

"""Small fits, and animals whose values are known."""

import numpy as np
import pandas as pd

from tests.behaviour.samples import made_up_trials, write
from tests.typed import pair_of
from timingnets import simulate
from timingnets.behaviour.source import COLUMNS
from timingnets.core.runs import Run
from timingnets.fitting import tasks

SMALL = {"training_trials": 60, "candidates": 6, "descents": 1, "nets": 2}
SMALL |= {"search": {"decay": [0.6, 0.96]}}


def table(folder, trials, name="rats.csv"):
    return write(folder, trials.to_csv(), name)


def replay_of(path, **parameters):
    return tasks.replay_of(Run(pair_of("animal_fit", "fit", dataset=path, **parameters), 1, 0))


TIMER = {"timer": "diffusion", "training_trials": 60}
BRIEF = TIMER | {"candidates": 8, "descents": 1, "nets": 2, "test_nets": 2}
STOP = {"stop_threshold": [1.05, 2.2]}


def responses_of(replay, values, purpose):
    """The measured trials of one run for each animal, in the readers' form."""
    tables = []
    for visit in replay.visits([([values], s) for s in replay.sittings], 1, purpose, True):
        (run,), sitting = replay.curves_and_responses(visit, True)[-1], visit.sitting
        rows, kind = np.maximum(run.counts, 1), "probe" if sitting.probed else "food"
        times = np.insert(run.times, run.counts.cumsum()[run.counts == 0], np.nan)
        trials = np.arange(len(rows)).repeat(rows)
        cells = replay.subject_names[sitting.place[0]], 1, trials, kind, sitting.interval_s
        columns = zip(COLUMNS, (*cells, run.durations.repeat(rows), times), strict=True)
        tables.append(pd.DataFrame(dict(columns)))
    return pd.concat(tables, ignore_index=True)


def animals(stops, seed=0, trials=240):
    """Diffusion timers as animals, one for each stop threshold."""
    design = made_up_trials(len(stops), trials)
    replay = replay_of(design, **TIMER)
    tables = [design.query("trial_type == 'food'").assign(session=1)]
    for stop in set(stops):
        found = responses_of(replay, {"stop_threshold": stop}, f"seed {seed}")
        subjects = [f"S{subject}" for subject, own in enumerate(stops) if own == stop]
        tables.append(found[found.subject.isin(subjects)].assign(session=2))
    return pd.concat(tables)


def fit(dataset, **given):
    return simulate("animal_fit", "fit", dataset=dataset, **BRIEF | given).isel(replicate=0)

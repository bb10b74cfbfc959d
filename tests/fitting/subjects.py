"""Simulated subjects with known values, from a plain transcription of SET that shares no code."""

import numpy as np
import pandas as pd

INTERVAL_S, TRAINING = 20, 100
VALUES = {"memory_bias": 1.07, "threshold": 0.35}
SET = {"timer": "set", "training_trials": TRAINING, "folds": 0, "test_nets": 1}
SEARCH = {"memory_bias": [0.8, 1.6], "threshold": [0.15, 0.6]}


def peak_subject(random, name, speeds, memory_bias=1.07, threshold=0.35):
    """A trial for each of `speeds`, after training at a speed of 1. Every other one is a probe."""
    speeds = np.append(np.ones(TRAINING), speeds)
    count, steps = len(speeds), np.arange(1, 3 * INTERVAL_S + 1)
    clocks = speeds * random.normal(1, 0.05, count)
    fed = (np.arange(count) < TRAINING) | (np.arange(count) % 2 == 0)
    stored = (clocks * INTERVAL_S * random.normal(memory_bias, 0.09 * memory_bias, count))[fed]
    own, known = slice(TRAINING, None), (fed.cumsum() - fed)[TRAINING:]
    recalled = stored[known - 1 - random.integers(100, size=len(known))]
    early, late = random.normal(threshold, 0.41 * threshold, (2, len(known)))
    counts = clocks[own, None] * steps
    on = (counts > (recalled * (1 - early))[:, None]) & (counts < (recalled * (1 + late))[:, None])
    responses = random.poisson(on * ~fed[own, None]).ravel()
    trial, step = np.divmod(np.arange(responses.size).repeat(responses), len(steps))
    times = pd.DataFrame({"trial": trial, "time_s": (step + random.random(len(step))).round(3)})
    trials = {"subject": name, "session": 1, "trial": range(len(known)), "interval_s": INTERVAL_S}
    trials["trial_type"] = np.where(fed[own], "food", "probe")
    trials["duration_s"] = np.where(fed[own], 1, 3) * INTERVAL_S
    return pd.DataFrame(trials).merge(times.sort_values(["trial", "time_s"]), "left", "trial")


def _own_values(random, spread):
    return {name: value * random.normal(1, spread) for name, value in VALUES.items()}


def between_groups(random, change, subjects=8, trials=60, spread=0.08):
    """The group `lesion` has its memory bias multiplied by `change`."""
    tables = []
    for group, factor in ("intact", 1), ("lesion", change):
        for subject in range(subjects):
            values = _own_values(random, spread)
            values["memory_bias"] *= factor
            own = peak_subject(random, f"{group} {subject}", np.ones(trials), **values)
            tables.append(own.assign(group=group))
    return pd.concat(tables)


def within_subjects(random, change, subjects=8, trials=60, spread=0.08):
    """Under `drug`, which follows `saline`, the clock's speed is multiplied by about `change`."""
    tables = []
    for subject in range(subjects):
        speeds = np.repeat([1, change * random.normal(1, spread / 2)], trials)
        own = peak_subject(random, f"S{subject}", speeds, **_own_values(random, spread))
        tables.append(own.assign(condition=np.where(own["trial"] < trials, "saline", "drug")))
    return pd.concat(tables)


def chooser(random, name, durations, memory_bias=1.0, memory_spread=0.2):
    """Each trial's criterion: the geometric mean of a remembered short and long duration."""
    anchors = np.array([durations.min(), durations.max()])
    recalled = anchors * random.normal(1, 0.05, (len(durations), 2))
    recalled *= random.normal(memory_bias, memory_spread * memory_bias, recalled.shape).clip(1e-6)
    criterion = np.sqrt(recalled.prod(axis=1)) / random.normal(1, 0.05, len(durations))
    return pd.DataFrame({"subject": name, "trial": range(len(durations)), "criterion": criterion})


def bisection_subject(random, name, repeats=20, **values):
    durations = random.permutation(np.repeat([1, 1.3, 1.6, 2, 2.5, 3.2, 4], repeats))
    trials = chooser(random, name, durations, **values).assign(duration_s=durations)
    return trials.assign(long=durations > trials.pop("criterion"))


def switch_subject(random, name, trials=80, **values):
    intervals = random.choice([1.0, 4.0], trials)
    own = chooser(random, name, intervals, **values).assign(interval_s=intervals)
    switches = own.assign(side="long", time_s=own.pop("criterion").round(3))
    return pd.concat([own.assign(side="short", time_s=0.1), switches.query("time_s < interval_s")])

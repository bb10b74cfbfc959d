"""A step in which responses matter, beside one in which they are ignored."""

from collections.abc import Iterator
from functools import partial

import timingnets
from benchmarks.harness import Row, cpu_seconds
from benchmarks.own_model import EXAMPLE

RUNS, TRIALS, INTERVAL, PAUSE, FOOD_DURATION = 128, 1500, 60, 80, 3


def run() -> Iterator[Row]:
    timingnets.load_plugins(EXAMPLE)
    for model, at_most in ("timing_net", 1.5), ("let", 1.5), ("set", None), ("pacemaker", None):
        given = {"trials": TRIALS, "interval": INTERVAL, "food_duration": FOOD_DURATION}
        work = partial(timingnets.simulate, model, "fixed_interval", replicates=RUNS, **given)
        opened, _ = cpu_seconds(work, 5)
        closed, runs = cpu_seconds(partial(work, contingent=True, operant_level=0.2), 5)
        opened /= RUNS * TRIALS * (PAUSE + INTERVAL + FOOD_DURATION - 1)
        closed /= RUNS * TRIALS * (PAUSE + float(runs.food_step.mean()) + FOOD_DURATION)
        measured = f"{1e9 * closed:.1f} ns, against {1e9 * opened:.1f} ns"
        yield Row(
            f"A closed step / an open one, {model}", measured, closed / opened, "x", None, at_most
        )

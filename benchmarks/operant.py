"""DRL beside a JAX scan, and a user's model with 40 units in the battery."""

import json
import math
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import timingnets
from benchmarks.harness import Row, cpu_seconds, run_peer
from timingnets import Count, Real, parameter
from timingnets.core.runs import Run
from timingnets.models.timing_net.integrating import IntegratingParameters
from timingnets.models.timing_net.weights import initial_weights

RUNS = 256


def run() -> Iterator[Row]:
    yield drl_beside_jax()
    yield from battery_of_forty_units()


def drl_beside_jax() -> Row:
    """Our time includes setting up, and measuring the waits."""
    work = partial(timingnets.simulate, "timing_net", "drl", replicates=RUNS)
    seconds, runs = cpu_seconds(work)
    p, listed = json.loads(runs.attrs["parameters"]), work(record_trials=True, replicates=16)
    after = np.where(listed.trial_food_step.isnull(), 1, p["food_duration"])
    p["steps"] = round(p["trials"] * float((p["pause"] + listed.trial_steps + after).mean()))
    nets = (initial_weights(Run(IntegratingParameters(), 1, run)) for run in range(RUNS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "weights.npy"
        np.save(path, np.stack([np.vstack(net) for net in nets], axis=-1))
        theirs, their_wait = run_peer("jax", path, json.dumps(p), script="jax_drl")
    np.testing.assert_allclose(their_wait, runs.mean_wait.mean(), rtol=0.03)
    measured = f"{seconds:.2f} CPU s, against {theirs:.2f}"
    title = f"{RUNS} timing nets on DRL, beside a JAX scan in float32"
    return Row(title, measured, theirs / seconds, at_least=3)


class Parameters(timingnets.ModelParameters):
    units: Count = parameter(40, "1", "Features of the trace", ge=1)
    rate: Real = parameter(0.02, "1", "Learning constant", ge=0)


def in_loops(p, state, now, random):
    state.trace = 1 if now.start else 0.985 * state.trace
    value = 0.0
    for i in range(p.units):
        state.x[i] = state.trace * math.exp(-78 * (state.trace - (i + 1) / p.units) ** 2)
        value += state.w[i] * state.x[i]
    if now.learning:
        for i in range(p.units):
            state.w[i] += p.rate * (now.food - value) * state.x[i]
    return value


def in_arrays(p, state, now, random):
    state.trace = 1 if now.start else 0.985 * state.trace
    x = state.trace * np.exp(-78 * (state.trace - np.arange(1, p.units + 1) / p.units) ** 2)
    value = (state.w * x).sum()
    if now.learning:
        state.w[:] += p.rate * (now.food - value) * x
    return value


def battery_of_forty_units() -> Iterator[Row]:
    """Each unit takes an exponential and learns, in every step. Compiling is included."""
    state = {"trace": 0} | dict.fromkeys("xw", lambda p: np.zeros(p.units))
    for step in in_loops, in_arrays:
        timingnets.model(step.__name__, Parameters, state=state)(step)
        seconds, _ = cpu_seconds(partial(timingnets.simulate, step.__name__, "battery"), 1)
        work = f"A step with 40 units, {step.__name__.replace('_', ' ')}, through the battery"
        yield Row(work, "once", seconds, "CPU s", at_most=20)

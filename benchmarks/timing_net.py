"""The chapter's timing net through `simulate`, beside a NumPy loop and a JAX scan."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, compile_seconds, cpu_seconds, run_peer, usage_of_python
from tests.models.timing_net.transcription import (
    critical_net,
    integrating_net,
    peak_procedure,
    peak_steps,
    peak_trials,
)
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.timing_net.weights import initial_weights
from timingnets.procedures.peak import session_of
from timingnets.trials.session import END, LEARNING

RUNS = 256
CALL = "import timingnets; timingnets.simulate('timing_net', 'peak', replicates=500)"


def peak(**given):
    return simulate("timing_net", "peak", **given)


def run() -> Iterator[Row]:
    yield from every_length()
    yield from other_shapes()


def every_length() -> Iterator[Row]:
    for nodes in "integrating", "leaky", "critical":
        for trials in InPeak().trials, 300:
            yield from beside_peers(nodes, trials)


def beside_peers(nodes: str, trials: int) -> Iterator[Row]:
    """Our time includes drawing weights and trials, and averaging; the peers' does not.

    Critical nodes rest in pauses, so no side simulates those.
    """
    p = InPeak(nodes=nodes, trials=trials, **({"pause": 0} if nodes == "critical" else {}))
    work = f"{RUNS} runs of {trials:,} trials with {nodes} nodes, beside"
    runs = [Run(p, 1, replicate) for replicate in range(RUNS)]
    sessions = [session_of(Run(p.task, 1, one.replicate)) for one in runs]
    steps = sum(session.steps for session in sessions)
    seconds, ours = cpu_seconds(lambda: peak(nodes=nodes, trials=trials, replicates=RUNS), 5)
    pace = f"{1e9 * seconds / steps:.1f} ns a net-step"

    start, order = initial_weights(runs[0]), sessions[0].order
    if nodes == "leaky":
        loop, (_, _, v) = cpu_seconds(lambda: peak_procedure(p, *start, order), 1)
    elif nodes == "integrating":
        loop, (_, _, v) = cpu_seconds(lambda: integrating_net(p, *start, peak_steps(p, order)), 1)
    else:
        loop, (_, _, v) = cpu_seconds(lambda: critical_net(p, *start, peak_trials(p, order)), 1)
    np.testing.assert_allclose(ours.output_weights[0], v, atol=1e-8 if nodes == "leaky" else 1e-2)
    loop /= sessions[0].steps
    ratio = loop * steps / seconds
    yield Row(f"{work} a NumPy loop", f"{pace}, against {1e9 * loop:,.0f}", ratio, at_least=1000)

    for precision, (theirs, v) in jax_scan(p, runs, sessions).items():
        error = np.abs(ours.output_weights.values - v).max(axis=1)
        assert (
            np.median(error)
            < {"float64": 1e-9, "float32": 1e-4 if nodes == "leaky" else 2e-2}[precision]
        )
        measured = f"against {1e9 * theirs / steps:.1f} ns"
        least = 2.5 if nodes == "integrating" else 2
        yield Row(f"{work} a JAX scan in {precision}", measured, theirs / seconds, at_least=least)


def other_shapes() -> Iterator[Row]:
    one, _ = cpu_seconds(lambda: peak(replicates=500))
    grid = {"food_rate": np.linspace(0.05, 0.15, 100)}
    many, _ = cpu_seconds(lambda: peak(grid=grid, replicates=5))
    work = "100 points of 5 runs / 1 point of 500"
    yield Row(work, f"{many:.2f} s / {one:.2f} s", many / one, at_most=1.5)
    mixed = {"interval": [7, 19, 53, 131], "hidden_size": [3, 11, 17]}
    seconds, _ = cpu_seconds(lambda: peak(grid=mixed, replicates=7))
    yield Row("84 runs of mixed intervals and sizes", "1,500 trials", 1e3 * seconds, "ms")
    yield Row("One run", "1,500 trials", 1e3 * cpu_seconds(peak)[0], "ms")
    yield Row("Compiling", "once", compile_seconds(CALL.replace("500", "1")), "s")
    yield Row("Peak memory", "500 runs", usage_of_python(CALL).peak_megabytes, "MB")


def stimuli_of(sessions):
    """(step, run), with the flags that a model of one cue reads."""
    stimuli = np.zeros((max(session.steps for session in sessions), len(sessions)), np.uint8)
    for lane, session in enumerate(sessions):
        types = [[LEARNING] * trial.pause for trial in session.types]
        for steps, trial in zip(types, session.types, strict=True):
            for last, code, _ in trial.segments:
                steps += [code % 256] * (trial.pause + last - len(steps))
            steps[-1] |= END
        types = list(map(np.array, types))
        stimuli[: session.steps, lane] = np.concatenate([types[i] for i in session.order])
    return stimuli


def jax_scan(p, runs, sessions):
    stimuli = stimuli_of(sessions)
    weights = np.stack([np.vstack(initial_weights(one)) for one in runs], axis=-1)
    parameters = json.dumps(p.model.model_dump() | {"nodes": p.nodes})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "work.npz"
        np.savez(path, stimuli=stimuli, weights=weights, parameters=parameters)
        return run_peer("jax", path, "float32", *(["float64"] if p.nodes == "leaky" else []))

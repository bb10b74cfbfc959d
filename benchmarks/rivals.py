"""The classic timers beside JAX scans, a fit, the scoreboard and the battery."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, cpu_seconds, run_peer
from benchmarks.timing_net import stimuli_of
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.core.sources import workflow_root
from timingnets.models.classic.spectral import SpectralTimers
from timingnets.procedures.peak import session_of

RUNS = 128
# The slow scans get fewer trials than the default, which leaves more of our time in setting up.
_QUICK_SCANS = "set", "bet", "diffusion"
TIMERS = {
    1500: _QUICK_SCANS,
    300: _QUICK_SCANS,
    200: ("let", "hybrid_let", "spectral", "oscillators"),
}


def run() -> Iterator[Row]:
    for trials, names in TIMERS.items():
        yield from beside_jax(names, trials)
    yield from whole_tasks()


def beside_jax(names, trials) -> Iterator[Row]:
    """Our time includes drawing the trials and their random numbers, and averaging."""
    task = InPeak("set", trials=trials).task
    sessions = [session_of(Run(task, 1, run)) for run in range(RUNS)]
    steps = sum(session.steps for session in sessions)
    for name, (theirs, their_curve) in jax_scans(names, sessions).items():
        seconds, runs = cpu_seconds(partial(simulate, name, "peak", replicates=RUNS, trials=trials))
        curve = runs.response.mean("replicate").values
        np.testing.assert_allclose(their_curve, curve, atol=0.07 * curve.max())
        measured = f"{1e9 * seconds / steps:.1f} ns a step, against {1e9 * theirs / steps:.1f}"
        work = f"{name}, {trials:,} trials, beside a JAX scan in float32"
        yield Row(work, measured, theirs / seconds, at_least=2)


def whole_tasks() -> Iterator[Row]:
    rats = workflow_root() / "config/rats/peak.json"
    fit = partial(simulate, "animal_fit", "fit", timer="let", dataset=rats)
    work = "Fitting LeT's three parameters, with each of 8 rats held out"
    yield Row(work, "default budget", cpu_seconds(fit, 1)[0], "CPU s", at_most=30)
    for name in "set", "let", "timing_net_extended":
        seconds, _ = cpu_seconds(partial(simulate, name, "scoreboard"), 2)
        yield Row(f"Replaying {name} on the scoreboard", "", seconds, "CPU s", at_most=5)
    battery = partial(simulate, "timing_net", "battery", variant="extended")
    yield Row("The extended net through the battery", "", cpu_seconds(battery, 2)[0], "CPU s")


def jax_scans(names, sessions):
    stimuli = stimuli_of(sessions)
    probe_steps = np.zeros(stimuli.shape, np.uint8)
    for lane, session in enumerate(sessions):
        for end in session.ends[session.rows >= 0]:
            probe_steps[end - session.longest : end, lane] = np.arange(session.longest) + 1
    values = {name: InPeak(name).model.model_dump() for name in names}
    signals = SpectralTimers([Run(InPeak("spectral").model, 1, 0)]).signals[0]
    with tempfile.TemporaryDirectory() as folder:
        path, signals = Path(folder) / "work.npz", signals.reshape(len(signals), -1)
        np.savez(path, stimuli=stimuli, probe_steps=probe_steps, signals=signals)
        return run_peer("jax", path, json.dumps(values), script="jax_timers")

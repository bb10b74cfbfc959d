"""The example plug-in, which is one function of a step, beside the same model in lanes."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import timingnets
from benchmarks.harness import Row, compile_seconds, cpu_seconds
from timingnets.core.sources import workflow_root
from timingnets.numerics.compiled import kernel
from timingnets.numerics.lanes import LANES, aligned_zeros, filled, has_flag, load, store, where
from timingnets.trials.recording import State
from timingnets.trials.session import FOOD, LEARNING, MARKER, START
from timingnets.trials.streams import draw_normals, streams_of

EXAMPLE = workflow_root() / "config" / "examples" / "own_model" / "mine.py"
RUNS, STEPS = 256, 1500 * (80 + (63 + 180) / 2)
_SPEED, _COUNT, _MEMORY, _FED, _SPREAD, _TOLERANCE, _RATE, _BIAS, _BASELINE = range(9)


def run() -> Iterator[Row]:
    timingnets.load_plugins(EXAMPLE)
    from mine import Parameters

    timingnets.model("pacemaker_in_lanes", Parameters)(Pacemakers)
    (step, ours), (lanes, theirs), (diffusion, _) = (
        cpu_seconds(partial(timingnets.simulate, name, "peak", replicates=RUNS), 5)
        for name in ("pacemaker", "pacemaker_in_lanes", "diffusion")
    )
    np.testing.assert_allclose(ours.response, theirs.response, atol=1e-9)
    pace = 1e9 / RUNS / STEPS
    measured = f"{pace * step:.1f} ns a step, against {pace * lanes:.1f} ns"
    yield Row("The example step / the same model in lanes", measured, step / lanes, at_most=3)
    yield Row("The diffusion timer, a step", f"{RUNS} runs of `peak`", pace * diffusion, "ns")
    code = (
        f"import timingnets as t; t.load_plugins({str(EXAMPLE)!r}); t.simulate('pacemaker', 'peak')"
    )
    yield Row("Compiling the engine and the example", "once", compile_seconds(code), "s")


class Pacemakers:
    """The example's pacemaker, in lanes."""

    def __init__(self, runs):
        self.values, self.streams = aligned_zeros((9, LANES)), streams_of(runs, "steps")
        self.values[_MEMORY:] = 1  # idle lanes must not divide by zero
        for lane, p in enumerate(run.parameters for run in runs):
            settings = p.speed_spread, p.tolerance, p.learning_rate, p.bias, p.baseline
            self.values[:, lane] = 1, 0, 30, 0, *settings

    def advance(self, stimuli, outputs):
        draw_normals(self.streams, stimuli, START, outputs)
        _advance(self.values, stimuli, outputs)

    def state(self, lane):
        return State()


@kernel
def _advance(values, stimuli, outputs):
    speed, count = load(values, _SPEED), load(values, _COUNT)
    memory, fed, baseline = load(values, _MEMORY), load(values, _FED), load(values, _BASELINE)
    for t in range(len(stimuli)):
        stimulus = load(stimuli, t)
        starts, marker = has_flag(stimulus, START), has_flag(stimulus, MARKER)
        drawn = 1.0 + load(values, _SPREAD) * load(outputs, t)
        speed = where(starts, where(drawn < 0.1, 0.1, drawn), speed)
        count = where(starts, 0.0, count) + where(marker, speed, 0.0)
        was_fed, fed = fed, where(has_flag(stimulus, FOOD), filled(fed, 1.0), 0.0)
        taught = where(has_flag(stimulus, LEARNING), where(marker, fed - was_fed, 0.0), 0.0) > 0.5
        miss = load(values, _BIAS) * count - memory
        memory = where(taught, memory + load(values, _RATE) * miss, memory)
        mismatch = (count - memory) / (load(values, _TOLERANCE) * memory)
        square = mismatch * mismatch
        store(outputs, t, baseline + (1.0 - baseline) / (1.0 + square * square))
    store(values, _SPEED, speed)
    store(values, _COUNT, count)
    store(values, _MEMORY, memory)
    store(values, _FED, fed)

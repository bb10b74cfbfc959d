"""Motor patterns: each of two inputs makes the same two outputs draw a curve of its own."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.models.innate_net.model import CONDITIONS, MOTOR, SHOWN_TRIALS
from timingnets.models.innate_net.parameters import MotorParameters
from timingnets.models.innate_net.session import InnateSession
from timingnets.models.recurrent.least_squares import Diverged
from timingnets.numerics.arrays import Floats

PATTERNS = ("loops", "star")


@protocol(MOTOR)
def run(runs: Sequence[Run[MotorParameters]]) -> Iterator[Result]:
    for one in runs:
        p = one.parameters
        times = np.arange(1, p.drawing_ms + 1)[:: p.sample_ms]
        steps = np.arange(0, p.steps + 1, p.sample_ms) - p.pulse_end_ms
        try:
            with np.errstate(over="ignore", invalid="ignore"):
                values = _measure(one) | {"diverged": 0}
        except Diverged:
            unknown = np.full((len(PATTERNS), len(CONDITIONS), len(times)), np.nan)
            values = {"pen_error": unknown, "final_error": unknown[..., 0], "diverged": 1}
        labels = {"pattern": PATTERNS, "condition": CONDITIONS, "axis": ("x", "y")}
        yield Result(values, {"time": times, "step": steps, **labels})


def curves(progress: Floats) -> Floats:
    """(pattern, axis, time): four loops from left to right, and a star with five points."""
    turn = 2 * np.pi * progress
    loops = 1.6 * (progress - 0.5) + 0.7j * np.exp(4j * turn) * np.sin(turn / 2)
    star = 0.55j * np.exp(2j * turn) + 0.3j * np.exp(-3j * turn)
    return np.array([[curve.real, curve.imag] for curve in (loops, star)])


def _measure(run: Run[MotorParameters]) -> dict[str, ArrayLike]:
    p = run.parameters
    session, drawing = InnateSession(run, p.steps, p.drawing_ms), slice(p.pulse_end_ms + 1, None)
    targets = curves((np.arange(p.steps + 1) - p.pulse_end_ms).clip(min=0) / p.drawing_ms)
    session.train_recurrent(len(PATTERNS))
    readout = session.train_readout(list(targets), p.noise)
    pens = np.array([session.test_perturbed(readout, k) for k in range(len(PATTERNS))])
    pens, targets = pens[..., drawing], targets[..., drawing]
    if not p.is_perturbed:
        pens[:, CONDITIONS.index("perturbed")] = np.nan
    radii = np.sqrt(targets.var(axis=-1).sum(axis=-1))
    distances = np.linalg.norm(pens - targets[:, None, None], axis=-2).mean(axis=-2)
    errors = distances / radii[:, None, None]
    values: dict[str, ArrayLike] = {
        "pen": pens[:, :, :SHOWN_TRIALS, :, :: p.sample_ms],
        "pen_target": targets[..., :: p.sample_ms].astype(np.float32),
        "pen_error": errors[..., :: p.sample_ms],
        "final_error": errors[..., -(p.drawing_ms // 3) :].mean(axis=-1),
    }
    if p.record_activations:
        values["unit_activity"] = np.array([session.rates(k).mean(0) for k in range(len(PATTERNS))])
    return values

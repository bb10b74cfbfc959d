"""The innately trained network's protocols, variables and costs."""

import math
from dataclasses import replace

from timingnets.core.declarations import Cost, Model, Protocol, Variable
from timingnets.models.innate_net.parameters import (
    FOLLOWED_MS,
    KICK_TIMES_MS,
    LATE_MS,
    InnateDiscriminationParameters,
    InnateParameters,
    MotorParameters,
    PlasticParameters,
    TimingParameters,
)
from timingnets.models.reservoir import model as reservoir

CONDITIONS = ("unperturbed", "perturbed")
SHOWN_TRIALS, SHOWN_UNITS = 3, 3


def _training_seconds(p: PlasticParameters, steps: float, updates: float) -> float:
    """Innate training on one input."""
    stepping = 2e-6 + 2.5e-10 * p.density * p.size**2
    return p.recurrent_trials * (steps * stepping + updates * 1e-11 * p.plastic_bytes)


def _frozen_seconds(p: InnateParameters, steps: int, trials: int) -> float:
    return reservoir.tiles(trials) * steps * (1e-5 + reservoir.step_seconds(p.size, p.density))


def _readout_seconds(p: InnateParameters, steps: int) -> float:
    rows = p.readout_trials * steps / p.update_every
    return _frozen_seconds(p, steps, p.readout_trials) + 1.5e-11 * p.size**2 * (rows + p.size)


def _session_seconds(p: InnateParameters, steps: int) -> float:
    """Both stages of training and the tests, for one input."""
    tests = _frozen_seconds(p, steps, 2 * p.test_trials)
    return _training_seconds(p, steps, steps / p.update_every) + _readout_seconds(p, steps) + tests


def _timing_cost(p: TimingParameters) -> Cost:
    seconds = _session_seconds(p, p.steps)
    seconds += len(p.test_noises) * _frozen_seconds(p, p.steps, p.test_trials)
    seconds += p.lyapunov * _frozen_seconds(p, LATE_MS + KICK_TIMES_MS[-1] + FOLLOWED_MS, 1)
    if p.peak_times_ms:
        seconds += _readout_seconds(p, p.steps) + _frozen_seconds(p, p.steps, p.peak_trials)
    courses = 2 + p.record_trials * len(CONDITIONS) * SHOWN_TRIALS * (1 + SHOWN_UNITS)
    trials = p.test_trials + len(CONDITIONS) * SHOWN_TRIALS if p.record_trials else 1
    courses += p.record_activations * p.size * trials
    return Cost(seconds, 3000 + 4 * courses * math.ceil(p.steps / p.sample_ms), p.working_bytes)


def _motor_cost(p: MotorParameters) -> Cost:
    stored = (150 + 8 * p.size * p.record_activations) * p.steps / p.sample_ms
    return Cost(2 * _session_seconds(p, p.steps), stored, p.working_bytes)


def _discrimination_cost(p: InnateDiscriminationParameters) -> Cost:
    task, steps = reservoir.DISCRIMINATION.cost(p), p.steps_in(p.lead_in_ms + p.trial_ms)
    return replace(task, seconds=task.seconds + _training_seconds(p, steps, steps / 2))


INNATE_NET = Model(
    name="innate_net",
    summary="A chaotic network of rate units whose recurrent weights learn to repeat a trajectory",
)
_SHARED_DIMENSIONS = {
    "time": Variable("time from the pulse's end", "ms"),
    "step": Variable("time from the pulse's end", "ms"),
    "unit": Variable("unit"),
    "condition": Variable("condition"),
    "test_trial": Variable("test trial"),
}

TIMING = Protocol(
    model=INNATE_NET,
    name="timing",
    summary="Learn to give one peak of output, an interval after a pulse",
    parameters=TimingParameters,
    cost=_timing_cost,
    curve="output",
    variables={
        "r_squared": Variable("R² of output and target"),
        "perturbed_r_squared": Variable("R² after a perturbation"),
        "peak_error": Variable("median miss of the peak", "ms"),
        "perturbed_peak_error": Variable("median miss of the peak after a perturbation", "ms"),
        "output": Variable("output", dims=("time",)),
        "target": Variable("target", dims=("time",)),
        "training_error": Variable("squared error while learning", dims=("recurrent_trial",)),
        "trial_output": Variable("output", dims=("condition", "test_trial", "time")),
        "trial_rates": Variable("rate", dims=("condition", "test_trial", "unit", "time")),
        "unit_activity": reservoir.UNIT_RATES,
        "noisy_r_squared": Variable("R² under noise", dims=("test_noise",)),
        "log_distance": Variable("log distance after a kick", dims=("trajectory", "lag")),
        "lyapunov_exponent": Variable("Lyapunov exponent", "1/s", ("trajectory",)),
        "peak_hits": Variable("share of peaks within 100 ms", dims=("peak",)),
        "peak_spread": Variable("s.d. of those peaks' times", "ms", ("peak",)),
        "diverged": Variable("run diverged"),
    },
    dimensions=_SHARED_DIMENSIONS
    | {
        "recurrent_trial": Variable("trial of innate training"),
        "trial": Variable("test trial"),
        "test_noise": Variable("noise in the test"),
        "trajectory": Variable("trajectory"),
        "lag": Variable("time from the kick", "ms"),
        "peak": Variable("target time", "ms"),
    },
)

MOTOR = Protocol(
    model=INNATE_NET,
    name="motor",
    summary="Learn to draw one of two curves, as chosen by the input that is pulsed",
    parameters=MotorParameters,
    cost=_motor_cost,
    curve="pen_error",
    variables={
        "pen": Variable("pen", dims=("pattern", "condition", "test_trial", "axis", "time")),
        "pen_target": Variable("target", dims=("pattern", "axis", "time")),
        "pen_error": Variable("error / the curve's radius", dims=("pattern", "condition", "time")),
        "unit_activity": Variable("rate", dims=("pattern", "unit", "step")),
        "final_error": Variable("that error in the last third", dims=("pattern", "condition")),
        "diverged": Variable("run diverged"),
    },
    dimensions=_SHARED_DIMENSIONS | {"pattern": Variable("pattern"), "axis": Variable("axis")},
)

DISCRIMINATION = replace(
    reservoir.DISCRIMINATION,
    model=INNATE_NET,
    summary="The reservoir's task, after innate training on the response to one pulse",
    parameters=InnateDiscriminationParameters,
    cost=_discrimination_cost,
)

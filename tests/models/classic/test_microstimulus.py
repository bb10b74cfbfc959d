import numpy as np
import pytest

from timingnets.core.runs import Run
from timingnets.models.classic.microstimulus import MicrostimulusParameters
from timingnets.trials.session import Session, Trial
from timingnets.trials.trial_models import run_model

TYPES = [
    Trial(7, 20, ((1, 20),), ((19, 20),)),
    Trial(0, 20, ((1, 8), (12, 20)), ((20, 20),), further_cues=((3, (5, 20)),), food_size=2),
    Trial(3, 20, ((1, 20),), learning=False, cue=3),
]


def transcription(p, trials):
    """V and the prediction error in each step of each trial."""
    centres, z = np.arange(1, p.microstimuli + 1) / p.microstimuli, np.zeros(4)
    w, e, x = np.zeros((3, 4, p.microstimuli))
    was_on, before, kept = np.zeros(4, bool), 0.0, []
    for trial in trials:
        spans = [(0, s) for s in trial.food] + [(trial.cue, s) for s in trial.marker]
        for step in range(1 - trial.pause, trial.steps + 1):
            present = [k for k, (a, b) in (*spans, *trial.further_cues) if a <= step <= b]
            on = np.isin(range(4), present)
            z = np.where(on & (~was_on | (step == 1)), 1, z * p.trace_decay**p.clock_speed)
            e = p.discount * p.eligibility * e + x
            x = z[:, None] * np.exp(-((z[:, None] - centres) ** 2) / (2 * p.width**2))
            x /= np.sqrt(2 * np.pi)
            value = max(0, (w * x).sum())
            error = on[0] * trial.food_size + p.discount * value - before
            w = w + p.learning_rate * error * e * (trial.learning or step < 1)
            was_on, before = on, value
            kept += [(value, error)] * (step > 0)
    return np.array(kept).T.reshape(2, len(trials), -1)


@pytest.mark.parametrize(
    "given",
    [{}, {"microstimuli": 3, "width": 0.03, "clock_speed": 4}, {"width": 0.3, "discount": 0.8}],
)
def test_the_kernel_follows_the_equations(given):
    p, rows = MicrostimulusParameters(**given), np.arange(30)
    order = np.random.default_rng(1).integers(3, size=30)
    session = Session(TYPES, order, rows, 30, unit_rows=rows)
    (recording,) = run_model("microstimulus", [Run(p, 1, 0)], [session])
    values, errors = transcription(p, [TYPES[i] for i in order])
    assert values.max() > 0.01 and errors.min() < 0
    np.testing.assert_allclose(recording.mean(), values, atol=1e-10)
    np.testing.assert_allclose(recording.units[:, 0], errors, atol=1e-10)

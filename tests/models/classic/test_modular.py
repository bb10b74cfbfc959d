import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run


def transcription(p, run, is_probe):
    thresholds, noise = run.random("thresholds"), run.random("memory")
    memory, known, strength = np.empty(0), 0, 0.0
    for probe in is_probe:
        share = p.threshold * (1 + p.threshold_spread * thresholds.standard_normal())
        on, responses = np.argsort(memory[:known])[: max(0, int(share * known + 0.5))], []
        for t in range(1, 1 + (3 * p.interval if probe else p.interval + p.food_duration - 1)):
            responses.append(strength * (min(t, known) - 1 in on))
            if probe or t < p.interval:
                strength *= math.exp(-p.strength_decay * p.seconds_per_step)
            elif t == p.interval:
                memory = memory if known else p.initial_noise * noise.standard_normal(t)
                memory += p.learning_rate * (np.arange(t)[::-1] * p.seconds_per_step - memory)
                # Its threshold was set as the trial began, so the rest of the food is not compared.
                known, strength = t, strength + p.strength_gain * (1 - strength)
                break
        yield responses


@settings(max_examples=15)
@given(
    seed=st.integers(0, 1000),
    interval=st.integers(2, 70),
    seconds_per_step=st.floats(0.2, 3),
    learning_rate=st.floats(0.01, 0.9),
    initial_noise=st.floats(1, 300),
    threshold_spread=st.floats(0, 2),
    strength_decay=st.floats(0, 0.02),
)
def test_any_timer_matches_its_equations(seed, **given):
    run = simulate("modular", "peak", seed=seed, trials=20, record_trials=True, **given)
    run, p = run.isel(replicate=0), InPeak("modular", **given)
    trials = transcription(p, Run(p.model, seed, 0), run.trial_is_probe.values)
    for stored, expected in zip(run.trial_response.values, trials, strict=True):
        np.testing.assert_allclose(stored[: len(expected)], expected, atol=1e-12)


def test_an_interval_beyond_the_memory_is_timed_as_its_last_step():
    given = {"interval": 50, "memory_steps": 10, "threshold_spread": 0, "learning_rate": 1}
    curve = simulate("modular", "peak", trials=40, **given).response.squeeze()
    assert curve.sel(step=5) == 0 and curve.sel(step=[10, 50, 150]).min() > 0

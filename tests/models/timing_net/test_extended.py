import math
from typing import get_args

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.timing_net.extended import Ablation, ExtendedParameters
from timingnets.trials.fitted_values import fitted_entry


def transcription(p, run, is_probe):
    """Each trial's responses."""

    def value(name):
        return 0 if p.without == name else getattr(p, name)

    speed, rates, biases = np.array([p.first_speed, p.second_speed]), *map(run.random, NOISES)
    first_pace, q = p.seconds_per_step / p.initial_interval_s, 1 - np.exp(-speed)
    r, v = speed * first_pace, np.array([p.initial_bias, 0, 0])
    for probe in is_probe:
        f = p.clock_speed * math.exp(value("rate_noise") * rates.standard_normal())
        n, u, responses = value("bias_noise") * biases.standard_normal(), np.zeros(2), []
        shares = 1 - np.exp(-f * r)
        for t in range(1, 1 + (3 * p.interval if probe else p.interval + p.food_duration - 1)):
            u = u + shares * (1 - u)
            second = {"second_node": 0, "fading": 1}.get(p.without, 2 * (1 - u[1])) * (u[1] > 0.5)
            h = np.array([1, np.clip(0.5 + p.hidden_gain * (u[0] - 0.5), 0, 1), second])
            y = 1 / (1 + math.exp(-n - v @ h))
            responses.append(y)
            if probe or t < p.interval:
                pace = first_pace if p.without == "scaled_extinction" else r[0] / speed[0]
                v = v - p.weight_learning * p.extinction_ratio * p.clock_speed * pace * y * h
            elif t == p.interval:
                v = v + p.weight_learning * (1 - y) * h
                r = r * np.exp(value("rate_learning") * (q - u) / np.sqrt(q * (1 - q)))
        yield responses


NOISES = "rate noise", "bias noise"


@settings(max_examples=25)
@given(
    seed=st.integers(0, 1000),
    interval=st.integers(2, 90),
    food_duration=st.integers(1, 3),
    without=st.sampled_from(get_args(Ablation)),
    seconds_per_step=st.floats(0.2, 2),
    clock_speed=st.floats(0.5, 2),
    hidden_gain=st.floats(1, 8),
    weight_learning=st.floats(0.01, 0.3),
    initial_bias=st.floats(-4, 1),
)
def test_any_net_matches_its_equations(seed, **given):
    given |= {"variant": "extended"}
    run = simulate("timing_net", "peak", seed=seed, trials=14, record_trials=True, **given)
    run, p = run.isel(replicate=0), InPeak(**given)
    trials = transcription(p, Run(p.model, seed, 0), run.trial_is_probe.values)
    for stored, expected in zip(run.trial_response.values, trials, strict=True):
        np.testing.assert_allclose(stored[: len(expected)], expected, atol=1e-9)


def test_a_net_does_not_depend_on_its_neighbours():
    given = {"variant": "extended", "trials": 200}
    together = simulate("timing_net", "peak", grid={"without": ["second_node", "fading"]}, **given)
    alone = simulate("timing_net", "peak", without="fading", **given)
    np.testing.assert_array_equal(together.response[1], alone.response)


def test_the_defaults_are_the_values_fitted_to_the_scoreboard():
    values = fitted_entry("timing_net_extended", {})["values"]
    assert ExtendedParameters().model_dump(include=set(values)) == values

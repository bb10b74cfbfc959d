"""The remedies that keep the chapter's nodes, against their equations a step at a time."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.timing_net.transcription import CREDIT, peak_trials
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.timing_net.weights import initial_weights
from timingnets.trials.lookup import find_trial_model
from timingnets.trials.session import Session, food_trial
from timingnets.trials.trial_models import run_model

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")
ANY_NET = {
    "seed": st.integers(0, 1000),
    "interval": st.integers(1, 25),
    "pause": st.integers(0, 20),
    "hidden_size": st.integers(1, 12),
    "output_gain": st.floats(0.1, 5),
    "reset": st.booleans(),
    "credit": st.sampled_from(list(CREDIT)),
    "background": st.booleans(),
    "learn_in_probes": st.booleans(),
}
NODES = st.sampled_from(["integrating", "leaky", "critical"])


def steps_of(p, is_probe):
    """(starts from rest, inputs, food, learning, is recorded) for each step."""
    rests = p.nodes == "critical" and p.reset
    for trial in peak_trials(p, is_probe):
        for _ in range(0 if rests else p.pause):
            yield False, np.array([0.0, p.background]), False, True, False
        for step, (_, food, learning) in enumerate(trial):
            yield (
                rests and step == 0,
                np.array([p.marker_strength, p.background]),
                food,
                learning,
                True,
            )


def node_step(p, a, received, marker):
    if p.nodes == "integrating":
        on = marker / p.marker_strength
        a = np.clip((on + (1 - on) * p.decay) * a + (1 - a) * received, 0, 1)
        return a, np.tanh(p.hidden_gain * (a - p.midpoint))
    if p.nodes == "leaky":
        a = p.decay * a + received
        return a, np.clip(p.hidden_gain * a, 0, 1)
    h = np.tanh(
        (p.loop_gain if marker or p.reset else 1) * (p.decay * a + p.hidden_gain * received)
    )
    return h, h


def output_and_error(p, y, drive, food, learning):
    y = p.decay * y + p.output_gain * drive
    y = 1 / (1 + np.exp(p.output_threshold - y)) if p.nodes == "integrating" else np.tanh(y)
    y = y if p.nodes == "leaky" else max(y, 0)
    return y, learning * (p.food_rate * (1 - y) if food else -p.extinction_rate * y)


def trace(p, m, x):
    return p.decay * m + (1 - p.decay) * x if p.nodes == "leaky" else x + 0 * m


def learned(p, w, v, h, m, e):
    if p.nodes == "integrating":
        change = e * v * (1 - h**2) - p.centring * abs(e) * h
        return w + p.input_learning * change * m, v + e * h - p.weight_decay * abs(e) * v
    credit = h if p.nodes == "leaky" else CREDIT[p.credit](h)
    return w + p.input_learning * e * v * credit * m, v + e * h


def slow_nodes(p, w, v, steps):
    k = np.geomspace(p.fastest_period, p.slowest_period, len(v)).round()
    a, h, m, y, now = 0 * v, 0 * v, 0 * w, 0.0, 0
    for rested, x, food, learning, recorded in steps:
        if rested:
            a, h, y, now = 0 * v, 0 * v, 0.0, 0
        now += 1
        acts = now % k == 0
        a, h = np.where(acts, node_step(p, a, x @ w, x[0]), (a, h))
        m = np.where(acts, trace(p, m, x[:, None]), m)
        y, e = output_and_error(p, y, v @ h, food, learning)
        e = e if food else e / k
        w, v = learned(p, w, v, h, m, e)
        yield recorded, y, w


def adaptive_delays(p, w, v, steps):
    a, h, m, y, delays, past = 0 * v, 0 * v, 0 * w, 0.0, 0 * v, [np.zeros(2)]
    for rested, x, food, learning, recorded in steps:
        if rested:
            a, h, y, past = 0 * v, 0 * v, 0.0, [np.zeros(2)]
        past.append(x)
        times = len(past) - 1 - delays
        late = np.array([np.interp(times, range(len(past)), own) for own in np.transpose(past)])
        before, m = h, trace(p, m, late)
        a, h = node_step(p, a, (late * w).sum(0), (late if p.nodes == "integrating" else x)[0])
        y, e = output_and_error(p, y, v @ h, food, learning)
        delays = np.clip(delays - p.delay_learning * e * v * (h - before), 0, p.longest_delay)
        w, v = learned(p, w, v, h, m, e)
        yield recorded, y, w


def assert_matches(equations, seed, trials=6, **given):
    given |= {"scaling": equations.__name__, "trials": trials, "record_trials": True}
    run = simulate("timing_net", "peak", seed=seed, **given).isel(replicate=0)
    p = InPeak(**given)
    steps = steps_of(p, run.trial_is_probe.values)
    expected = list(equations(p, *initial_weights(Run(p, seed, 0)), steps))
    stored = run.trial_response.values
    responses = [max(y, 0) for recorded, y, _ in expected if recorded]
    np.testing.assert_allclose(stored[~np.isnan(stored)], responses, atol=1e-7)
    np.testing.assert_allclose(run.input_weights, expected[-1][2], atol=1e-8)
    return run


@given(**ANY_NET, nodes=NODES, fastest_period=st.integers(1, 3), slowest_period=st.integers(3, 9))
def test_slow_nodes_match_their_equations(seed, **given):
    assert_matches(slow_nodes, seed, **given)


@given(**ANY_NET, nodes=NODES, delay_learning=st.floats(0, 3000), longest_delay=st.integers(1, 40))
def test_delays_match_their_equations(seed, **given):
    assert_matches(adaptive_delays, seed, **given)


def test_delays_that_have_grown_match_their_equations():
    given = {"nodes": "critical", "trials": 30, "interval": 60}
    moved = assert_matches(adaptive_delays, 1, delay_learning=10_000, **given)
    still = assert_matches(adaptive_delays, 1, delay_learning=0, **given)
    assert abs(moved.response - still.response).max() > 0.02


def test_preset_critical_weights_stay_frozen_and_shrink_with_the_interval():
    given = {"scaling": "preset", "nodes": "critical", "trials": 10, "record_trials": True}
    runs = simulate("timing_net", "peak", grid={"interval": [20, 200]}, **given)
    assert (runs.trial_input_weights == runs.input_weights).all()
    size = runs.input_weights.sel(input="marker").median(["replicate", "node"])
    assert 0 < 100 * size[1] < size[0]


EVERY_NET = [
    *({"nodes": nodes} for nodes in ("integrating", "leaky", "critical")),
    *(
        {"scaling": name}
        for name in ("slow_nodes", "adaptive_delays", "multi_rate", "learned_rates")
    ),
]


def outputs_of(given, food_size=1, changes=()):
    p = InPeak(**given).model
    trial = replace(food_trial(5, 12, 2), food_size=food_size)
    session = Session([trial], np.zeros(8, int), np.arange(8), 8, changes=changes)
    name = find_trial_model("timing_net", given).row.model
    return run_model(name, [Run(p, 1, 0)], [session])[0].mean()


@pytest.mark.parametrize("net", EVERY_NET)
def test_twice_the_food_and_a_later_change_both_act_as_twice_the_constant(net):
    usual, doubled = outputs_of(net), outputs_of(net | {"food_rate": 0.2})
    assert not np.allclose(usual, doubled, rtol=1e-3, atol=0)
    np.testing.assert_allclose(outputs_of(net, food_size=2), doubled, rtol=1e-4, atol=1e-9)
    changed = outputs_of(net, changes=[(0, {"food_rate": 0.2})])
    np.testing.assert_allclose(changed, doubled, rtol=1e-4, atol=1e-9)
    later = outputs_of(net, changes=[(4, {"food_rate": 0.2})])
    np.testing.assert_array_equal(later[:4], usual[:4])
    assert (later[5:] != usual[5:]).any()

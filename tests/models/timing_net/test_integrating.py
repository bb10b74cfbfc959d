import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from tests.models.timing_net.transcription import integrating_net, peak_steps
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.timing_net.integrating import IntegratingNets
from timingnets.models.timing_net.weights import further_cue_weights, initial_weights
from timingnets.numerics.lanes import LANES
from timingnets.trials.session import CUE_SHIFT, FOOD, LEARNING, MARKER

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")


def assert_matches_transcription(seed, **given):
    run = simulate("timing_net", "peak", seed=seed, record_trials=True, **given).isel(replicate=0)
    p = InPeak(record_trials=True, **given)
    steps = peak_steps(p, run.trial_is_probe.values)
    outputs, w, v = integrating_net(p, *initial_weights(Run(p, seed, 0)), steps)
    stored, inside = run.trial_response.values, [cues == (1,) for cues, _, _ in steps]
    np.testing.assert_allclose(stored[~np.isnan(stored)], outputs[inside], rtol=2e-3)
    np.testing.assert_allclose(run.input_weights, w, atol=2e-6)
    np.testing.assert_allclose(run.output_weights, v, rtol=3e-4, atol=1e-4)
    return run


def test_the_default_net_matches_its_equations():
    run = assert_matches_transcription(1, trials=300, interval=20)
    assert run.response.max() > 0.02


def test_float32_holds_the_small_inputs_of_a_long_interval():
    """A net that has learned 15,000 steps goes on as it would in float64."""
    p = InPeak(scaling="proportional_learning", hidden_size=4)
    w = np.array([[-0.003] * 4, [0.03] * 4]) + np.outer([0.1, 0], [1.9, 1.8, 0.6, 0.7]) / 15_000
    v = np.array([14.0, 14.0, -14.0, -14.0])
    steps = [((1,), False, True)] * 14_999 + [((1,), True, True)] * 3
    nets = IntegratingNets([Run(p.model, 1, 0)], [(w, v)])
    outputs, learned, _ = integrating_net(p, w, v, steps)
    np.testing.assert_allclose(advance(nets, steps), outputs, rtol=2e-3)
    change = [10, 1] @ (nets.state(0).learned["input_weights"] - w)
    np.testing.assert_allclose(change, [10, 1] @ (learned - w), rtol=0.02)


@given(
    seed=st.integers(0, 1000),
    interval=st.integers(1, 25),
    pause=st.integers(0, 30),
    food_duration=st.integers(1, 6),
    hidden_size=st.integers(1, 19),
    decay=st.floats(0.5, 1),
    marker_strength=st.sampled_from([0, 1, 10]),
    hidden_gain=st.floats(1, 12),
    midpoint=st.floats(0.2, 0.9),
    output_gain=st.floats(0.01, 1),
    output_threshold=st.floats(0, 8),
    input_learning=st.floats(0, 1e-3),
    centring=st.floats(0, 2),
    weight_decay=st.floats(0, 0.5),
    clock_speed=st.floats(0.5, 2),
    background=st.booleans(),
    learn_in_probes=st.booleans(),
    frozen_layer=st.sampled_from(["none", "input", "output", "both"]),
    scaling=st.sampled_from(["none", "proportional_learning"]),
)
def test_any_integrating_net_matches_its_equations(seed, **given):
    assert_matches_transcription(seed, trials=6, **given)


def advance(nets, steps):
    stimuli, outputs = np.zeros((len(steps), LANES), np.uint32), np.zeros((len(steps), LANES))
    for t, (cues, food, learning) in enumerate(steps):
        bits = sum(on << CUE_SHIFT + cue for cue, on in enumerate(cues))
        stimuli[t, 0] = bits + MARKER * any(cues) + FOOD * food + LEARNING * learning
    nets.advance(stimuli, outputs)
    return outputs[:, 0]


@given(st.lists(st.tuples(st.tuples(*[st.integers(0, 1)] * 3), st.booleans()), min_size=1))
def test_cues_alone_and_together_match_the_equations(stretches):
    p = InPeak(input_learning=1e-3, output_gain=1, output_threshold=2)
    run = Run(p.model, 1, 0)
    w, v = initial_weights(run)
    w = np.vstack([w[0], further_cue_weights(run, 7).T[:2], w[1]])
    steps = [(cues, food, True) for cues, food in stretches for _ in range(4)]
    nets = IntegratingNets([run])
    outputs, w, v = integrating_net(p, w, v, steps)
    np.testing.assert_allclose(advance(nets, steps), outputs, rtol=2e-3)
    np.testing.assert_allclose(nets.state(0).learned["input_weights"], w[[0, -1]], atol=2e-6)


def test_a_run_is_the_same_beside_larger_nets():
    many = simulate("timing_net", "peak", grid={"hidden_size": [3, 10]}, trials=20, replicates=2)
    alone = simulate("timing_net", "peak", hidden_size=3, trials=20, replicates=2)
    xr.testing.assert_equal(many.response.sel(hidden_size=3, drop=True), alone.response)

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from tests.models.timing_net.transcription import critical_net, peak_trials
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.timing_net.weights import initial_weights

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")


def assert_matches_transcription(seed, **given):
    given["nodes"] = "critical"
    run = simulate("timing_net", "peak", seed=seed, record_trials=True, **given).isel(replicate=0)
    p = InPeak(record_trials=True, **given)
    trials = peak_trials(p, run.trial_is_probe.values)
    responses, w, v = critical_net(p, *initial_weights(Run(p, seed, 0)), trials)
    for stored, expected in zip(run.trial_response.values, responses, strict=True):
        np.testing.assert_allclose(stored[: len(expected)], expected, atol=3e-5)
    np.testing.assert_allclose(run.input_weights, w, atol=1e-6)
    np.testing.assert_allclose(run.output_weights, v, atol=1e-5)
    return run


def test_the_usual_critical_net_matches_its_equations():
    run = assert_matches_transcription(1, trials=100, interval=30)
    assert run.response.max() > 0.1
    assert abs(run.trial_input_weights[-1] - run.trial_input_weights[0]).max() > 1e-4


@given(
    seed=st.integers(0, 1000),
    interval=st.integers(1, 25),
    pause=st.integers(0, 30),
    food_duration=st.integers(1, 6),
    hidden_size=st.integers(1, 19),
    decay=st.floats(0.5, 1),
    loop_gain=st.floats(0.9, 1.3),
    hidden_gain=st.floats(0.1, 1),
    output_gain=st.floats(0.05, 1),
    output_memory=st.floats(0.5, 1),
    input_learning=st.floats(0, 0.1),
    credit=st.sampled_from(["slope", "tent", "signed"]),
    reset=st.booleans(),
    marker_strength=st.sampled_from([0, 1, 2]),
    scaling=st.sampled_from(["none", "proportional_learning"]),
    background=st.booleans(),
    learn_in_probes=st.booleans(),
    frozen_layer=st.sampled_from(["none", "input", "output", "both"]),
)
def test_any_critical_net_matches_its_equations(seed, **given):
    assert_matches_transcription(seed, trials=6, **given)


def test_a_gap_does_not_reset_the_net():
    given = {
        "nodes": "critical",
        "interval": 20,
        "training_trials": 0,
        "gap_start": 5,
        "gap_length": 8,
    }
    run = simulate("timing_net", "gap", **given).isel(replicate=0)
    p = InPeak(nodes="critical", interval=20)
    test = [(not 5 <= step < 13, False, True) for step in range(run.sizes["step"])]
    trials = [*peak_trials(p, [False]), test]
    responses, _, _ = critical_net(p, *initial_weights(Run(p, 1, 0)), trials)
    assert max(responses[-1]) > 0.01
    np.testing.assert_allclose(run.response, responses[-1], atol=3e-5)


def test_activations_are_recorded_from_the_probes_first_step():
    given = {"nodes": "critical", "trials": 30, "interval": 10, "learn_in_probes": False}
    run = simulate("timing_net", "peak", record_activations=True, **given).isel(replicate=0)
    h = np.vstack([np.zeros(10), run.hidden_activation])
    expected = np.tanh(1.115 * (0.935 * h[:-1] + 0.5 * run.input_weights.sum("input").values))
    np.testing.assert_allclose(h[1:], expected, atol=1e-6)


@pytest.mark.parametrize("scaling", ["none", "proportional_steps"])
def test_each_reading_brings_its_own_defaults_to_a_shared_grid(scaling):
    given = {"scaling": scaling, "trials": 30, "replicates": 3}
    both = simulate("timing_net", "peak", grid={"nodes": ["critical", "leaky"]}, **given)
    for nodes, output_gain in ("critical", 0.16), ("leaky", 150):
        alone = simulate("timing_net", "peak", nodes=nodes, output_gain=output_gain, **given)
        xr.testing.assert_equal(both.response.sel(nodes=nodes, drop=True), alone.response)


def test_a_sweep_of_the_pause_still_runs_and_says_that_it_changes_nothing():
    with pytest.warns(UserWarning, match="critical nodes rest in a pause"):
        runs = simulate("timing_net", "peak", nodes="critical", grid={"pause": [5, 80]}, trials=20)
    np.testing.assert_array_equal(*runs.response)


@pytest.mark.parametrize("recording", [{}, {"record_trials": True, "record_activations": True}])
def test_a_frozen_probe_uses_the_final_weights_and_changes_nothing_else(recording):
    given = {"nodes": "critical", "trials": 40, "interval": 20, **recording}
    run = simulate("timing_net", "peak", frozen_probe=True, **given).isel(replicate=0)
    without = simulate("timing_net", "peak", **given).isel(replicate=0)
    xr.testing.assert_equal(run[list(without.data_vars)], without)
    weights = run.input_weights.values, run.output_weights.values
    expected, _, _ = critical_net(InPeak(nodes="critical"), *weights, [[(True, False, False)] * 60])
    np.testing.assert_allclose(run.response_frozen, expected[0], atol=3e-5)

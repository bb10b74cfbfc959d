import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from tests.models.timing_net.transcription import peak_procedure
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.timing_net.weights import initial_weights

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")


def assert_matches_transcription(seed, **given):
    given["nodes"] = "leaky"
    run = simulate("timing_net", "peak", seed=seed, record_trials=True, **given).isel(replicate=0)
    p = InPeak(record_trials=True, **given)
    is_probe = run.trial_is_probe.values.astype(bool)
    responses, w, v = peak_procedure(p, *initial_weights(Run(p, seed, 0)), is_probe)
    for stored, expected in zip(run.trial_response.values, responses, strict=True):
        np.testing.assert_allclose(stored[: len(expected)], expected, atol=1e-8)
        assert np.isnan(stored[len(expected) :]).all()
    np.testing.assert_allclose(run.input_weights, w, atol=1e-9)
    np.testing.assert_allclose(run.output_weights, v, atol=1e-9)
    np.testing.assert_array_equal(run.trial_output_weights[-1], run.output_weights)
    return run, responses, is_probe


def test_leaky_net_matches_its_equations_and_averages_late_probes():
    run, responses, is_probe = assert_matches_transcription(1, trials=60)
    late = [i for i in range(30, 60) if is_probe[i]]
    for name, trials in {
        "response": late,
        "response_after_food": [i for i in late if not is_probe[i - 1]],
        "response_after_probe": [i for i in late if is_probe[i - 1]],
    }.items():
        np.testing.assert_allclose(run[name], np.mean([responses[i] for i in trials], 0), atol=1e-8)


@given(
    seed=st.integers(0, 1000),
    interval=st.integers(1, 25),
    pause=st.integers(0, 30),
    food_duration=st.integers(1, 6),
    probe_length=st.integers(1, 4),
    probe_fraction=st.floats(0, 1),
    hidden_size=st.integers(1, 19),
    decay=st.floats(0, 0.95),
    hidden_gain=st.floats(0.1, 1),
    output_gain=st.floats(1, 100),
    food_rate=st.floats(0, 0.1),
    extinction_rate=st.floats(0, 0.02),
    background=st.booleans(),
    learn_in_probes=st.booleans(),
    frozen_layer=st.sampled_from(["none", "input", "output", "both"]),
)
def test_any_net_matches_its_equations(seed, **given):
    assert_matches_transcription(seed, trials=6, **given)


@pytest.mark.parametrize("nodes", ["critical", "leaky"])
@pytest.mark.parametrize("recording", [{}, {"record_trials": True, "record_activations": True}])
def test_a_run_is_the_same_alone_and_in_a_scattered_grid(recording, nodes):
    grid = {"hidden_size": [3, 10], "interval": [7, 20], "decay": [0.8, 0.935]}
    common = {"trials": 40, "nodes": nodes}
    many = simulate("timing_net", "peak", grid=grid, replicates=5, **common, **recording)
    point = {"hidden_size": 3, "interval": 7, "decay": 0.8}
    alone = simulate("timing_net", "peak", replicates=2, **common, **point)
    part = many.sel(point, drop=True)[list(alone.data_vars)].sel(alone.coords)
    xr.testing.assert_equal(part, alone)
    assert many.response.sel(interval=7, step=slice(22, None)).isnull().all()


def test_recorded_activations_obey_the_output_equation():
    given = {"trials": 30, "interval": 10, "learn_in_probes": False, "frozen_layer": "output"}
    run = simulate("timing_net", "peak", nodes="leaky", record_activations=True, **given)
    run = run.isel(replicate=0)
    y, drive = run.output_activation.values, (run.hidden_activation @ run.output_weights).values
    np.testing.assert_allclose(y[1:], np.tanh(0.935 * y[:-1] + 150 * drive[1:]), atol=1e-12)


@pytest.mark.parametrize("nodes", ["critical", "leaky"])
def test_a_net_that_blows_up_is_flagged(nodes):
    grid = {"food_rate": [0.1, 1.7e308], "extinction_rate": [0.01, 1.7e308]}
    diverged = simulate(
        "timing_net", "peak", grid=grid, nodes=nodes, trials=50, replicates=8
    ).diverged
    assert not diverged[0, 0].any()
    assert diverged[1, 1].any()

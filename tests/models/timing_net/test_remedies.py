import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from tests.models.timing_net import remedy_transcriptions
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.errors import InputError
from timingnets.measures import curves
from timingnets.measures import scalar_range as scalar
from timingnets.models.timing_net.table import SCALINGS
from timingnets.models.timing_net.weights import initial_weights

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")
ANY_NET = {
    "seed": st.integers(0, 1000),
    "interval": st.integers(1, 25),
    "pause": st.integers(0, 30),
    "food_duration": st.integers(1, 4),
    "hidden_size": st.integers(1, 19),
    "decay": st.floats(0.5, 0.95),
    "background": st.booleans(),
    "learn_in_probes": st.booleans(),
    "frozen_layer": st.sampled_from(["none", "input", "output", "both"]),
}


def assert_matches_transcription(scaling, seed, trials=6, **given):
    given |= {"scaling": scaling, "trials": trials}
    run = simulate("timing_net", "peak", seed=seed, record_trials=True, **given).isel(replicate=0)
    p = InPeak(**given)
    stimuli, inside = remedy_transcriptions.peak_steps(p, run.trial_is_probe.values)
    equations = getattr(remedy_transcriptions, scaling)
    weights = initial_weights(Run(InPeak(hidden_size=p.hidden_size), seed, 0))
    responses, v = equations(p, *weights, stimuli)
    stored = run.trial_response.values
    np.testing.assert_allclose(stored[~np.isnan(stored)], responses[inside], atol=1e-7)
    np.testing.assert_allclose(run.output_weights, v, atol=1e-8)


@pytest.mark.parametrize(("scaling", "trials"), [("learned_rates", 60), ("multi_rate", 60)])
def test_each_default_matches_its_equations(scaling, trials):
    assert_matches_transcription(scaling, 1, trials)


@given(
    **ANY_NET,
    rate_learning=st.floats(0, 0.8),
    scaled_extinction=st.booleans(),
    output_leak=st.sampled_from(["none", "fixed", "learned"]),
    output_speed=st.floats(1, 20),
    input_learning=st.floats(0, 1),
)
def test_any_net_with_learned_rates_matches_its_equations(seed, **given):
    assert_matches_transcription("learned_rates", seed, **given)


@given(**ANY_NET, longest_time_constant=st.floats(1, 1000), hidden_gain=st.floats(0, 6))
def test_any_bank_matches_its_equations(seed, **given):
    assert_matches_transcription("multi_rate", seed, **given)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_a_run_is_the_same_alone_and_in_a_scattered_grid(scaling):
    grid = {"scaling": list(SCALINGS), "hidden_size": [3, 10], "interval": [7, 90]}
    many = simulate("timing_net", "peak", grid=grid, replicates=3, trials=20)
    point = {"scaling": scaling, "hidden_size": 3, "interval": 7}
    alone = simulate("timing_net", "peak", replicates=2, trials=20, **point)
    xr.testing.assert_equal(many.sel(point).reset_coords(drop=True).sel(alone.coords), alone)


@given(
    interval=st.integers(6, 40) | st.integers(6, 3000),
    pause=st.integers(60, 120),
    seed=st.integers(2000, 3000),
)
def test_learned_rates_peak_on_time_at_any_interval_and_long_pause(interval, pause, seed):
    given = {"scaling": "learned_rates", "pause": pause, "seed": seed, "replicates": 8}
    runs = simulate("timing_net", "relative_peak", interval=interval, **given)
    mean = scalar.probe_curves(runs).mean("replicate")
    assert scalar.peak_is_near(mean)
    assert 0.7 <= scalar.relative_width(mean) <= 1.2


def test_learned_rates_meet_the_target_at_full_resolution_at_both_ends():
    runs = simulate("timing_net", "peak", scaling="learned_rates", grid={"interval": [6, 60_000]})
    response, interval = runs.response.mean("replicate"), runs.interval
    assert (abs(curves.peak_time(response, "step") - interval) <= (interval / 10).clip(1)).all()
    assert scalar.superposition(response) <= 0.04
    assert (abs(curves.width(response, "step") / interval - 0.95) <= 0.25).all()


def test_proportional_steps_are_the_plain_net_stretched():
    given = {"trials": 40, "replicates": 2, "record_trials": True}
    plain = simulate("timing_net", "peak", interval=60, **given)
    told = simulate("timing_net", "peak", scaling="proportional_steps", interval=600, **given)
    np.testing.assert_allclose(told.response[:, 9::10], plain.response, atol=1e-12)
    np.testing.assert_array_equal(told.trial_output_weights, plain.trial_output_weights)


def test_preset_weights_stay_frozen_and_grow_with_the_interval():
    given = {"scaling": "preset", "nodes": "leaky", "trials": 10, "record_trials": True}
    runs = simulate("timing_net", "peak", grid={"interval": [20, 200]}, **given)
    assert (runs.trial_input_weights == runs.input_weights).all()
    size = abs(runs.input_weights).max(["replicate", "input", "node"])
    assert 1e6 * size[0] < size[1] <= 1e12


def test_no_frozen_leaky_net_can_time_past_its_decay():
    given = {
        "scaling": "preset",
        "nodes": "leaky",
        "weight_limit": 1e15,
        "trials": 10,
        "replicates": 4,
    }
    late = simulate("timing_net", "peak", interval=1000, **given).response.sel(
        step=slice(900, None)
    )
    assert (late.max("step") - late.min("step") < 1e-9).all()


def test_defaults_follow_the_scaling_and_yield_to_the_user():
    assert InPeak(scaling="learned_rates").trials == 200
    assert InPeak(scaling="learned_rates", trials=7).trials == 7


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"scaling": "learned_rate"}, "did you mean 'learned_rates'"),
        ({"scaling": "preset", "variant": "extended"}, "variant: extended is a net of its own"),
        ({"scaling": "learned_rates", "decay": 1}, "decay: must be above 0 and below 1"),
        ({"scaling": "preset", "output_gain": 0}, "output_gain: must be above 0"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        simulate("timing_net", "peak", **given)

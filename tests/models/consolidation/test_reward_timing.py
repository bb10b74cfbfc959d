"""What holds for both nets."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

from timingnets import simulate
from timingnets.errors import InputError

TOLERANCE = {"rate_net": 0.02, "spiking_net": 0.1}
NOISE = {"rate_net": {"noise": 0.01}, "spiking_net": {"background_hz": 10}}
FAST = {"rate_net": {}, "spiking_net": {"learning_rate": 5e-3}}

pytestmark = pytest.mark.parametrize("model", TOLERANCE)


def run(model, **arguments):
    return simulate(model, "reward_timing", **{"seed": 1000} | arguments)


@settings(max_examples=3)
@given(rewards=st.lists(st.integers(250, 2000), min_size=2, max_size=3), seed=st.integers(0, 999))
def test_one_setting_learns_any_rewards(model, rewards, seed):
    runs = run(model, reward_times_ms=rewards, seed=seed)
    np.testing.assert_allclose(runs.end_time[0], rewards, rtol=TOLERANCE[model])


def test_swapped_rewards_are_learned_again(model):
    trials = {"rate_net": 250, "spiking_net": 800}[model]
    runs = run(model, trials=trials, reversal_trials=300, test_every=trials).isel(replicate=0)
    np.testing.assert_allclose(runs.checkpoint_end_time.sel(checkpoint=trials), [500, 1000], 0.1)
    np.testing.assert_allclose(runs.end_time, [1000, 500], rtol=TOLERANCE[model])
    assert runs.reward_time.values.tolist() == [1000, 500]


def test_a_run_is_the_same_alone_and_in_a_grid(model):
    common = {"trials": 12, "test_trials": 2, "replicates": 2, **NOISE[model]}
    grid = {"population_size": [7, 20], "reward_times_ms": [[300, 400, 500], [600, 350]]}
    inside = run(model, grid=grid, **common).isel(population_size=1, reward_times_ms=1, drop=True)
    alone = run(model, population_size=20, reward_times_ms=[600, 350], **common)
    xr.testing.assert_equal(inside.sel(cue=[1, 2], population=[1, 2]), alone)
    assert not alone.isel(replicate=0, drop=True).equals(alone.isel(replicate=1, drop=True))


def test_tests_and_recording_change_no_training(model):
    common = {"trials": 12, "trial_ms": 1100, **NOISE[model]}
    few = run(model, test_trials=1, **common)
    many = run(
        model, test_trials=4, record_details=True, record_activations=True, test_every=5, **common
    )
    xr.testing.assert_equal(few.training_end_time, many.training_end_time)
    xr.testing.assert_equal(many.end_time, many.test_end_time.median("test_trial"))


def test_the_recorded_signal_crosses_zero_at_the_reward(model):
    runs = run(model, trial_ms=1500, record_details=True).isel(replicate=0)
    signal = runs.reward_signal.sel(stage="after", time=slice(100, None))
    np.testing.assert_allclose((signal > 0).idxmax("time"), [500, 1000], rtol=0.05)
    untrained = runs.weight_change.sel(stage="before")
    np.testing.assert_allclose(
        untrained.sel(time=1400) / untrained.sel(time=400), np.exp(-1000 / 5000), rtol=1e-3
    )


def test_the_recorded_change_is_what_the_next_reward_adds(model):
    """The cue's random input differs between the two trials, and so a little does its response."""
    given = {"reward_times_ms": 300, "trial_ms": 400, "record_details": True, "test_trials": 1}
    runs = run(model, grid={"trials": [20, 21]}, **given).isel(replicate=0, cue=0)
    added = runs.weights.mean(["pre", "post"]).diff("trials").item()
    recorded = runs.applied_change.sel(trials=20, stage="after", time=300).item()
    assert added > 0 and recorded == pytest.approx(added, rel=0.1 if "spiking" in model else 1e-5)


def test_the_units_activity_averages_to_their_populations(model):
    given = {"trials": 20, "trial_ms": 1100, "test_trials": 3, "population_size": 10}
    assert "unit_activity" not in run(model, **given)
    runs = run(model, record_activations=True, **given | NOISE[model]).isel(replicate=0)
    assert runs.unit_activity.dims == ("cue", "unit", "step")
    means = runs.unit_activity.coarsen(unit=10).mean()
    np.testing.assert_allclose(means, runs.activity.sel(stage="after"), rtol=1e-4, atol=1e-6)
    assert runs.unit_activity.sel(cue=1, unit=slice(0, 9)).std("unit").max() > 0


def test_a_jittered_cue_scatters_the_untrained_response_and_keeps_its_median(model):
    runs = run(model, trials=1, test_trials=200, trial_ms=1100, grid={"cue_jitter": [0, 0.5]})
    steady, jittered = runs.test_end_time.isel(replicate=0, cue=0).values
    assert jittered.std() > 2 * steady.std()
    assert np.median(jittered) == pytest.approx(np.median(steady), rel=0.03)


@pytest.mark.filterwarnings("error")
def test_a_runaway_is_recorded_as_one(model):
    runs = run(
        model, reward_inhibition=False, trials=100, test_trials=2, trial_ms=1500, **FAST[model]
    )
    assert runs.diverged.all() and (runs.runaway == 1).all() and np.isinf(runs.end_time).all()
    assert (runs.training_end_time.isel(trial=-1) == 1500).all()
    assert (runs.decoded_time == 1500).all()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"reward_times_ms": [50, 500]}, "reward_times_ms: a reward at 50 ms comes before the cue"),
        ({"reward_times_ms": [0.5, 1]}, "reward_times_ms: a reward at 0.5 ms comes before the cue"),
        ({"reward_times_ms": [3500]}, "reward_times_ms: .* trial's end .trial_ms is 3000"),
        ({"reward_times_ms": []}, "reward_times_ms: must list one time for each of 1 to 32 cues"),
        ({"reward_times_ms": "500, 1000"}, "reward_times_ms: must be a list in brackets"),
        ({"reward_times_ms": [500, "1 s"]}, "reward_times_ms.1: must be a number"),
        ({"trials": 10, "test_every": 11}, "test_every: is more than the 10 training trials"),
        ({"reward": False, "grid": {"learning_rate": [1, 2]}}, "there is no reward"),
        ({"dt_ms": 15}, "dt_ms: a step of 15 ms is unstable .* use at most"),
        ({"dt_ms": 1e-9}, "dt_ms: a trial of 3000 ms would take over"),
        ({"reward_times_ms": 500, "reversal_trials": 5}, "reversal_trials: .* at least two"),
        ({"population_size": 10_000, "reward_times_ms": [500] * 32}, "one run would need"),
    ],
)
def test_bad_input_is_refused_by_name(model, given, message):
    with pytest.raises(InputError, match=message):
        run(model, **given)

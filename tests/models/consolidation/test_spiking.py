import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models.consolidation.transcription import after_reward, spiking_trial
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.errors import InputError
from timingnets.models.consolidation.neurons import Inputs, Neurons
from timingnets.models.consolidation.parameters import SpikingParameters
from timingnets.models.consolidation.spiking import SpikingNet, SpikingTrial, poisson_inputs


@settings(max_examples=20)
@given(
    size=st.integers(2, 40),
    total_ns=st.sampled_from([0, 3, 6, 60]),
    dt=st.sampled_from([0.25, 0.5]),
    refractory=st.sampled_from([0, 2]),
    input_hz=st.sampled_from([20, 600]),
    input_ns=st.sampled_from([4, 40]),
    pause=st.integers(0, 1000),
)
def test_a_trial_follows_the_equations_wherever_it_is_paused(
    size, total_ns, dt, refractory, input_hz, input_ns, pause
):
    p = SpikingParameters(
        reward_times_ms=500,
        population_size=size,
        dt_ms=dt,
        refractory_ms=refractory,
        trace_ms=300,
        input_ns=input_ns,
    )
    random, steps = np.random.default_rng(size), p.steps(500)
    weights = random.uniform(0, 2 * total_ns / size, (size, size))
    inputs = poisson_inputs(p, random, size, input_hz, 150, p.release)
    inputs.releases[::3] = 0.02
    spikes, activity, change = spiking_trial(p, weights, inputs, steps)
    trial = SpikingTrial(p, weights, slice(0, size), inputs)
    trial.neurons.spikes(pause)
    found_activity, found_change = trial.plasticity(500)
    assert list(zip(*trial.neurons.spikes(steps), strict=True)) == spikes
    assert found_activity == pytest.approx(activity.mean())
    np.testing.assert_allclose(found_change, change, rtol=1e-9, atol=1e-8)


def test_a_silent_net_still_answers_a_late_input():
    p = SpikingParameters(input_ns=40)
    inputs = Inputs(np.array([0, 9000]), np.array([0, 1]), np.array([0.5, 0.5]))
    steps, neurons = Neurons(p, np.zeros((2, 2)), inputs).spikes(10_000)
    assert set(neurons[steps < 9000]) == {0} and set(neurons[steps > 9000]) == {1}


@pytest.mark.parametrize("background_hz", [0, 100])
def test_training_follows_the_rule_on_the_whole_net(background_hz):
    """Without background the model steps only the cued population; here every neuron is."""
    given = {"reward_times_ms": [250, 350], "trials": 4, "population_size": 6, "dt_ms": 0.5}
    given |= {"background_hz": background_hz, "learning_rate": 0.05, "trial_ms": 400}
    given |= {"patience_trials": 3, "change_limit": 25}
    p = SpikingParameters(**given)
    source, weights = SpikingNet(Run(p, 1000, 0)), np.zeros((12, 12))
    signals = [[], []]
    for _ in range(p.trials):
        for cue, time in enumerate(p.reward_times_ms):
            trial = source.trial(cue, "training")
            inputs = trial.neurons.inputs
            inputs = inputs._replace(neurons=inputs.neurons + trial.members.start)
            _, activity, change = spiking_trial(p, weights, inputs, p.steps(time))
            weights = after_reward(p, weights, activity, change, signals[cue])
    runs = simulate("spiking_net", "reward_timing", seed=1000, record_details=True, **given)
    assert weights[:6, :6].any() and weights[:6, 6:].any() == bool(background_hz)
    np.testing.assert_allclose(runs.weights[0], weights, atol=1e-10)


def test_input_has_the_stated_rates():
    p = SpikingParameters(background_hz=10)
    steps, neurons, releases = SpikingNet(Run(p, 1000, 0)).trial(1, "test").neurons.inputs
    from_cue = releases == p.release
    assert (np.diff(steps) >= 0).all()
    assert set(neurons[from_cue]) == set(range(100, 200)) and steps[from_cue].max() < 1000
    assert from_cue.sum() / 100 / 0.1 == pytest.approx(p.cue_hz, rel=0.05)
    assert (~from_cue).sum() / 200 / 3 == pytest.approx(10, rel=0.05)


def test_recorded_spikes_give_the_recorded_rate():
    runs = simulate("spiking_net", "reward_timing", trials=80, test_trials=1, record_details=True)
    trial = runs.sel(stage="after", cue=2, replicate=0)
    spikes = trial.spike_time.sel(neuron=slice(100, 199)).round(3)
    in_window = ((spikes >= trial.time - 10) & (spikes < trial.time + 10)).sum(["neuron", "spike"])
    assert in_window.sel(time=200) > 0 and trial.spike_time[:100].isnull().all()
    np.testing.assert_allclose(trial.activity.sel(population=2), in_window / 100 / 0.02)


def test_rates_are_cortical_at_the_longest_reward():
    runs = simulate("spiking_net", "reward_timing", reward_times_ms=2000, seed=1000)
    assert 40 < runs.activity.max() < 80


def test_the_settings_of_the_first_release_give_its_fast_net():
    """The changelog lists these. The end times are those that release 0.1 stored."""
    first = {"input_ns": 40, "capacitance_pf": 200, "refractory_ms": 2}
    first |= {"cancelling_activity": 20, "end_criterion": 10, "reward_floor": -1}
    first |= {"learning_rate": 1.5e-4, "settling_trials": 35, "settled_share": 0.005}
    runs = simulate("spiking_net", "reward_timing", patience_trials=0, change_limit=0, **first)
    np.testing.assert_allclose(runs.end_time[0], [498, 1002], atol=5)
    assert runs.activity.max() > 300


def test_the_farthest_rewards_are_swapped_only_if_the_rate_can_rise():
    given = {"reward_times_ms": [250, 2000], "reversal_trials": 300, "test_trials": 3}
    grid = {"patience_trials": [12, 0]}
    runs = simulate("spiking_net", "reward_timing", seed=1000, grid=grid, **given)
    error = abs(runs.end_time / runs.reward_time - 1).max(["cue", "replicate"])
    assert error.sel(patience_trials=12) < 0.1 and error.sel(patience_trials=0) > 0.5


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"threshold_mv": -70}, "threshold_mv: must be above rest_mv"),
        ({"trace_ms": 10}, "trace_ms: must be at least activity_ms"),
        ({"follower_size": 5, "inhibition_ns": 5000}, "dt_ms: .* inhibition_ns"),
        ({"capacitance_pf": 0.2}, "dt_ms: .* for the membrane"),
    ],
)
def test_an_impossible_neuron_is_refused_by_name(given, message):
    with pytest.raises(InputError, match=message):
        simulate("spiking_net", "reward_timing", **given)

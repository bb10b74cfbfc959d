import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models.consolidation.transcription import after_reward, spiking_trial
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.errors import InputError
from timingnets.models.consolidation.coincidence import scrambled
from timingnets.models.consolidation.inputs import InputSpikes, PoissonSource, input_spikes
from timingnets.models.consolidation.neurons import Neurons
from timingnets.models.consolidation.parameters import SpikingParameters
from timingnets.models.consolidation.spiking import SpikingNet, SpikingTrial


@settings(max_examples=20)
@given(
    size=st.integers(2, 80),
    total_ns=st.sampled_from([0, 8, 20, 150]),
    dt=st.sampled_from([0.25, 0.5]),
    refractory=st.sampled_from([0, 2]),
    input_hz=st.sampled_from([20, 600]),
    input_ns=st.sampled_from([28, 100]),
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
    sources = [
        PoissonSource(slice(size // 3, size), input_hz, 150, p.release),
        PoissonSource(slice(0, size), 50, 300, 0.02),
    ]
    inputs, net = input_spikes(p, sources, random), SpikingNet(Run(p, 0, 0))
    net.neurons[0].weights[:, :size] = weights
    net.trial(0, "earlier").plasticity(200)  # it must leave nothing behind
    spikes, activity, change = spiking_trial(p, weights, inputs, steps)
    trial = SpikingTrial(net, 0, "test", inputs)
    trial.neurons.spikes(pause)
    found_activity, found_change = trial.plasticity(500)
    assert list(zip(*trial.neurons.spikes(steps), strict=True)) == spikes
    assert found_activity == pytest.approx(activity.mean())
    np.testing.assert_allclose(found_change, change, rtol=1e-9, atol=1e-8)


def test_a_silent_net_still_answers_a_late_input():
    firsts = np.searchsorted([0, 9000], [np.arange(9002)])
    net = Neurons(SpikingParameters(input_ns=40), 2)
    net.start(InputSpikes(firsts, np.array([0, 1]), np.array([0.5])))
    steps, neurons = net.spikes(10_000)
    assert set(neurons[steps < 9000]) == {0} and set(neurons[steps > 9000]) == {1}


@pytest.mark.parametrize(
    "joined", [{}, {"background_hz": 80}, {"shared_neurons": 2, "uncued_share": 0.05}]
)
def test_training_follows_the_bare_rule_on_the_whole_net(joined):
    """Unless populations are joined the model steps only the cued one; here every neuron is."""
    given = {"reward_times_ms": [220, 350], "trials": 8, "population_size": 6, "trial_ms": 400}
    given |= {"learning_rate": 0.1, **joined}
    p = SpikingParameters(**given)
    source, weights = SpikingNet(Run(p, 1000, 0)), np.zeros((p.size, p.size))
    grown, signals = np.zeros(weights.shape, bool), []
    for _ in range(p.trials):
        for cue, time in enumerate(p.reward_times_ms):
            trial = source.trial(cue, "training")
            inputs = trial.neurons.inputs
            inputs = inputs._replace(neurons=inputs.neurons + trial.members.start)
            _, activity, change = spiking_trial(p, weights, inputs, p.steps(time))
            weights = after_reward(p, weights, activity, change, p.learning_rate)
            grown |= weights > 0
            signals.append(1 - activity.sum() / 6 / p.cancelling_activity)
    runs = simulate("spiking_net", "reward_timing", seed=1000, record_details=True, **given)
    assert grown[:6, 6:].any() == bool(joined)
    assert min(signals) < -1  # where a floor would show
    np.testing.assert_allclose(runs.training_reward_signal[0].T.values.ravel(), signals, atol=1e-9)
    np.testing.assert_allclose(runs.weights[0], weights, atol=1e-10)


def test_input_has_the_stated_rates():
    p = SpikingParameters(background_hz=10, shared_neurons=20, uncued_share=0.2)
    firsts, neurons, releases = SpikingNet(Run(p, 1000, 0)).trial(1, "test").neurons.inputs
    assert releases.tolist() == [p.release, p.release, p.background_release]
    assert (firsts[:2, p.steps(p.cue_ms)] == firsts[:2, -1]).all()
    from_cue, background = np.split(neurons, [firsts[2, 0]])
    hz = np.bincount(from_cue) / 0.1
    assert (hz[:80].mean(), hz[80:].mean()) == pytest.approx((120, 600), rel=0.1)
    assert len(background) / 180 / 3 == pytest.approx(10, rel=0.05)


@pytest.mark.parametrize(
    ("trace", "rows_differ", "columns_differ"),
    [("presynaptic", 1, 0), ("postsynaptic", 0, 1), ("shuffled", 1, 1), ("uniform", 0, 0)],
)
def test_a_control_keeps_the_sum_of_the_change(trace, rows_differ, columns_differ):
    random, others = np.random.default_rng(0), ~np.eye(9, dtype=bool)
    change = random.random((9, 9)) * others
    control = scrambled(change, trace, random)
    assert control.sum() == pytest.approx(change.sum()) and not control.diagonal().any()
    assert not np.allclose(control, change)
    spreads = [np.std(control, axis, where=others).max() > 1e-9 for axis in (0, 1)]
    assert spreads == [rows_differ, columns_differ]


def test_recorded_spikes_give_the_recorded_rate():
    runs = simulate("spiking_net", "reward_timing", trials=500, test_trials=1, record_details=True)
    trial = runs.sel(stage="after", cue=2, replicate=0)
    spikes = trial.spike_time.sel(neuron=slice(100, 199)).round(3)
    in_window = ((spikes >= trial.time - 10) & (spikes < trial.time + 10)).sum(["neuron", "spike"])
    assert in_window.sel(time=200) > 0 and trial.spike_time[:100].isnull().all()
    np.testing.assert_allclose(trial.activity.sel(population=2), in_window / 100 / 0.02)


def test_rates_are_cortical_at_the_longest_reward():
    runs = simulate("spiking_net", "reward_timing", reward_times_ms=2000, seed=1000)
    assert 40 < runs.activity.max() < 80


@pytest.mark.parametrize("without", ["cue_hz", "learning_rate"])
def test_nothing_is_timed_without_the_cue_or_without_learning(without):
    runs = simulate("spiking_net", "reward_timing", seed=1000, **{without: 0})
    assert (runs.end_time < 130).all()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"threshold_mv": -70}, "threshold_mv: must be above rest_mv"),
        ({"trace_ms": 10}, "trace_ms: must be at least activity_ms"),
        ({"follower_size": 5, "follower_ms": 1}, "dt_ms: .* follower_ms"),
        ({"shared_neurons": 101}, "shared_neurons: is more than a cue has"),
        ({"capacitance_pf": 0.2}, "dt_ms: .* for the membrane"),
    ],
)
def test_an_impossible_neuron_is_refused_by_name(given, message):
    with pytest.raises(InputError, match=message):
        simulate("spiking_net", "reward_timing", **given)

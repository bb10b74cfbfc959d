import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

from tests.models.consolidation.transcription import after_reward, rate_trial
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.consolidation.parameters import RateParameters
from timingnets.models.consolidation.rate import RateNet


def drive_of(net, cue):
    return net.drive * (np.arange(net.p.size) // net.p.population_size == cue)


@given(
    size=st.integers(1, 19),
    cues=st.integers(1, 3),
    dt=st.sampled_from([0.5, 1, 4]),
    noise=st.sampled_from([0, 0.05]),
    pause_ms=st.sampled_from([20, 100, 200]),
)
def test_a_trial_follows_the_equations_wherever_it_is_paused(size, cues, dt, noise, pause_ms):
    p = RateParameters(
        reward_times_ms=[300] * cues, population_size=size, dt_ms=dt, noise=noise, trace_ms=400
    )
    run = Run(p, 1000, 0)
    net, steps = RateNet(run), p.steps(300)
    net.weights[:] = run.random("test").uniform(0, 1.5 / p.size, net.weights.shape)
    draws = run.random("noise training").standard_normal((steps, net.states[0].size))[:, : p.size]
    states, change = rate_trial(p, net.weights, drive_of(net, cues - 1), steps, draws)
    trial = net.trial(cues - 1, "training")
    paused = trial.activity(np.array([float(pause_ms)]), population=0)
    activity, found = trial.plasticity(300)
    np.testing.assert_allclose(trial.states(steps), states, atol=1e-12)
    np.testing.assert_allclose(found, change, atol=1e-12)
    assert activity == pytest.approx(states[-1].sum() / size)
    assert paused == pytest.approx(states[p.steps(pause_ms), :size].mean())


def test_training_follows_the_rule_through_a_reversal():
    settings = {"reward_times_ms": [150, 300], "trials": 4, "reversal_trials": 3}
    settings |= {"population_size": 5, "settling_trials": 30, "learning_rate": 12}
    p = RateParameters(**settings)
    net = RateNet(Run(p, 1000, 0))
    weights = net.weights
    for trial, times in enumerate([(150, 300)] * 4 + [(300, 150)] * 3):
        rate = 12 * (0.08 + 0.92 * np.exp(-trial / 30))
        for cue, time in enumerate(times):
            states, change = rate_trial(p, weights, drive_of(net, cue), time)
            weights = after_reward(p, weights, states[-1], change, rate, floor=-1)
    runs = simulate("rate_net", "reward_timing", seed=1000, record_details=True, **settings)
    assert runs.training_reward_signal.min() == -1 and weights.any()
    np.testing.assert_allclose(runs.weights[0], weights, atol=1e-12)


def test_the_bare_rule_suffices_with_more_trials():
    bare = {"settled_share": 1, "reward_floor": -1e9, "learning_rate": 0.1, "trials": 1200}
    runs = simulate("rate_net", "reward_timing", reward_times_ms=[250, 2000], **bare)
    np.testing.assert_allclose(runs.end_time[0], [250, 2000], rtol=0.02)


@pytest.mark.parametrize("reward_ms", [500, 1000, 2000])
def test_the_learned_gain_solves_the_continuous_fixed_point(reward_ms):
    def excess(gain):
        rate = (1 - gain) / 50
        return -np.expm1(-100 * rate) / (1 - gain) * np.exp(-(reward_ms - 100) * rate) - 0.1

    runs = simulate(
        "rate_net", "reward_timing", reward_times_ms=reward_ms, cue_spread=0, record_details=True
    )
    gain = np.linalg.eigvals(runs.weights[0]).real.max()
    assert gain == pytest.approx(brentq(excess, 0, 0.999), abs=0.003)

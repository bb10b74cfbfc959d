import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models.consolidation.transcription import follower_spikes
from timingnets import simulate
from timingnets.models.consolidation import followers
from timingnets.models.consolidation.neurons import Spikes
from timingnets.models.consolidation.parameters import SpikingParameters


@settings(max_examples=8)
@given(size=st.integers(1, 20), cues=st.integers(1, 2), refractory=st.sampled_from([0, 3]))
def test_the_followers_follow_their_equations(size, cues, refractory):
    p = SpikingParameters(
        reward_times_ms=[200] * cues,
        trial_ms=400,
        population_size=10,
        follower_size=size,
        refractory_ms=refractory,
    )
    random = np.random.default_rng(size)
    spikes = Spikes(*np.nonzero(random.random((p.steps(200), p.size)) < 0.015 / cues))
    weights, start = followers.excitation(p, random), followers.potentials(p, random)
    counts = followers.spike_counts(p, spikes, weights, start)
    assert counts.any(axis=1).all()
    np.testing.assert_array_equal(counts, follower_spikes(p, spikes, weights, start))


def test_steady_firing_has_its_rate_up_to_both_ends_of_the_trial():
    p = SpikingParameters(follower_size=100)
    one_in_each_step = np.ones((3, p.steps(p.trial_ms)), np.int64)
    assert followers.rates(p, one_in_each_step) == pytest.approx(20)


def test_followers_do_not_act_on_the_net():
    given = {"trials": 80, "learning_rate": 4e-3, "test_trials": 2, "trial_ms": 1200, "seed": 1000}
    alone = simulate("spiking_net", "reward_timing", **given)
    followed = simulate("spiking_net", "reward_timing", follower_size=5, **given)
    assert "follower_activity" not in alone and followed.follower_activity.any()
    assert followed.drop_dims("follower").equals(alone)

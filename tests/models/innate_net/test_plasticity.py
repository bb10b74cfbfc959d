import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.models.innate_net import transcription
from timingnets.core.runs import Run
from timingnets.models.innate_net.parameters import TimingParameters
from timingnets.models.innate_net.plasticity import PlasticNetwork
from timingnets.models.innate_net.session import draw_network, pulse


def both_ways(trials, updates, **changes):
    """The weights at first, after training by the kernel, and after the transcription's."""
    p = TimingParameters(pulse_start_ms=3, pulse_ms=10, noise=0.3, **changes)
    network, window = draw_network(Run(p, 1000, 0)), p.update_steps(updates * p.update_every)
    inputs = pulse(p, window[-1])
    starts = np.random.default_rng(0).uniform(-1, 1, (1 + trials, p.size))
    fast = PlasticNetwork(network, p.plastic, p.regularisation)
    plain = transcription.Net(network, p.plastic, p.regularisation)
    lesson = fast.record(starts[0], inputs, window)
    innate = plain.trial(starts[0], inputs, np.zeros(len(inputs)))
    np.testing.assert_allclose(lesson.rates, innate[window, : p.plastic], atol=1e-4)
    for trial, start in enumerate(starts[1:]):
        error = fast.train(start, lesson, p.noise * network.share, np.random.default_rng(trial))
        noise = transcription.noise_of(np.random.default_rng(trial), len(inputs), p.size)
        rates = plain.trial(start, inputs, p.noise * noise, innate, window)
        expected = np.mean((rates - innate)[window, : p.plastic] ** 2)
        assert error == pytest.approx(expected, rel=1e-3, abs=1e-9)
    return network.matrix(), fast.frozen().matrix(), plain.weights


def test_the_full_net_matches_the_transcription_over_100_updates():
    first, fast, plain = both_ways(trials=1, updates=100)
    np.testing.assert_allclose(fast, plain, atol=1e-5)
    assert abs(plain - first).max() > 0.01
    np.testing.assert_allclose(fast[480:], first[480:], rtol=1e-7)
    np.testing.assert_array_equal(fast != 0, first != 0)


@settings(max_examples=15)
@given(
    size=st.sampled_from([1, 2, 31, 32, 33, 64, 70]),
    share=st.sampled_from([0.01, 0.5, 1]),
    density=st.sampled_from([0.02, 0.3, 1]),
    every=st.integers(1, 3),
    alpha=st.sampled_from([0.3, 1, 10]),
)
def test_any_shape_matches_it_with_p_kept_between_trials(size, share, density, every, alpha):
    shape = {"size": size, "plastic_units": max(1, round(share * size)), "density": density}
    _, fast, plain = both_ways(3, 30, **shape, update_every=every, regularisation=alpha)
    np.testing.assert_allclose(fast, plain, atol=1e-4)

import numpy as np
import pytest

from tests.models.innate_net import transcription
from tests.models.innate_net.samples import TINY, session_of
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.innate_net.parameters import TimingParameters
from timingnets.models.innate_net.session import draw_network, pulse
from timingnets.models.innate_net.timing import targets


def test_the_default_trial_is_the_replications():
    p = TimingParameters()
    assert (p.steps, len(p.update_steps(p.window_ms)), p.plastic) == (2550, 1075, 480)
    matrix = draw_network(Run(p, 1000, 0)).matrix()
    assert not matrix.diagonal().any()
    assert matrix[matrix != 0].std() == pytest.approx(1.5 / np.sqrt(80), rel=0.01)


def plain_rates(session, purpose, inputs, lane):
    p, random = session.p, session.run.random(f"{purpose} from trial 0")
    start = random.uniform(-1, 1, (p.size, 32))[:, lane]
    draws = random.bit_generator.random_raw(4 * session.steps * p.size).view(np.uint8)
    noise = (draws.reshape(-1, p.size, 32)[..., lane] - 127.5) / np.arange(256).std()
    return transcription.Net(session.network, 0).trial(start, inputs, p.noise * noise)


def test_the_readout_and_its_tests_follow_the_equations():
    brief = {"interval_ms": 20, "training_ms": 70, "trial_ms": 90, "perturbation_start_ms": 30}
    session = session_of(
        **TINY, **brief, pulse_start_ms=5, pulse_ms=10, noise=0.2, readout_trials=3
    )
    p = session.p
    target = targets(p, [20])
    w = session.run.random("readout").standard_normal(p.size) / np.sqrt(p.size)
    inverse = np.eye(p.size)
    for lane in range(3):
        rates = plain_rates(session, "readout", pulse(p, 90), lane)
        for step in range(16, 86, 2):
            k = inverse @ rates[step]
            d = 1 + rates[step] @ k
            w -= (w @ rates[step] - target[0, step]) * k / d
            inverse -= np.outer(k, k) / d
    readout = session.train_readout([target], p.noise)
    np.testing.assert_allclose(readout[0], w, atol=1e-4)
    perturbed = pulse(p, 90)
    perturbed[35:45, 2] = 0.5
    outputs = session.test_perturbed(readout, 0)[:, 1, 0]
    for output, inputs, lane in zip(outputs, (pulse(p, 90), perturbed), (1, 3), strict=True):
        expected = plain_rates(session, "test of input 0", inputs, lane) @ w
        np.testing.assert_allclose(output, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("protocol", "score"),
    [("timing", "r_squared"), ("motor", "final_error"), ("discrimination", "accuracy")],
)
def test_a_run_wrecked_by_rounding_is_marked(protocol, score):
    runs = simulate("innate_net", protocol, **TINY, grid={"regularisation": [1, 1e-30]})
    assert runs.diverged.values.ravel().tolist() == [0, 1]
    assert runs[score][0].notnull().all() and runs[score][1].isnull().all()

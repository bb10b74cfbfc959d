from dataclasses import replace

import numpy as np

from tests.models.innate_net.samples import session_of
from timingnets.models.innate_net import lyapunov


def test_the_exponent_of_a_nearly_balanced_linear_net_is_its_known_decay():
    session = session_of(size=8, pulse_amplitude=0, time_constant_ms=5)
    units = np.arange(8)
    # Each unit feeds only itself, and is near zero within the 2 s before the first kick.
    session.network = replace(
        session.network, targets=units, sources=units, weights=np.full(8, 0.97)
    )
    session.p = session.p.model_copy(update={"pulse_start_ms": 2000})
    found = lyapunov.exponents(lyapunov.log_distances(session))
    np.testing.assert_allclose(found, 1000 * np.log(1 - 0.03 / 5), rtol=1e-3)

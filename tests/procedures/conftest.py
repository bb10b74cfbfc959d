import numpy as np
import pytest

import timingnets
from timingnets import ModelParameters, Offers, Real, parameter
from timingnets.core import registry


class Constant(ModelParameters):
    offers = Offers(cues="compounds")
    chance: Real = parameter(0.1, "1", "Its output", ge=0)


def constant(p, state, now, random):
    """Its units are what it meets."""
    state.met[0], state.met[1], state.met[2] = now.cues[0], now.cues[1], now.food
    state.met[3], state.paused = state.paused, 0 if now.end else state.paused + (not now.cue)
    return p.chance + 0 * now.learning


@pytest.fixture(scope="module")
def constant_responder():
    state = {"met": np.zeros(4), "paused": 0}
    timingnets.model("constant", Constant, state=state)(constant)
    yield lambda procedure, **given: timingnets.simulate("constant", procedure, **given)
    registry.remove({__name__})

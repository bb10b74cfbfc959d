"""Small networks."""

from timingnets.core.runs import Run
from timingnets.models.innate_net.parameters import TimingParameters
from timingnets.models.innate_net.session import InnateSession

TINY = {"size": 40, "density": 0.3, "recurrent_trials": 2, "test_trials": 2}


def session_of(**changes):
    p = TimingParameters(**changes)
    return InnateSession(Run(p, 1000, 0), p.steps, p.window_ms)

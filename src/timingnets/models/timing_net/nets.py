"""Take nets of any `scaling` through any sessions."""

from collections.abc import Sequence
from typing import Any

from timingnets.core.runs import Run
from timingnets.models.timing_net import parameters, remedy_parameters
from timingnets.models.timing_net.adaptive_delays import DelayNets
from timingnets.models.timing_net.critical import CriticalNets
from timingnets.models.timing_net.extended import ExtendedNets
from timingnets.models.timing_net.extended_parameters import ExtendedParameters
from timingnets.models.timing_net.learned_rates import LearnedRateNets
from timingnets.models.timing_net.model import FAMILY, REPORTS, TIMING_NET
from timingnets.models.timing_net.multi_rate import MultiRateNets
from timingnets.models.timing_net.plain import PlainNets
from timingnets.models.timing_net.preset import searched_weights
from timingnets.models.timing_net.proportional_learning import ProportionalNets
from timingnets.models.timing_net.proportional_steps import in_own_steps, in_world_steps
from timingnets.models.timing_net.slow_nodes import SlowNets
from timingnets.trials.decorators import model
from timingnets.trials.engine import SideBySide, run_sessions
from timingnets.trials.recording import Recording
from timingnets.trials.session import Session

_INTERVAL_WITHOUT_FOOD = 60  # what preset aims at in a session that has none


@model("timing_net", FAMILY, about=TIMING_NET, reports=REPORTS, whole_sessions=True)
def run_nets(runs: Sequence[Run[Any]], sessions: Sequence[Session]) -> list[Recording]:
    """A recording of each run's net in its session.

    Only `preset` and `proportional_steps` are told anything of the session before they meet it.
    """
    scales = {
        index: p.native_interval / (sessions[index].usual_interval or p.native_interval)
        for index, run in enumerate(runs)
        if isinstance(p := run.parameters, remedy_parameters.ProportionalStepsParameters)
    }
    met = [in_own_steps(s, scales[i]) if i in scales else s for i, s in enumerate(sessions)]
    recordings: dict[int, Recording] = {}
    for critical in (False, True):  # one class of parameters may have either, but no kernel has
        own = [i for i, run in enumerate(runs) if _is_critical(run.parameters) == critical]
        for i in own:
            if critical and runs[i].parameters.rests_in_pauses:
                met[i] = met[i].without_pauses()
        done = run_sessions([runs[i] for i in own], [met[i] for i in own], _build)
        recordings |= zip(own, done, strict=True)
    for index, scale in scales.items():
        recordings[index] = in_world_steps(recordings[index], sessions[index], scale)
    return [recordings[index] for index in range(len(runs))]


def _is_critical(p: parameters.NetParameters) -> bool:
    return isinstance(p, parameters.ChapterParameters) and p.critical


def _build(runs: Sequence[Run[Any]], sessions: Sequence[Session]) -> SideBySide:
    chapters_net = CriticalNets if _is_critical(runs[0].parameters) else PlainNets
    match runs[0].parameters:
        case parameters.MultiRateParameters():
            return MultiRateNets(runs)
        case ExtendedParameters():
            return ExtendedNets(runs, [bool(session.responses) for session in sessions])
        case parameters.LearnedRateParameters():
            return LearnedRateNets(runs)
        case remedy_parameters.ProportionalLearningParameters():
            return ProportionalNets(runs)
        case remedy_parameters.SlowNodeParameters():
            return SlowNets(runs)
        case remedy_parameters.AdaptiveDelayParameters():
            return DelayNets(runs)
        case remedy_parameters.PresetParameters():
            intervals = (session.usual_interval or _INTERVAL_WITHOUT_FOOD for session in sessions)
            return chapters_net(runs, list(map(searched_weights, runs, intervals)))
    return chapters_net(runs)

"""The output as the probability of a response on each step (Hopson 2003, section 2.4.3.5)."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from timingnets.core.runs import Result, Run
from timingnets.measures.starts_stops import starts_stops
from timingnets.procedures.declarations import SINGLE_TRIALS
from timingnets.procedures.parameters import SingleTrialParameters
from timingnets.procedures.peak import PROBE, trial_order, trial_types
from timingnets.trials.decorators import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import UNRECORDED, Session

_BINS = 60  # in an interval
_LEAST_RESPONSES = 3  # a net makes about 0.35 T in a probe, so short intervals have few


@procedure(SINGLE_TRIALS)
def single_trials(run: Run[SingleTrialParameters]) -> Plan:
    p = run.parameters

    def read(recording: Recording) -> Result:
        steps = np.arange(1, p.probe_steps + 1)
        chance = recording.mean()[:, : p.probe_steps]
        drawn = run.random("responses").random(chance.shape) < chance
        responses = np.where(np.isnan(chance), np.nan, drawn)
        trials = xr.DataArray(responses, {"step": steps}, ("probe", "step"))
        fitted = starts_stops(trials, "step", _LEAST_RESPONSES)
        edges = np.arange(_BINS * p.probe_length + 1)
        so_far = np.insert(responses.cumsum(axis=1), 0, 0, axis=1)[:, edges * p.interval // _BINS]
        values: dict[str, ArrayLike] = {
            "responses": np.diff(so_far).astype(np.float32),
            "start": fitted["start"].values,
            "stop": fitted["stop"].values,
        }
        probes = np.arange(1, p.kept_probes + 1)
        return Result(values, {"probe": probes, "relative_time": edges[1:] / _BINS})

    return Plan([_session(run)], read)


def _session(run: Run[SingleTrialParameters]) -> Session:
    p, order = run.parameters, trial_order(run, run.parameters.trials)
    kept = np.flatnonzero(order == PROBE)[-p.kept_probes :]
    rows = np.full(p.trials, UNRECORDED)
    rows[kept] = np.arange(len(kept))
    return Session(trial_types(p), order, rows, p.kept_probes)

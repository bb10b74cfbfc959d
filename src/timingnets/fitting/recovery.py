"""Can the fit find parameters that are known?

Each case draws values from the searched ranges, and makes a simulated animal for each real one:
a new run, in that animal's trials, responding at random at that animal's peak rate. The responses
are measured and fitted as the real ones are.
"""

from collections.abc import Sequence

import numpy as np

from timingnets.behaviour.summary import curves_and_trials
from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.fitting.declarations import RECOVERY
from timingnets.fitting.observations import Observations
from timingnets.fitting.parameters import RecoveryParameters
from timingnets.fitting.replay import Replay
from timingnets.fitting.search import Search
from timingnets.trials.declarations import Pair


@protocol(RECOVERY)
def run(runs: Sequence[Run[Pair[RecoveryParameters]]]) -> list[Result]:
    return [_recover(one) for one in runs]


def _recover(run: Run[Pair[RecoveryParameters]]) -> Result:
    replay = Replay(run)
    search = Search(replay)
    labels = dict(replay.summary["rate"].indexes)
    truths, estimates = [], []
    for case, point in enumerate(search.spread(run.parameters.task.cases, "truths")):
        truth = search.values(point)
        summary = curves_and_trials(replay.simulated_animals(truth, f"case {case}")).reindex(labels)
        observed = Observations.of(summary).where_known(replay.observed)
        found = np.full(len(point), np.nan)
        if np.isfinite(observed.curves).any():  # or else the simulated animals never respond
            found = search.best(observed, replay.subjects)
        truths.append(list(truth.values()))
        estimates.append(list(search.values(found).values()))
    return Result(
        {
            "truth": np.transpose(truths),
            "estimate": np.transpose(estimates),
            "search_low": search.low,
            "search_high": search.high,
        },
        {"searched": np.array(search.names), "case": np.arange(1, len(truths) + 1)},
    )

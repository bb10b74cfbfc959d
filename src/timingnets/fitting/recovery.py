"""Can the fit find parameters that are known?

Each case draws values from the searched ranges, and makes a simulated animal for each real one:
a new run, in that animal's trials, responding at random at that animal's peak rate. The responses
are measured and fitted as the real ones are.
"""

from collections.abc import Sequence

import numpy as np

from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.fitting.declarations import RECOVERY
from timingnets.fitting.parameters import RecoveryParameters
from timingnets.fitting.search import Search, spread
from timingnets.fitting.tasks import replay_of
from timingnets.trials.declarations import Pair


@protocol(RECOVERY)
def run(runs: Sequence[Run[Pair[RecoveryParameters]]]) -> list[Result]:
    return [_recover(one) for one in runs]


def _recover(run: Run[Pair[RecoveryParameters]]) -> Result:
    replay = replay_of(run)
    search = Search(replay)
    space, truths, estimates = search.space, [], []
    points = spread(run.parameters.task.cases, len(space), replay.run.random("truths"))
    for case, point in enumerate(points):
        candidate = space.candidate(point)
        (observed,) = replay.simulated_animals(candidate, replay.subjects, 1, f"case {case}")
        found = np.full(len(point), np.nan)
        if np.isfinite(observed.curves).any():  # or else the simulated animals never respond
            found = search.best(observed, replay.subjects)
        truths.append(space.values(point))
        estimates.append(space.values(found))
    return Result(
        {
            "truth": np.transpose(truths),
            "estimate": np.transpose(estimates),
            "search_low": space.low,
            "search_high": space.high,
        },
        {"searched": np.array(space.names), "case": np.arange(1, len(truths) + 1)},
    )

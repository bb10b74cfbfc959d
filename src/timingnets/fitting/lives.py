"""Many runs of one model, each living through its session. Replays and fits both come here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from timingnets.core.runs import Run
from timingnets.numerics.arrays import Floats
from timingnets.trials.declarations import ModelParameters
from timingnets.trials.recording import Recording
from timingnets.trials.session import Session
from timingnets.trials.trial_models import run_model

Life = tuple[Run[ModelParameters], Session]
_RUNS_AT_ONCE, _NUMBERS_AT_ONCE = 1024, 10_000_000


def lived(model: str, lives: Sequence[Life]) -> Iterator[Recording]:
    """A recording of each. They are made in batches that fill the lanes, and not the memory."""
    size = max(session.row_count * session.longest for _, session in lives)
    count = int(np.clip(_NUMBERS_AT_ONCE // max(size, 1), 1, _RUNS_AT_ONCE))
    for first in range(0, len(lives), count):
        runs, sessions = zip(*lives[first : first + count], strict=True)
        yield from run_model(model, runs, sessions)


def mean_outputs(
    model: str,
    candidates: Iterable[ModelParameters],
    sessions: Mapping[str, Session],
    replicates: int,
    seed: int,
) -> Iterator[Floats]:
    """For each candidate, and within it each subject, the mean output over (row, step).

    It is NaN past a row's longest trial, and throughout if a run diverged. A subject's random
    numbers depend on its name, and not on the candidate or on the other subjects.
    """
    seeds = {name: int(Run(None, seed, 0).random(name).integers(2**63)) for name in sessions}
    lives = [
        (Run(parameters, seeds[name], replicate), session)
        for parameters in candidates
        for name, session in sessions.items()
        for replicate in range(replicates)
    ]
    recordings = lived(model, lives)
    for _, session in lives[::replicates]:
        total = np.zeros(session.counts.shape)
        for recording in islice(recordings, replicates):
            total += np.nan if recording.diverged else recording.sums
        yield total / np.where(session.counts > 0, session.counts * replicates, np.nan)

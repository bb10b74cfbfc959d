"""A model in animals' trials: its curves and measures, and the animals that it would make."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from timingnets.behaviour.animals import load
from timingnets.behaviour.source import COLUMNS
from timingnets.core.runs import Run
from timingnets.errors import InputError
from timingnets.fitting.lives import lived
from timingnets.fitting.observations import Observations, Parts
from timingnets.fitting.parameters import SearchParameters
from timingnets.fitting.responses import Responses, poisson_responses, single_trial_measures
from timingnets.fitting.sittings import Sitting, sittings_of
from timingnets.measures.bins import known_mean, steps_in_bins
from timingnets.numerics.arrays import Floats
from timingnets.trials.declarations import ModelParameters, Pair
from timingnets.trials.session import Session

Values = Mapping[str, float]
SEARCH, TEST = "search", "test"  # purposes
_RUNS_AT_ONCE = 512  # whose responses are held, to be measured together


class Replay:
    def __init__(self, run: Run[Pair[SearchParameters]]) -> None:
        self.timer, self.fixed = run.parameters.name, run.parameters.model
        self.run, p = Run(run.parameters.task, run.seed, run.replicate), run.parameters.task
        everyone = load(p.dataset)
        if (animals := everyone.only(p.group, p.condition)) is None:
            raise InputError(f"condition: the group {p.group} has no trial of {p.condition}")
        self.animals, self.summary = animals, animals.summary
        self.rates = self.summary["rate"].values
        self.observed = Observations.of(self.summary)
        self.sittings = sittings_of(self.run, self.summary, everyone.sequence)
        self.subjects = sorted({sitting.place[0] for sitting in self.sittings})
        if not self.subjects:
            raise InputError(f"{p.dataset.name}: no subject responds in the trials to be fitted")
        self.diverged = False  # whether any run has, outside the search

    @cached_property
    def parts(self) -> Parts | None:
        if (parts := self.animals.parts()) is None:
            return None
        return Parts(self.observed, parts["part_rate"].values, parts["part_timing"].values)

    def observe(
        self,
        candidates: Sequence[Values],
        subjects: Sequence[int],
        nets: int,
        purpose: str,
        single_trials: bool = False,
    ) -> list[Observations]:
        """Each candidate's means over `nets` runs for each animal, with NaN for other subjects.

        A run's curve is divided by its maximum, as an animal's is; one that is silent or is
        not finite counts as 0. All candidates get the same random numbers, which `purpose` names.
        """
        curves = np.full((len(candidates), *self.observed.curves.shape), np.nan)
        measures = np.full((len(candidates), *self.observed.measures.shape), np.nan)
        sittings = [s for s in self.sittings if s.place[0] in subjects]
        cells = [(index, sitting) for index in range(len(candidates)) for sitting in sittings]
        step = max(1, _RUNS_AT_ONCE // nets)
        for batch in (cells[first : first + step] for first in range(0, len(cells), step)):
            tried = [(candidates[index], sitting) for index, sitting in batch]
            responses: list[Responses] = []
            found = self._simulated(tried, nets, purpose, single_trials)
            for (index, sitting), (shapes, own) in zip(batch, found, strict=True):
                curves[index, *sitting.place] = shapes.mean(axis=0)
                responses += own
            if single_trials:
                means = known_mean(
                    single_trial_measures(responses).reshape(len(batch), nets, -1), 1
                )
                for (index, sitting), mean in zip(batch, means, strict=True):
                    measures[index, *sitting.place] = mean
        return [self.observed.with_arrays(*pair) for pair in zip(curves, measures, strict=True)]

    def simulated_animals(self, values: Values, purpose: str) -> pd.DataFrame:
        """The measured trials of one run for each animal, in the readers' form."""
        tables = []
        tried = [(values, sitting) for sitting in self.sittings]
        for _, (run,) in self._simulated(tried, 1, purpose, single_trials=True):
            sitting, rows = run.sitting, np.maximum(run.counts, 1)
            times = np.insert(run.times, run.counts.cumsum()[run.counts == 0], np.nan)
            subject, trial = self.summary["subject"].values[sitting.place[0]], np.arange(len(rows))
            kind = "probe" if sitting.probed else "food"
            cells = subject, sitting.place[1], trial.repeat(rows), kind, sitting.interval_s
            columns = zip(COLUMNS, (*cells, run.durations.repeat(rows), times), strict=True)
            tables.append(pd.DataFrame(dict(columns)))
        table = pd.concat(tables, ignore_index=True)
        return table.astype({"subject": "category", "trial_type": "category"})

    def _simulated(
        self, tried: Sequence[tuple[Values, Sitting]], nets: int, purpose: str, single_trials: bool
    ) -> Iterator[tuple[Floats, list[Responses]]]:
        """For each of `tried`, its runs' curves and, if wanted, their responses.

        Responses are a Poisson process at a rate in proportion to the output, such that the mean
        curve peaks as high as the animal's.
        """
        runs = [self.runs(values, sitting, nets, purpose) for values, sitting in tried]
        sessions = [_session(sitting, single_trials) for _, sitting in tried]
        found = lived(
            self.timer, [(r, s) for own, s in zip(runs, sessions, strict=True) for r in own]
        )
        for own, (_, sitting) in zip(runs, tried, strict=True):
            recordings, rate = list(islice(found, nets)), self.rates[sitting.place]
            if purpose != SEARCH and any(recording.diverged for recording in recordings):
                self.diverged = True
            width = int(sitting.lengths.max())
            outputs = np.array([recording.sums[:, :width] for recording in recordings])
            outputs[~np.isfinite(outputs).all(axis=(1, 2))] = 0
            means = outputs.sum(axis=1) / sitting.session.counts[0, :width]
            binned = np.nan_to_num(steps_in_bins(means, sitting.interval, len(rate)))
            binned[:, np.isnan(rate)] = np.nan
            highest = np.maximum(np.nanmax(binned, axis=1), 1e-9)
            scales = np.nanmax(rate) / 60 * sitting.interval_s / sitting.interval / highest
            responses = [
                poisson_responses(sitting, output.clip(0) * scale, run.random("responses"))
                for run, output, scale in zip(own, outputs, scales, strict=True)
                if single_trials
            ]
            yield binned / highest[:, None], responses

    def runs(
        self, values: Values, sitting: Sitting, nets: int, purpose: str
    ) -> list[Run[ModelParameters]]:
        parameters = self.fixed.model_copy(update=values)
        seed = int(self.run.random(f"weights of {purpose}").integers(2**63))
        first = (sitting.place[0] * self.rates.shape[1] + sitting.place[1]) * nets
        return [Run(parameters, seed, first + net) for net in range(nets)]


def _session(sitting: Sitting, single_trials: bool) -> Session:
    return sitting.trial_by_trial if single_trials else sitting.session

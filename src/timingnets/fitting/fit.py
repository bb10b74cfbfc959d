"""Fit a trial model to animals, and test the fit on data that it has not seen.

`losses` gives what is minimised. Errors are measured on other runs than the search used.

>>> import timingnets
>>> fit = timingnets.simulate("animal_fit", "fit", dataset="peak_rats", timer="set",
...                           candidates=4, folds=2, seconds_per_step=5)
>>> fit.held_out_error.dims
('replicate', 'subject')
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.fitting.declarations import FIT
from timingnets.fitting.intervals import with_limits
from timingnets.fitting.losses import errors, scaled_to
from timingnets.fitting.observations import Observations
from timingnets.fitting.parameters import FitParameters
from timingnets.fitting.replay import SEARCH, TEST, Replay
from timingnets.fitting.search import Search
from timingnets.measures.bins import known_mean
from timingnets.measures.comparison import (
    MEASURES,
    SINGLE_TRIAL_MEASURES,
    measure_table,
    peak_measures,
)
from timingnets.measures.uncertainty import FEWEST_RUNS
from timingnets.numerics.arrays import Floats
from timingnets.trials.declarations import Pair

_OF_THE_MODEL = ("response", "timing", "fit_error", "held_out_error", "held_out_timing_error")


@protocol(FIT)
def run(runs: Sequence[Run[Pair[FitParameters]]]) -> list[Result]:
    return [_Fit(one).result() for one in runs]


class _Fit:
    def __init__(self, run: Run[Pair[FitParameters]]) -> None:
        self.p, self.replay = run.parameters.task, Replay(run)
        self.search, self.observed = Search(self.replay), self.replay.observed
        self.subjects, count = self.replay.subjects, len(self.observed.curves)
        self.response = self.observed.with_arrays(
            np.full_like(self.observed.curves, np.nan), np.full_like(self.observed.measures, np.nan)
        )
        # Each is of the curves, then of the single-trial measures.
        self.fitted, self.held_out, self.ceiling = np.full((3, 2, count), np.nan)
        self.variables: dict[str, Any] = {}

    def result(self) -> Result:
        search, summary = self.search, self.replay.summary
        best, elsewhere = search.best(self.observed, self.subjects), []
        if self.p.fit_to == "each_subject" and search.names:
            self._fit_each_subject()
        else:
            self._keep(best, self.subjects)
            elsewhere = self._hold_out_subjects()
        variables: dict[str, Any] = self.variables | {
            "diverged": self.replay.diverged,
            "response": self.response.curves,
            "observed": self.observed.curves,
            "timing": self._timing(),
            "observed_timing": measure_table(summary).values,
            "fit_error": self.fitted[0],
            "held_out_error": self.held_out[0],
            "held_out_timing_error": self.held_out[1],
            "others_error": self.ceiling[0],
            "others_timing_error": self.ceiling[1],
        }
        if self.replay.diverged:  # a curve of zeros, and its errors, would pass for a poor fit
            variables |= {name: np.full_like(variables[name], np.nan) for name in _OF_THE_MODEL}
        coords: dict[str, ArrayLike] = {
            "subject": summary["subject"].values.astype(str),
            "interval_s": summary["interval_s"].values,
            "relative_time": summary["relative_time"].values,
            "measure": np.array(list(MEASURES)),
        }
        if search.names:
            coords["searched"] = np.array(search.names)
            variables |= with_limits(search, best, self.subjects).variables(search, elsewhere)
            variables |= {"search_low": search.low, "search_high": search.high}
            variables["resampled_subjects"] = len(self.subjects) >= FEWEST_RUNS
        return Result(variables, coords)

    def _test(self, point: Floats, subjects: Sequence[int]) -> Observations:
        values = [self.search.values(point)]
        return self.replay.observe(values, subjects, self.p.test_nets, TEST, single_trials=True)[0]

    def _keep(self, point: Floats, subjects: list[int]) -> None:
        model = self._test(point, subjects)
        self.response.curves[subjects] = model.curves[subjects]
        self.response.measures[subjects] = model.measures[subjects]
        found = errors(scaled_to(model, self.observed, subjects), self.observed)
        self.fitted[:, subjects] = found[:, subjects]

    def _hold_out_subjects(self) -> list[Floats]:
        """Returns the point that was fitted without each fold."""
        search, observed, points = self.search, self.observed, []
        estimates = np.full((len(observed.curves), len(search.names)), np.nan)
        folds = min(self.p.folds, len(self.subjects))
        for fold in range(folds if folds > 1 else 0):
            held_out = self.subjects[fold::folds]
            others = [subject for subject in self.subjects if subject not in held_out]
            model = self.response
            if search.names:
                points.append(search.best(observed, others))
                values = search.values(points[-1])
                model = self._test(points[-1], held_out)
                fitted = self.replay.observe([values], others, self.p.nets, SEARCH)[0]
                model.curves[others] = fitted.curves[others]
                estimates[held_out] = list(values.values())
            found = self._errors(scaled_to(model, observed, others), observed, others)
            self.held_out[:, held_out], self.ceiling[:, held_out] = found[..., held_out]
        if search.names:
            self.variables["held_out_estimate"] = estimates
        return points

    def _fit_each_subject(self) -> None:
        """Half of a subject's trials are held out, and then the other half."""
        search, parts = self.search, self.replay.parts
        for subject in self.subjects:
            point, elsewhere, found = search.best(self.observed, [subject]), [], []
            self._keep(point, [subject])
            if self.p.folds > 1 and parts and parts.are_full([subject]):
                others = [other for other in self.subjects if other != subject]
                halves = [parts.mean_of(range(first, len(parts.rates), 2)) for first in (0, 1)]
                for seen, unseen in halves, halves[::-1]:
                    elsewhere.append(search.best(seen, [subject]))
                    model = scaled_to(self._test(elsewhere[-1], [subject]), seen, [subject])
                    found.append(self._errors(model, unseen, others)[..., subject])
                self.held_out[:, subject], self.ceiling[:, subject] = known_mean(np.array(found), 0)
            own = with_limits(search, point, [subject]).variables(search, elsewhere)
            for name, values in own.items():
                blank = np.full((len(self.observed.curves), len(values)), np.nan)
                np.asarray(self.variables.setdefault(f"subject_{name}", blank))[subject] = values

    def _errors(self, model: Observations, unseen: Observations, others: list[int]) -> Floats:
        """Of the model, then of the others' mean. Both are judged only where those have data."""
        rest = self.observed.only(others)
        ceiling = rest.with_arrays(rest.mean_curve[None], known_mean(rest.measures, 0)[None])
        shared = unseen.where_known(ceiling)
        return np.array([errors(model, shared if others else unseen), errors(ceiling, shared)])

    def _timing(self) -> Floats:
        rate = self.replay.summary["rate"]
        dims = ("subject", "interval_s")
        measures = np.moveaxis(self.response.measures, -1, 0)
        single = {
            name: (dims, own) for name, own in zip(SINGLE_TRIAL_MEASURES, measures, strict=True)
        }
        peaks = peak_measures(rate.copy(data=self.response.curves))
        return measure_table(xr.Dataset({**peaks, **single})).values

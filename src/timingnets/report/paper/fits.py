"""What a paper says of a fit: how it was made, its values, their differences and its errors."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from timingnets.behaviour.form import part_name
from timingnets.core.wording import in_words
from timingnets.measures.runs import grid_axes, points_of
from timingnets.measures.uncertainty import bootstrap
from timingnets.plan.methods import FITTED
from timingnets.report.lab_results import LabResults, Result
from timingnets.report.paper.subjects import texts_of

_ERRORS = {
    "fit_error": "error on the fitted data",
    "held_out_error": "error on held-out subjects",
    "others_error": "error of the other subjects' mean",
}
_LOSSES = {
    "mean_curve": "the error in the curves",
    "single_trials": "the error in the single-trial measures",
    "both": "the errors in the curves and in the single-trial measures",
}


def describe_fit(lab: LabResults, name: str, runs: xr.Dataset, methods: Mapping[str, Any]) -> None:
    lab.say(*_sentences(runs, methods))
    axes = grid_axes(runs)
    for point in points_of(runs, axes):
        where = part_name(*(str(point[axis].item()) for axis in axes))
        first = point.isel(replicate=0)
        for variable in map(str, point):
            if f"{variable}_low" in point and f"{variable}_high" in point:
                _add_estimates(lab, name, where, first, variable)
        for variable, words in _ERRORS.items():
            if variable in point and point[variable].count():
                each = point[variable].mean("replicate")
                mean = bootstrap(each, dim="subject")
                texts = texts_of(float(mean.value), float(mean.low), float(mean.high))
                cells = (name, where, words.capitalize())
                texts["n"] = str(int(each.count()))
                lab.add("estimates", Result(("fits", name, where, variable), cells, texts))


def _add_estimates(lab: LabResults, name: str, where: str, fit: xr.Dataset, variable: str) -> None:
    """Those of all subjects, of each, of each group or condition, or of their differences."""
    ends = fit[[variable, f"{variable}_low", f"{variable}_high"]].reset_coords(drop=True)
    others = [dim for dim in ends[variable].dims if dim != "searched"]
    for own in points_of(ends, ["searched", *map(str, others)]):
        if not np.isnan(own[variable]):
            parameter, labels = (
                own["searched"].item(),
                [str(own[dim].item()).replace(" - ", " less ") for dim in others],
            )
            key = ("fits", name, where, parameter, *labels)
            texts = texts_of(*(float(own[end]) for end in ends))
            cells = (name, where, part_name(parameter, *labels))
            lab.add("estimates", Result(key, cells, texts))


def _sentences(runs: xr.Dataset, methods: Mapping[str, Any]) -> list[str]:
    values = {p["name"]: p["value"] for p in methods["parameters"]}
    models = in_words([name for name in methods["models"] if name != "animal_fit"] or ["the model"])
    lived = (
        f"Each subject's own trials were replayed to {models}, in steps of "
        f"{values['seconds_per_step']} s, after {values['training_trials']} trials of training."
    )
    fitted = list(dict.fromkeys(p["name"] for p in methods["parameters"] if p["origin"] == FITTED))
    if not fitted:
        return [lived, "No parameter was fitted."]
    whom = (
        "each subject alone" if values.get("fit_to") == "each_subject" else "all subjects together"
    )
    way = (
        "differential evolution"
        if values.get("optimiser") == "differential_evolution"
        else (f"descent from the best of {values['candidates']} candidates")
    )
    loss = _LOSSES.get(values["loss"], f"the loss {values['loss']}")
    sentences = [lived, f"We fitted {in_words(fitted)} to {whom}, minimising {loss} by {way}."]
    if (varied := values.get("vary_by", "{}")) != "{}":
        each = varied.strip("{}]").replace(": [", " for ").split("], ")
        sentences.append(
            f"Values were free to differ by {in_words(each)}, and the rest were shared."
        )
    of_subjects = "resampled_subjects" in runs and bool(runs["resampled_subjects"].all())
    how = "a jackknife over subjects" if of_subjects else "resampled and simulated trials"
    sentences.append(f"The fitted values have 95% intervals from {how}.")
    if "held_out_error" in runs and runs["held_out_error"].count():
        sentences.append("Its errors were also measured on data that the fit had not seen.")
    return sentences

"""What a paper says of a fit: how it was made, its values, their differences and its errors."""

from collections.abc import Callable, Mapping
from typing import Any

import xarray as xr

from timingnets.behaviour.form import part_name
from timingnets.core.wording import in_words
from timingnets.measures.runs import grid_axes
from timingnets.measures.uncertainty import bootstrap
from timingnets.plan.methods import FITTED
from timingnets.report.lab_results import LabResult, LabResults
from timingnets.report.paper.subjects import texts_of

_ERRORS = {
    "fit_error": "Error on the fitted data",
    "held_out_error": "Error on held-out subjects",
    "others_error": "Error of the other subjects' mean",
}
_LOSSES = {
    "mean_curve": "the error in the curves",
    "single_trials": "the error in the single-trial measures",
    "both": "the errors in the curves and in the single-trial measures",
}


def describe_fit(lab: LabResults, name: str, runs: xr.Dataset, methods: Mapping[str, Any]) -> None:
    lab.say(*_sentences(name, runs, methods))
    axes, found = grid_axes(runs), list[LabResult]()
    runs = runs.reset_coords(drop=True)

    def add(ends: xr.Dataset, quantity: Callable[[dict[str, str]], tuple[str, ...]]) -> None:
        """`ends` has a value with its limits. `quantity` gives a row's words, then its name."""
        dims = [str(dim) for dim in next(iter(ends.values())).dims]
        table = ends.expand_dims("_row").to_dataframe(["_row", *dims]).reset_index()
        for row in table.dropna(subset=list(ends)[:1]).to_dict("records"):
            labels = {dim: str(row[dim]).replace(" - ", " less ") for dim in dims}
            where = part_name(*(labels.pop(axis) for axis in axes))
            words, *key = quantity(labels)
            texts = texts_of(*(row[end] for end in ends))
            found.append(LabResult(("fits", name, where, *key), (name, where, words), texts))

    def of_parameter(labels: dict[str, str]) -> tuple[str, ...]:
        key = labels.pop("searched"), *labels.values()
        return part_name(*key), *key

    # Those of all subjects, of each, of each group or condition, and of their differences.
    for variable in (str(own) for own in runs if f"{own}_low" in runs and f"{own}_high" in runs):
        add(runs[[variable, f"{variable}_low", f"{variable}_high"]].isel(replicate=0), of_parameter)
    for variable in filter(runs.__contains__, _ERRORS):
        mean = bootstrap(runs[variable].mean("replicate"), dim="subject").as_dataset()
        add(mean, lambda _, variable=variable: (_ERRORS[variable], variable))  # type: ignore[misc]
    for result in sorted(found, key=lambda result: result.cells[1]):
        lab.add("estimates", result)


def _sentences(name: str, runs: xr.Dataset, methods: Mapping[str, Any]) -> list[str]:
    values = {p["name"]: p["value"] for p in methods["parameters"]}
    models = in_words([name for name in methods["models"] if name != "animal_fit"] or ["the model"])
    lived = (
        f"In “{name}”, each subject's own trials were replayed to {models}, in steps of "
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
        sentences.append("Errors were also measured on data that the fit had not seen.")
    return sentences

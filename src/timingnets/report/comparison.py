"""The data of the page of models side by side: each model's name, and its scores."""

import json
from typing import Any

from timingnets.report.claims import Row


def with_scores(comparison: Row, battery: list[Row], scores: list[Row]) -> Row | None:
    """None if there are not two models to compare.

    A model's `scores` and `battery` are those under its name. One that has nothing else is added.
    """
    models = [_named(model) for model in comparison["models"]]
    labels = [model["label"] for model in models]
    known = {*labels, *(model["name"] for model in models)}
    for name in dict.fromkeys(row["name"] for row in (*scores, *battery)):
        if name not in known:
            models.append({"name": name, "label": name, "summary": "", "entry": None})
    if len(models) < 2:
        return None
    for model in models:
        for part, rows in ("scores", scores), ("battery", battery):
            exact = [row for row in rows if row["name"] == model["name"]]
            model[part] = exact or [row for row in rows if row["name"] == model["label"]]
    rows = [row | {"settings": _words(row["values"])} for row in comparison["rows"]]
    cells = [cell | {"defaults": _words(cell.get("defaults", {}))} for cell in comparison["cells"]]
    return {"models": models, "rows": rows, "cells": cells, "thinned": comparison["thinned"]}


def _named(model: Row) -> Row:
    name = ", ".join(filter(None, (model["label"], _words(model["values"]))))
    entry = {"model": model["model"], "set": model["selected"] | model["values"]}
    return {"name": name, "label": model["label"], "summary": model["summary"], "entry": entry}


def _words(values: Row) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {_text(value)}" for name, value in values.items())


def _text(value: Any) -> str:
    if isinstance(value, dict):  # such as a schedule, which is too long to read here
        return "of its own"
    if isinstance(value, float):
        return f"{value:g}"
    return value if isinstance(value, str) else json.dumps(value)

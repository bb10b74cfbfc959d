"""What a paper needs to know of the lab data that a config's figures, claims and fits read."""

from typing import Any

from timingnets.config.composite import Composite
from timingnets.config.loading import Config

FIT = "fit"


def fits_among(config: Config, experiments: list[str]) -> list[str]:
    return [name for name in experiments if config.experiments[name].protocol_name == FIT]


def lab_data_of(config: Config, experiments: list[str]) -> dict[str, Any]:
    """Each dataset's keys, and what each figure, or each of its panels, asks of datasets."""
    datasets = {name: own.model_dump(mode="json") for name, own in config.datasets.items()}
    for name in experiments:
        given = (point.get("dataset") for point in config.experiments[name].points)
        datasets = {own["name"]: own for own in given if isinstance(own, dict)} | datasets
    keys = {"kind", "dataset", "measures", "by", "within"}
    figures = {
        name: [
            part.model_dump(include=keys)
            for part in (figure.parts().values() if isinstance(figure, Composite) else [figure])
            if part.dataset
        ]
        for name, figure in config.figures.items()
    }
    return {"datasets": datasets, "figures": figures}

"""`timingnets check`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from timingnets.behaviour.source import DataSource
from timingnets.cli.project import ALONE, OVER, readings_of
from timingnets.config.loading import Config
from timingnets.core.wording import counted
from timingnets.errors import InputError
from timingnets.plan.products import Plan


def main(arguments: Namespace) -> None:
    readings = readings_of(arguments.files, arguments.configfile)
    configs = {way: plan.config for way, plan in readings.items() if isinstance(plan, Plan)}
    config = next(iter(configs.values()))
    for note in config.notes:
        print(f"Note: {note}.")
    _read_datasets(config)
    _try_figures(config)
    if ALONE in configs:
        print(f"OK. {ALONE}: {_size(config)}.")
        _say_what_an_overlay_would_do(readings[OVER], config)
        return
    print(f"OK. {next(iter(configs))}: {_size(config)}.")
    if ALONE in readings:
        print(f"Run it with --configfile, since it cannot run alone: {readings[ALONE]}")


def _size(config: Config) -> str:
    runs = sum(experiment.runs for experiment in config.experiments.values())
    experiments = f"{counted(len(config.experiments), 'experiment')} ({counted(runs, 'run')})"
    return f"{experiments}, {counted(len(config.figures), 'figure')}"


def _say_what_an_overlay_would_do(plan: Plan | InputError, alone: Config) -> None:
    if isinstance(plan, InputError):
        print(f"It cannot be given to --configfile: {plan}")
        return
    print(f"{OVER}, by --configfile: {_size(plan.config)}.")
    for note in plan.config.notes:
        if note not in alone.notes:
            print(f"  Then {note}.")


def _read_datasets(config: Config) -> None:
    """Those that experiments give by path too. The package's own summaries need no check."""
    given = [dataset.model_dump(mode="json") for dataset in config.datasets.values()]
    points = (point for experiment in config.experiments.values() for point in experiment.points)
    given += [point["dataset"] for point in points if isinstance(point.get("dataset"), dict)]
    for entry in {str(entry): entry for entry in given}.values():
        source = DataSource.model_validate(entry)
        if not _is_packaged(source, config):
            from timingnets.behaviour.animals import load  # slow to import
            from timingnets.behaviour.describing import describe

            print(describe(source, load(source)))


def _try_figures(config: Config) -> None:
    """A figure of a lab's data alone needs no simulation, so its faults can be found now."""
    for name, figure in config.figures.items():
        datasets = {key: config.datasets[key] for key in figure.dataset}
        if (
            datasets
            and not figure.experiment
            and not all(_is_packaged(one, config) for one in datasets.values())
        ):
            from timingnets.figures.page import page_of  # slow to import

            try:
                page_of(
                    figure, {}, {key: one.model_dump(mode="json") for key, one in datasets.items()}
                )
            except InputError as error:
                raise config.merged.error(("figures", name), str(error)) from None


def _is_packaged(source: Any, config: Config) -> bool:
    inside = Path(source.file[0].location).is_relative_to(config.root.absolute() / "config")
    return inside and bool(source.is_summary)

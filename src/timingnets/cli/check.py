"""`timingnets check`."""

from argparse import Namespace
from pathlib import Path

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
        packaged = Path(source.file[0].location).is_relative_to(config.root.absolute() / "config")
        if not (packaged and source.is_summary):
            from timingnets.behaviour.animals import load  # slow to import
            from timingnets.behaviour.describing import describe

            print(describe(source, load(source)))

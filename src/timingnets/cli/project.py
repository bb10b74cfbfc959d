"""Which workflow a command means."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from timingnets.config.loading import load_config
from timingnets.config.reading import read_layer
from timingnets.core import sources
from timingnets.errors import InputError
from timingnets.plan.fitted_values import planned
from timingnets.plan.products import WorkPlan

WORKFLOW_FILES = ("Snakefile", "config", "workflow")
ALONE, OVER = "Alone", "With the defaults"


def root_for(folder: Path) -> Path:
    """The folder's own copy of the workflow, as `init` makes it, or else the packaged one."""
    copied = ("Snakefile", "config/config.yaml", "workflow/rules/targets.smk")
    is_copy = all((folder / name).is_file() for name in copied)
    return folder if is_copy else sources.workflow_root()


def switch_to_own_source(folder: Path, argv: Sequence[str]) -> None:
    """In a clone, start again on its `src`, which the Snakefile prefers to the installed copy."""
    package = (root_for(folder) / "src" / "timingnets").resolve()
    if package != sources.PACKAGE and (package / "__init__.py").is_file():
        sources.prefer_in_new_processes(package)
        os.execv(sys.executable, [sys.executable, "-P", "-m", "timingnets.cli", *argv])


def alone_file() -> Path:
    """The overlay that goes under a user's study, so that it runs without the built-in ones."""
    return sources.workflow_root() / "config" / "alone.yaml"


def readings_of(
    files: Sequence[Path], overlays: Sequence[Path]
) -> dict[str, WorkPlan | InputError]:
    """`files` as `run FILE` takes them (ALONE), and as `run --configfile FILE` does (OVER).

    A file does not say which it is meant for, so this raises only if neither reading works.
    """
    readings: dict[str, WorkPlan | InputError] = {}
    ways: dict[str, list[Path]] = {ALONE: [alone_file()], OVER: []} if files else {OVER: []}
    layers = [read_layer(file, may_be_empty=False) for file in (*files, *overlays)]
    if any("studies" in layer.data for layer in layers):
        ways = {"In all": []}  # it chooses its own studies, so both readings are one
    for way, under in ways.items():
        try:
            readings[way] = plan_for([*under, *files, *overlays])
        except InputError as error:
            readings[way] = error
    if isinstance(alone := readings.get(ALONE), WorkPlan) and not (alone.stores or alone.figures):
        del readings[ALONE]  # it has nothing of its own to run
    if not any(isinstance(reading, WorkPlan) for reading in readings.values()):
        errors = {str(error): way for way, error in readings.items()}
        both = "neither reading works." + "".join(f"\n  {w}: {e}" for e, w in errors.items())
        raise InputError(both if len(errors) > 1 else next(iter(errors)))
    return readings


def plan_for(
    overlays: Iterable[Path],
    settings: dict[str, Any] | None = None,
    folder: Path = Path(),
    targets: Iterable[str] = (),
) -> WorkPlan:
    return planned(load_config(root_for(folder), overlays, settings), targets)

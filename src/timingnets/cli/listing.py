"""`timingnets list`."""

import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from tabulate import tabulate

from timingnets.cli import TOPICS
from timingnets.cli.project import plan_for
from timingnets.config.loading import Config
from timingnets.core import registry
from timingnets.errors import InputError, unknown
from timingnets.protocols import listed_models, model_names
from timingnets.report import tables
from timingnets.report.tables import Table

_WIDEST = 22


def main(arguments: Namespace) -> None:
    config = plan_for(arguments.configfile).config  # first, since its plug-ins add models
    name, procedures = arguments.model, registry.names("procedure")
    if name and name not in (known := [*model_names(), *procedures]):
        raise InputError(unknown("model or procedure", name, known))
    for topic in [arguments.topic] if arguments.topic else TOPICS:
        if name in procedures and topic in ("parameters", "measures"):
            found = _of_procedure(topic, name)
        else:
            found = _tables(topic, [name] if name in model_names() else listed_models(), config)
        for table in found:
            print(f"{table.title}\n\n{_laid_out(table)}\n")


def _of_procedure(topic: str, name: str) -> Iterator[Table]:
    """Its own table, and those that all procedures share."""
    if topic == "parameters":
        every = list(tables.procedure_parameters())
    else:
        every = [tables.curve_measures(), *tables.procedure_variables()]
    return (table for table in every if table.owner in (None, name))


def _tables(topic: str, models: list[str], config: Config) -> Iterator[Table]:
    experiments = {name: e for name, e in config.experiments.items() if set(e.models) & set(models)}
    has_trials = not set(models).isdisjoint(registry.names("model"))
    if topic == "models":
        yield tables.protocols(models)
        yield from [tables.procedures()] if has_trials else ()
    elif topic == "parameters":
        for model in models:
            yield from tables.parameters(model)
        yield from tables.procedure_parameters() if has_trials else ()
    elif topic == "measures":
        yield tables.curve_measures()
        yield from tables.procedure_variables() if has_trials else ()
        for model in models:
            yield from tables.variables(model)
    elif topic == "kinds":
        yield tables.figure_kinds()
        yield from tables.figure_options()
    elif topic == "tests":
        yield tables.claim_tests()
    elif topic == "studies":
        studies = [(name, study.title) for name, study in config.studies.items()]
        yield Table("Studies", ("name", "title"), studies)
    elif topic == "experiments":
        rows = [
            (name, e.model, e.protocol_name, f"{e.runs:,}", " x ".join(e.axes))
            for name, e in experiments.items()
        ]
        yield Table("Experiments", ("name", "model", "protocol", "runs", "grid"), rows)
    else:
        figures = [
            (name, figure.kind, ", ".join(figure.experiment))
            for name, figure in config.figures.items()
            if len(models) > 1 or experiments.keys() & figure.experiment
        ]
        yield Table("Figures", ("name", "kind", "experiments"), figures)


def _laid_out(table: Table) -> str:
    """Aligned columns, with long cells wrapped. The last takes what a terminal has left."""
    wrap = partial(textwrap.fill, break_long_words=False, break_on_hyphens=False)
    firsts = [[wrap(cell, _WIDEST) for cell in row[:-1]] for row in table.rows]
    columns = zip(table.headings[:-1], *firsts, strict=True)
    used = sum(4 + max(map(len, "\n".join(column).split("\n"))) for column in columns)
    room = max(30, shutil.get_terminal_size((200, 0)).columns - used)
    rows = [(*first, wrap(row[-1], room)) for first, row in zip(firsts, table.rows, strict=True)]
    return tabulate(rows, table.headings, "plain", disable_numparse=True)

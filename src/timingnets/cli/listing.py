"""`timingnets list`."""

import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterator

from tabulate import tabulate

from timingnets import registry
from timingnets.cli import TOPICS
from timingnets.cli.project import plan_for
from timingnets.config.loading import Config
from timingnets.protocols import find_model, model_names
from timingnets.report import tables
from timingnets.report.tables import Table

_WIDEST = 40


def main(arguments: Namespace) -> None:
    config = plan_for(arguments.configfile).config  # first, since its plug-ins add models
    models = [arguments.model] if arguments.model else list(model_names())
    find_model(models[0])  # refuses an unknown name, whatever the topic
    for topic in [arguments.topic] if arguments.topic else TOPICS:
        for table in _tables(topic, models, config):
            print(f"{table.title}\n\n{_laid_out(table)}\n")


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
    """Aligned columns, with the last wrapped to fit a terminal."""
    columns = list(zip(table.headings, *table.rows, strict=True))
    widths = [min(_WIDEST, max(map(len, column))) for column in columns[:-1]]
    room = max(30, shutil.get_terminal_size((300, 0)).columns - sum(widths) - 4 * len(widths))
    rows = [(*row[:-1], textwrap.fill(row[-1], room)) for row in table.rows]
    return tabulate(rows, table.headings, "plain", disable_numparse=True)

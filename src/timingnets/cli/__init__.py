"""The `timingnets` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from timingnets.errors import InputError
from timingnets.version import __version__

TOPICS = ("models", "parameters", "measures", "kinds", "tests", "studies", "experiments", "figures")


def main(argv: Sequence[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else list(argv)
    try:
        if argv[:1] == ["run"] and not {"-h", "--help"} & set(argv):
            arguments = argparse.Namespace(command="run", flags=argv[1:])
        else:
            arguments = _parser().parse_args(argv)
            # Imported here, so that --help and --version do without the planner.
            from timingnets.cli.project import switch_to_own_source

            switch_to_own_source(Path(), argv)
        import_module(f"timingnets.cli.{arguments.command}").main(arguments)
    except BrokenPipeError:  # as in `timingnets list | head`
        os._exit(0)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="timingnets", description="Rebuild and extend published neural models of timing."
    )
    parser.add_argument("--version", action="version", version=f"timingnets {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, **options: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, **options)  # type: ignore[arg-type]

    def overlays(command: argparse.ArgumentParser, positional: bool) -> None:
        meaning = "overlays, merged into the defaults in order"
        if positional:
            either = "your own study, or overlays"
            command.add_argument("files", nargs="*", type=Path, metavar="FILE", help=either)
        command.add_argument(
            "--configfile",
            nargs="+",
            type=Path,
            action="extend",
            default=[],
            metavar="FILE",
            help=meaning,
        )

    run = command(
        "run",
        "Build results/ in the current folder.",
        usage="timingnets run [STUDY.yaml] [TARGET ...] [-n] [OPTIONS] [--configfile FILE ...]",
        epilog="Every other flag goes to Snakemake: see `snakemake --help`.",
    )
    run.add_argument("study", nargs="?", metavar="STUDY.yaml", help="your own study, to run alone")
    run.add_argument("targets", nargs="*", metavar="TARGET", help="studies, figures or experiments")
    run.add_argument("-n", action="store_true", help="say what would run; with -p, list every job")
    run.add_argument("--cores", metavar="N", help="by default, all")
    run.add_argument("--profile", metavar="NAME", help="slurm, cluster-generic, or your own")
    overlays(run, positional=False)

    overlays(
        command("check", "Check config files and their data, and run nothing."), positional=True
    )

    inspect = command("inspect", "Show what is in data files, and an entry that reads them.")
    inspect.add_argument("files", nargs="+", metavar="FILE", help="files, folders or patterns")

    init = command("init", "Copy the config and the workflow to a folder, for editing.")
    init.add_argument("folder", type=Path, metavar="DIR")

    listing = command("list", "Show what there is to run, measure and draw.")
    listing.set_defaults(command="listing")
    listing.add_argument("topic", nargs="?", choices=TOPICS, help="by default, all")
    listing.add_argument("model", nargs="?", help="show only this model's, or this procedure's")
    overlays(listing, positional=False)

    clean = command("clean", "Offer to remove the results that the config no longer uses.")
    overlays(clean, positional=True)
    clean.add_argument("-n", "--dry-run", action="store_true", help="only list them")
    clean.add_argument("-y", "--yes", action="store_true", help="remove them without asking")
    return parser

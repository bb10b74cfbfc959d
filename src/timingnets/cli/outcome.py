"""The last lines of a run, since Snakemake's log buries what a user needs from it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from timingnets.plan.job import main_file

_MOST_NAMED = 5


@contextmanager
def closing_lines(results: Path) -> Iterator[None]:
    """When Snakemake exits, repeat its jobs' errors, or else say what to open."""
    folder = results.absolute() / "logs"  # Snakemake changes the working folder
    before = _times(folder)
    try:
        yield
    except SystemExit as ended:
        logs = sorted(log for log, time in _times(folder).items() if time != before.get(log))
        for line in _errors(logs, results) if ended.code else _made(logs, results):
            print(line, file=sys.stderr)
        raise


def _times(folder: Path) -> dict[Path, int]:
    return {log: log.stat().st_mtime_ns for log in folder.glob("*.log")}


def _errors(logs: list[Path], results: Path) -> list[str]:
    causes: dict[str, Path] = {}
    for log in logs:
        text = "\n" + log.read_text(encoding="utf-8", errors="replace")
        if "\nError: " in text:
            causes.setdefault(text[text.index("\nError: ") :].strip(), log)
    lines = [f"{cause} (in {results / 'logs' / log.name})" for cause, log in causes.items()]
    return lines[:_MOST_NAMED]


def _made(logs: list[Path], results: Path) -> list[str]:
    """The gallery, or failing that the figures, or failing those the stores."""
    jobs = [log.stem.partition("-") for log in logs]
    for kind in "gallery", "figure", "store":
        paths = [results / main_file(kind, name or "index") for of, _, name in jobs if of == kind]
        if len(paths) > _MOST_NAMED:
            return [f"Done. The {len(paths)} new {kind}s are in {paths[0].parent}."]
        if paths:
            return [f"Done. See {', '.join(map(str, paths))}"]
    return []

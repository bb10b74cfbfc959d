"""A footprint: what a user's code took from outside itself, and a mark of each thing as it was.

An item is a kind and a target, such as "file weights.npy". Its mark is None if it was absent.
"""

import hashlib
import os
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from timingnets.core import sources
from timingnets.core.syntax import users_code
from timingnets.errors import InputError

Footprint = dict[str, str | None]

UNKNOWN = "unknown"  # a mark that nothing has
# Snakemake and the jobs fill these, beside the plug-in.
NOT_DATA = frozenset({"results", "__pycache__"})
_SETTLED_SECONDS = 2  # until then, another edit could leave a file with the same times


def mark_of(item: str) -> str | None:
    kind, _, target = item.partition(" ")
    try:
        return _MARKS[kind](target)
    except (OSError, ValueError):
        return None


def changed(footprint: Footprint) -> list[str]:
    return [item for item, mark in footprint.items() if mark_of(item) != mark]


def check_unchanged(footprint: Footprint) -> None:
    """Refuse a result if a file that was read for it has been edited since."""
    for item in changed({item: mark for item, mark in footprint.items() if _only_read(item)}):
        raise _edited(item)


def joined(footprints: Iterable[Footprint], strict: bool = False) -> Footprint:
    """Where they disagree, the result is never current. `strict` refuses two versions of a file."""
    whole: Footprint = {}
    for item, mark in (pair for footprint in footprints for pair in footprint.items()):
        if whole.setdefault(item, mark) != mark:
            if strict and _only_read(item):
                raise _edited(item)
            whole[item] = UNKNOWN
    return whole


def contents(footprint: Footprint) -> list[str]:
    """What was found, apart from its folder. This goes into the names of results."""
    return sorted(
        mark if item.startswith("listing ") else f"{Path(item.partition(' ')[2]).name} {mark}"
        for item, mark in footprint.items()
        if mark and not item.startswith("module ")
    )


def movable(footprint: Footprint) -> Footprint:
    """With paths from the working folder, so that a copy of it is judged by its own files."""
    parts = ((item.partition(" "), mark) for item, mark in footprint.items())
    return {f"{kind} {_from_here(target)}": mark for (kind, _, target), mark in parts}


def _only_read(item: str) -> bool:
    """The plug-in may itself have changed anything else, as it does a database."""
    return item.startswith(("file ", "code "))


def _edited(item: str) -> InputError:
    name = item.partition(" ")[2]
    return InputError(f"{name} changed during the run; run again to use the new version")


def _from_here(target: str) -> str:
    path = Path(target)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else target


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def _file(name: str, is_code: bool = False) -> str | None:
    path = Path(name).absolute()
    if not path.is_file():
        return None
    stat = path.stat()
    hashed = _hashed if time.time() - stat.st_ctime > _SETTLED_SECONDS else _hashed.__wrapped__
    return hashed(path, is_code, (stat.st_ino, stat.st_size, stat.st_ctime_ns))


@cache
def _hashed(path: Path, is_code: bool, _version: tuple[int, ...]) -> str:
    if is_code:
        return _hash(users_code(path.read_bytes()))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def _listing(folder: str) -> str:
    names = {path.name for path in Path(folder).iterdir() if not path.name.startswith(".")}
    return _hash(ascii(sorted(names - NOT_DATA)).encode())


def _module(name: str) -> str | None:
    path = sources.module_file(name)
    return _from_here(str(path)) if path else None


_MARKS: dict[str, Callable[[str], str | None]] = {
    "code": lambda name: _file(name, is_code=True),
    "file": _file,  # opened for reading alone
    "named": _file,  # handed to a library or a program, which may have read or written it
    "exists": lambda name: "exists" if Path(name).exists() else None,
    "listing": _listing,
    "module": _module,  # where Python finds it
    "variable": lambda name: _hash(os.fsencode(os.environ[name])) if name in os.environ else None,
}

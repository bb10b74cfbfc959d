"""Users' own Python files, which register models, measures and the rest as they are imported."""

import json
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module, invalidate_caches
from importlib.util import cache_from_source, find_spec
from pathlib import Path

from timingnets.core import sources
from timingnets.errors import InputError

_INHERITED = "TIMINGNETS_PLUGINS"  # how a job learns which files the plan has loaded


def load_plugins(*paths: str | Path) -> None:
    """Import Python files, as `plugins:` in a study does, so that what they register can be used.

    Args:
        paths: The files. Each may import other files beside it.
    """
    for path in (Path(given).expanduser().absolute() for given in paths):
        _make_importable(path)
        if path.stem not in sys.modules:
            _prepare_source(path.stem)
            with naming_users_line():
                import_module(path.stem)
        os.environ[_INHERITED] = json.dumps(list(dict.fromkeys([*inherited(), str(path)])))


def inherited() -> list[str]:
    """The files that this process, or the one that started it, has loaded."""
    return list(json.loads(os.environ.get(_INHERITED, "[]")))


@contextmanager
def naming_users_line(unless: type[Exception] = MemoryError) -> Iterator[None]:
    """Turn an exception from a user's file into one message with its file and line."""
    try:
        yield
    except unless:
        raise
    except Exception as error:
        places = [
            (frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)
        ]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            cause = f"{type(error).__name__}: {error.msg}"
        users = [(file, line) for file, line in places if _is_users(Path(file))]
        if not users or f"{Path(users[-1][0]).name}:" in cause:
            raise
        raise InputError(f"{users[-1][0]}:{users[-1][1]}: {cause}") from None


def _is_users(path: Path) -> bool:
    ours = path.resolve().is_relative_to(sources.PACKAGE)
    return path.is_file() and not ours and not sources.is_library(path)


def _make_importable(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    if path.suffix != ".py" or "." in path.stem:
        raise InputError(f"{path}: a plug-in's name ends in .py, and has no other dot")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that a file beside it hides no library
    invalidate_caches()
    spec = find_spec(path.stem)
    origin = Path(spec.origin) if spec and spec.origin else None
    if not (origin and origin.is_file() and origin.samefile(path)):
        raise InputError(f"{path}: Python has another module called {path.stem}; rename this file")


def _prepare_source(module: str) -> None:
    """Make the user's files behind `module` ready to be imported as they are now."""
    sources.digest([module])  # and from here on, results are named by the text that is imported
    for name in sources.closure([module]):
        if not sources.is_ours(name) and (file := sources.module_file(name)):
            if file.suffix == ".py" and b"\0" in file.read_bytes():  # Python would not name it
                raise InputError(f"{file}: this is UTF-16, or is not text; save it as UTF-8")
            # Python trusts bytecode by size and time in seconds, which a quick edit keeps.
            with suppress(OSError):
                Path(cache_from_source(str(file))).unlink()

"""The folder for what can be made again: compiled kernels, and indexes of the source."""

import os
import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import platformdirs

from timingnets.core.files import replacing

Value = TypeVar("Value")


@cache
def cache_root() -> Path:
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("timingnets"))
    # Compute nodes and containers often have no writable home.
    nearest = next(folder for folder in (root, *root.absolute().parents) if folder.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return root
    return Path(tempfile.mkdtemp(prefix="timingnets-"))


def remembered(
    name: str, make: Callable[[], Value], keep: Callable[[], bool] = lambda: True
) -> Value:
    """What `make` returns, kept on disk. `name` must cover all that decides it."""
    path = cache_root() / "source" / name
    with suppress(Exception):  # absent, or damaged in any of the ways that pickle reports
        kept: Value = pickle.loads(path.read_bytes())
        return kept
    value = make()
    if keep():
        with suppress(OSError), replacing(path) as temporary:
            temporary.write_bytes(pickle.dumps(value))
    return value

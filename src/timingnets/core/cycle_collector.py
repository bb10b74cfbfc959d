"""Keep Python's cycle collector out of work that makes many objects and no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a process that is ours alone, whose time goes into importing and planning."""
    gc.freeze()
    gc.set_threshold(200_000, 20, 20)


@contextmanager
def collection_paused() -> Iterator[None]:
    """Each full collection walks all that a reader has made, which doubles a large file's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

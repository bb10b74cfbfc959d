"""What every kind of job shares: its process's settings, its receipt and its last line."""

import os
import resource
import sys
import time
from importlib import import_module
from pathlib import Path

from timingnets.core import sources
from timingnets.core.cycle_collector import collect_seldom
from timingnets.core.plugins import inherited, load_plugins, naming_users_line
from timingnets.errors import InputError
from timingnets.jobs.keys import Key
from timingnets.plan.receipts import Receipts, products_read

_THREAD_LIMITS = ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "NUMBA_NUM", "VECLIB_MAXIMUM")


def prepare() -> None:
    """Call this before the numerical libraries load."""
    os.environ.update({f"{limit}_THREADS": "1" for limit in _THREAD_LIMITS})  # a job has one core
    collect_seldom()


def run_job(key_file: Path) -> int:
    """Do the job, say how it went, and return its exit status."""
    try:
        key = Key.read(key_file)
        if not all(map(sources.is_ours, key.modules)):
            load_plugins(*inherited())
        with naming_users_line():
            _make(key)
    except (InputError, OSError) as error:
        return _say(f"Error: {error}", 1)
    except MemoryError:
        return _say("Error: the job ran out of memory", 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    return _say(f"{key.product}: {time.process_time():.2f} CPU s, {megabytes:.0f} MB", 0)


def _make(key: Key) -> None:
    kind, receipts = key.description["kind"], Receipts(key.results)
    key.check_source()
    if kind == "shard":  # its name is its receipt
        import_module("timingnets.jobs.shard").run(key)
        return
    key.retire_others()
    _mention(receipts.retire_gallery(key.product, key.hash), key)
    for path in receipts.files_written(key.product):  # such as a format that is no longer asked for
        path.unlink()
    others = {(path, path.stat().st_ino) for path in receipts.files(key.product)}
    receipts.withdraw(key.product)
    import_module(f"timingnets.jobs.{kind}").run(key)
    receipt = receipts.write(
        key.product,
        key.hash,
        products_read(kind, key.task),
        key.footprint(),
        shards=[name for name, _ in key.task.get("shards", ())],
        files=[p.name for p in receipts.files(key.product) if (p, p.stat().st_ino) not in others],
    )
    _mention(receipts.retire_gallery(key.product, key.hash, receipt["mark"]), key)


def _mention(removed: list[Path], key: Key) -> None:
    if removed:
        files = " and ".join(map(str, removed))
        what = f"{files}, with the gallery's pages and the paper's parts"
        print(f"Removed {what}, which described the old {key.name}. The target `all` writes them.")


def _say(message: str, status: int) -> int:
    print(message, flush=True)
    sys.stderr.flush()
    return status

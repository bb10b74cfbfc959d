"""Timing, memory, and peers in environments of their own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Row:
    work: str
    measured: str  # the raw figures behind `value`
    value: float
    unit: str = "x"
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        target = ""
        if self.at_least is not None:
            target = f"at least {self.at_least:g}: {_verdict(self.value >= self.at_least)}"
        if self.at_most is not None:
            target = f"at most {self.at_most:g}: {_verdict(self.value <= self.at_most)}"
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"| {self.work} | {self.measured} | {value} {self.unit} | {target} |"


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def cpu_seconds(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The least CPU time of `repeats` calls, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


@dataclass(frozen=True)
class Usage:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float  # of the largest single process


def usage_of(command: Sequence[str | Path], **options: Any) -> Usage:
    """Run a command to its end. `options` go to `subprocess.Popen`."""
    # Linux counts the parent's memory at the fork, so a small process stands in between.
    probe = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1e3)"
    )
    done = subprocess.run(
        [sys.executable, "-c", probe, *command], capture_output=True, text=True, **options
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Usage(*map(float, done.stdout.split()))


def usage_of_python(code: str, **options: Any) -> Usage:
    return usage_of([sys.executable, "-c", code], **options)


def compile_seconds(code: str) -> float:
    """How much longer `code` takes with an empty kernel cache than with a full one."""
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        cold, warm = (usage_of_python(code, env=env).cpu_seconds for _ in range(2))
    return cold - warm


def run_peer(name: str, *arguments: object, script: str = "") -> Any:
    """Run peers/<script or name>_side.py with the packages in <name>.txt; its last line is JSON."""
    environment, wanted = HERE / ".peers" / name, HERE / "peers" / f"{name}.txt"
    python, installed = environment / "bin" / "python", environment / wanted.name
    if not installed.exists() or installed.read_text() != wanted.read_text():
        subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", wanted], check=True)
        installed.write_text(wanted.read_text())
    command = [python, HERE / "peers" / f"{script or name}_side.py", *map(str, arguments)]
    one_thread = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
    flags = {"XLA_FLAGS": f"{os.environ.get('XLA_FLAGS', '')} {one_thread}".strip()}
    output = subprocess.check_output(command, env=os.environ | flags, text=True)
    return json.loads(output.splitlines()[-1])

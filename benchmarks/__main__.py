"""Run each named benchmark: a module here whose `run()` yields `Row`s."""

import os
import pkgutil
import platform
import sys
from importlib import import_module
from pathlib import Path

_NOT_BENCHMARKS = ("__main__", "estimates", "folders", "harness")


def main() -> None:
    for library in ("OPENBLAS", "OMP", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ.pop("OPENBLAS_CORETYPE", None)  # BLAS at its best; `avx2` holds it back
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    known = [module.name for module in found if module.name not in _NOT_BENCHMARKS]
    if wrong := set(sys.argv[1:]) - set(known):
        sys.exit(f"No benchmark {', '.join(wrong)}; choose from {', '.join(known)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or known:
        print(f"\n## {name}\n\n| Work | Measured | Result | Target |\n|---|---|---|---|")
        for row in import_module(f"benchmarks.{name}").run():
            print(row, flush=True)


if __name__ == "__main__":
    main()

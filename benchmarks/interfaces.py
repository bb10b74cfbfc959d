"""Each feature through Python, bare Snakemake and the command, on small and large odd inputs.

Python's time is that of one call in a process that has the libraries loaded. The other two are
whole commands on one core, and the command's runs and verdicts must be Python's.
"""

import io
import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from benchmarks.folders import ROOT, scratch
from benchmarks.harness import Row, usage_of
from timingnets import judge, open_store, plot, simulate
from timingnets.core.wording import counted

_INTERVALS = {"interval": [7, 53, 131]}
_REWARDS = {"reward_times_ms": [[333, 1777], [410, 730, 1190]]}
_FIT = {"dataset": str(ROOT / "config/rats/peak.json"), "training_trials": 70}
_FIT |= {"candidates": 7, "descents": 1, "nets": 1, "folds": 2}
# Model, protocol, fixed values, and the larger experiment's grid and replicates.
_WORK = (
    ("timing_net", "peak", {}, _INTERVALS | {"hidden_size": [3, 17]}, 111),
    *((timer, "peak", {}, _INTERVALS, 211) for timer in ("set", "bet", "diffusion")),
    *(
        (timer, "peak", {"trials": 170}, _INTERVALS, 111)
        for timer in ("let", "hybrid_let", "spectral", "oscillators")
    ),
    ("reservoir", "discrimination", {"training_trials": 230}, {"size": [37, 411]}, 2),
    ("innate_net", "timing", {"recurrent_trials": 3}, {"interval_ms": [170, 430]}, 2),
    ("rate_net", "reward_timing", {}, _REWARDS, 7),
    ("spiking_net", "reward_timing", {}, _REWARDS, 2),
    ("lens_net", "discrimination", {"updates": 310}, {"boundary_ms": [111, 173]}, 3),
    ("animal_fit", "fit", _FIT, {"seconds_per_step": [3, 1, 0.5]}, 1),
)
_CLAIM = {
    "says": "The curves are scalar.",
    "basis": "prediction",
    "test": "scalar",
    "reads": "sweep",
    "options": {"span": [11, 130]},
}


def run() -> Iterator[Row]:
    for model, protocol, fixed, grid, replicates in _WORK:
        first = {axis: values[:1] for axis, values in grid.items()}
        simulate(model, protocol, grid=first, **fixed)  # loads the kernels
        yield experiment(model, protocol, fixed, first, 1)
        yield experiment(model, protocol, fixed, grid, replicates)
    yield from readers_of_a_store(intervals=[11, 47, 130], replicates=17)
    yield from readers_of_a_store(intervals=list(range(11, 131, 7)), replicates=411)
    for responses in 3_700, 1_300_000:
        yield lab_data(responses)


def experiment(model: str, protocol: str, fixed: dict, grid: dict, replicates: int) -> Row:
    size = {"grid": grid, "replicates": replicates}
    direct, runs = timed(partial(simulate, model, protocol, **size, **fixed))
    entry = {"model": model, "protocol": protocol, "set": fixed, **size}
    with study_folder({"experiments": {"sweep": entry}}) as folder:
        seconds = through_the_workflow(folder, "sweep")
        xr.testing.assert_equal(xr.load_dataset(folder / "results/stores/sweep.nc"), runs)
    count = replicates * int(np.prod([len(values) for values in grid.values()]))
    return compared(f"`{model}`, {counted(count, 'run')}", direct, *seconds)


def readers_of_a_store(intervals: list[int], replicates: int) -> Iterator[Row]:
    """A figure and a claim, once their store is built."""
    entry = {"model": "diffusion", "protocol": "peak", "set": {"trials": 90}}
    entry |= {"grid": {"interval": intervals}, "replicates": replicates}
    study = {
        "experiments": {"sweep": entry},
        "figures": {"drawn": {"kind": "curves", "experiment": "sweep"}},
        "claims": {"mine": _CLAIM},
    }
    size = counted(len(intervals) * replicates, "run")
    with study_folder(study) as folder:
        usage_of(command("sweep"), cwd=folder)
        store = partial(open_store, folder / "results/stores/sweep.nc")
        draw("curves", store().isel(replicate=[0]))  # loads the libraries
        direct, _ = timed(lambda: draw("curves", store()))
        yield compared(f"A figure of {size}", direct, *through_the_workflow(folder, "drawn"))
        direct, judged = timed(lambda: judge("mine", store(), study=folder / "study.yaml"))
        seconds = through_the_workflow(folder, verdicts := "results/claims/sweep.json")
        assert json.loads((folder / verdicts).read_text())["mine"]["own"] == judged.as_data()
        yield compared(f"A claim on {size}", direct, *seconds)


def lab_data(responses: int) -> Row:
    """From a table with a row for each response, to the subjects' curves."""
    study = {
        "datasets": {"lab": {"file": "lab.csv"}},
        "figures": {"drawn": {"kind": "animals.compare", "dataset": "lab"}},
    }
    with study_folder(study) as folder:
        trial = np.arange(responses) // 41
        table = {"subject": trial // 9 % 7, "session": trial // 63, "trial": trial % 9}
        table |= {"trial_type": "probe", "interval_s": 45, "duration_s": 135}
        times = (np.random.default_rng(0).gamma(7, 7, responses) % 135).round(2)
        pd.DataFrame(table | {"time_s": times}).to_csv(folder / "lab.csv", index=False)
        direct, _ = timed(partial(draw, "animals.compare", dataset=folder / "lab.csv"))
        seconds = through_the_workflow(folder, "drawn")
    return compared(f"Lab data of {responses:,} responses, to a figure", direct, *seconds)


def draw(kind: str, runs: xr.Dataset | None = None, **options: Any) -> None:
    figure = plot(kind, runs, **options)
    for suffix in "png", "pdf":
        figure.savefig(io.BytesIO(), format=suffix, dpi=300)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


@contextmanager
def study_folder(study: dict[str, Any]) -> Iterator[Path]:
    with scratch() as folder:
        (folder.path / "study.yaml").write_text(json.dumps({"studies": [], **study}))
        yield folder.path


def command(target: str) -> list[str]:
    return [sys.executable, "-m", "timingnets.cli", "run", "study.yaml", target, "--cores", "1"]


def through_the_workflow(folder: Path, target: str) -> tuple[float, float]:
    """Seconds through bare Snakemake and through the command, each from the folder as it is."""
    with scratch() as twin:
        shutil.copytree(folder, twin.path, dirs_exist_ok=True)
        bare = twin.snakemake(target, "--configfile", "study.yaml", cores=1)
    return bare.wall_seconds, usage_of(command(target), cwd=folder).wall_seconds


def compared(work: str, direct: float, bare: float, commanded: float) -> Row:
    measured = f"Python {direct:.2f} s, snakemake {bare:.1f} s, command {commanded:.1f} s"
    return Row(f"{work}: the workflow adds", measured, max(bare, commanded) - direct, "s")

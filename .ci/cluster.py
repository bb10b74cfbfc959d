"""Try the Slurm profile on a real Slurm. Usage, with Slurm up: cluster.py EMPTY_FOLDER

It sends 300 small shards and a few real simulations, cancels a job, and compares the stores with
a local run's. Then it measures all the processes of one job of a grid of 100,000 points.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
import xarray as xr

from timingnets import open_store
from timingnets.cli.project import plan_for

MANY = """\
studies: []
plugins: [slow.py]
experiments:
  many: {model: slow, protocol: draw, replicates: 300}
  sizes: {model: timing_net, protocol: peak, set: {trials: 20}, grid: {hidden_size: [2, 10]}}
figures:
  curves: {kind: curves, experiment: sizes}
"""
SLOW = """\
import timingnets
from timingnets import Cost, Model, Protocol, Result, Variable


@timingnets.protocol(
    Protocol(
        Model("slow", "Says that it is slow, so that each run is a shard"),
        name="draw",
        summary="Two random numbers",
        parameters=timingnets.Settings,
        cost=lambda p: Cost(seconds=8, result_bytes=8),
        variables={"drawn": Variable("a random number", dims=("step",))},
        dimensions={"step": Variable("time", "steps")},
        curve="drawn",
    )
)
def draw(runs):
    return [Result({"drawn": run.random("draw").normal(size=2)}, {}) for run in runs]
"""
WIDE = """\
studies: []
experiments:
  wide:
    model: timing_net
    protocol: peak
    set: {trials: 50, interval: 10}
    grid:
      decay: {start: 0.8, stop: 0.99, count: 316}
      food_rate: {start: 0.01, stop: 1, count: 316}
"""
RUN = ["timeout", "-k", "30", "900", sys.executable, "-m", "timingnets.cli", "run"]
# This Slurm keeps no accounts, so sacct has nothing to say.
SLURM = ["--profile", "slurm", "--latency-wait", "5", "--slurm-status-command", "squeue"]
SLURM += ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]


def run(folder: Path, study: str, flags: list[str], meanwhile: Callable[[], None]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "slow.py").write_text(SLOW)
    (folder / "study.yaml").write_text(study)
    with (folder / "run.log").open("w") as log:
        command = [*RUN, *flags, "--configfile", "study.yaml"]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            meanwhile()
            time.sleep(0.2)
    if process.returncode:
        output = (folder / "run.log").read_text()
        sys.exit(f"{output[-5000:]}\nThe run in {folder} failed")


def queue(states: str, field: str) -> list[str]:
    command = ["squeue", "--noheader", f"--states={states}", f"--format={field}"]
    return subprocess.check_output(command, text=True).split()


def many_small_shards(scratch: Path) -> None:
    cancelled: list[str] = []

    def cancel_one() -> None:
        if not cancelled and (running := queue("RUNNING", "%i")):
            subprocess.run(["scancel", running[0]], check=True)
            cancelled.append(running[0])

    run(scratch / "cluster", MANY, SLURM, cancel_one)
    output = (scratch / "cluster/results/logs/snakemake.log").read_text()
    assert cancelled and "Trying to restart job" in output, output[-5000:]
    cores = queue("all", "%C")
    assert len(cores) <= 15 and set(cores) == {"1"}, cores
    assert len(list(scratch.glob("cluster/results/shards/slow-*.nc"))) == 300
    run(scratch / "local", MANY, [], lambda: None)
    for name in "many", "sizes":
        here, there = (
            open_store(scratch / f"{folder}/results/stores/{name}.nc")
            for folder in ("local", "cluster")
        )
        xr.testing.assert_identical(here, there)
    print(
        f"Slurm: 300 shards took {len(cores)} jobs, one of them cancelled, and equal a local run."
    )


def memory_of_a_whole_job(scratch: Path) -> None:
    (folder := scratch / "wide").mkdir()
    (folder / "study.yaml").write_text(WIDE)
    shard = plan_for([folder / "study.yaml"]).shards["wide"][0]
    peaks = [0.0]

    def measure() -> None:
        # Each step of a job is the child of a daemon, and Slurm adds up their resident memory.
        used = 0
        for process in psutil.process_iter(["name", "cwd", "memory_info"]):
            is_in_folder = process.info["cwd"] == os.fspath(folder) and process.info["memory_info"]
            if is_in_folder and is_in_a_job(process):
                used += process.info["memory_info"].rss
        peaks.append(used / 2**20)

    earlier = queue("all", "%i")
    run(folder, WIDE, [f"results/shards/{shard.name}.nc", *SLURM], measure)
    (asked,) = (
        request.partition(",")[2]
        for request in queue("all", "%i,%m")
        if request.partition(",")[0] not in earlier
    )
    megabytes = float(asked[:-1]) * {"M": 1, "G": 1024}[asked[-1]]
    report = f"asked for {megabytes:,.0f} MB, and its processes used {max(peaks):,.0f}"
    assert megabytes / 4 < max(peaks) < megabytes, report
    print(f"Slurm: a job of a 316 x 316 grid {report}.")


def is_in_a_job(process: psutil.Process) -> bool:
    try:
        return any(parent.name() == "slurmstepd" for parent in process.parents())
    except psutil.NoSuchProcess:
        return False


for trial in many_small_shards, memory_of_a_whole_job:
    trial(Path(sys.argv[1]).resolve())

"""Large timing-net sweeps through the workflow, to a store and a figure. Needs 10 GB of disk."""

from collections.abc import Iterator

import yaml

from benchmarks.folders import Folder, scratch
from benchmarks.harness import Row, Usage
from timingnets.core import registry


def large(folder: Folder, replicates: int, values: int = 20, cores: int = 2) -> Usage:
    grid = {
        "decay": [round(0.74 + 0.01 * i, 2) for i in range(values)],
        "food_rate": [0.06, 0.08, 0.1, 0.12, 0.14],
    }
    return folder.sweep(cores, set={"trials": 200}, grid=grid, replicates=replicates)


def slowest_measure(folder: Folder) -> Row:
    figures = {
        m: {"kind": "measure", "experiment": "sweep", "measure": m}
        for m in registry.names("measure")
    }
    (folder.path / "measures.yaml").write_text(yaml.safe_dump({"figures": figures}))
    folder.snakemake(*figures, "--configfile", "sweep.yaml", "measures.yaml")
    (seconds, megabytes), name = max((folder.jobs()[f"figure-{m}"], m) for m in figures)
    work = "The slowest figure of a measure of them, with intervals"
    return Row(work, f"`{name}`, {megabytes:.0f} MB", seconds, "CPU s")


def run() -> Iterator[Row]:
    with scratch() as folder:
        large(folder, 1)  # compiles
    with scratch() as folder:
        base, shards = large(folder, 1000), len(list(folder.path.glob("results/shards/*.nc")))
        measured = f"{base.wall_seconds:.0f} s on 2 cores"
        yield Row(
            "100,000 runs: largest process", measured, base.peak_megabytes, "MB", at_most=1000
        )
        yield slowest_measure(folder)
        large(folder, 1000, values=21)
        added = len(list(folder.path.glob("results/shards/*.nc"))) - shards
        work = "One more value on the first axis: share simulated"
        yield Row(work, f"{added} new shard, beside {shards}", added / shards, "", at_most=0.1)
    with scratch() as folder:
        tenfold = large(folder, 10_000)
        store = (folder.path / "results/stores/sweep.nc").stat().st_size / 1e9
        ratio = tenfold.wall_seconds / base.wall_seconds
        yield Row("1,000,000 runs / 100,000", f"{tenfold.wall_seconds:.0f} s", ratio, at_most=10)
        merge = folder.jobs()["store-sweep"][1]
        yield Row("Memory of their merge", f"a {store:.1f} GB store", merge, "MB", at_most=1000)
    walls = []
    for cores in 1, 2:
        with scratch() as folder:
            grid = {"food_rate": [0.05 + 0.01 * i for i in range(8)]}
            walls.append(folder.sweep(cores, grid=grid, replicates=4000).wall_seconds)
    measured = f"{walls[0]:.0f} s / {walls[1]:.0f} s"
    yield Row("A costly sweep, 1 core / 2 cores", measured, walls[0] / walls[1], at_least=1.8)

"""Figures of a large grid, as whole jobs of the workflow."""

from collections.abc import Iterator

import yaml

from benchmarks.folders import scratch
from benchmarks.harness import Row

GRID = {
    "interval": list(range(11, 61)),
    "food_rate": {"start": 0.05, "stop": 0.2, "count": 200},
}
PANELLED = {
    "food_rate": {"start": 0.05, "stop": 0.2, "count": 30},
    "interval": {"start": 15, "stop": 150, "count": 10},
    "hidden_size": {"start": 3, "stop": 12, "count": 10},
}


def run() -> Iterator[Row]:
    yield from _of_many_runs()
    yield _beside_its_simulation()


def _beside_its_simulation() -> Row:
    """The runs are short, and the figure has ten panels, which is the hard case."""
    with scratch() as folder:
        experiment = {"model": "timing_net", "protocol": "peak", "grid": PANELLED, "replicates": 4}
        study = {
            "experiments": {"wide": experiment | {"set": {"trials": 60}}},
            "figures": {"widths": {"kind": "measure", "experiment": "wide", "measure": "width"}},
        }
        (folder.path / "wide.yaml").write_text(yaml.safe_dump(study))
        folder.snakemake("widths", "--configfile", "wide.yaml")
        seconds = {name: own[0] for name, own in folder.jobs().items()}
        drawing = seconds.pop("figure-widths")
        work = "A figure of `width` at 3,000 points of 4 runs, over simulating them"
        return Row(work, f"{drawing:.1f} CPU s", drawing / sum(seconds.values()), "x", at_most=1)


def _of_many_runs() -> Iterator[Row]:
    with scratch() as folder:
        experiment = {"model": "timing_net", "protocol": "peak", "grid": GRID, "replicates": 8}
        figures = {
            f"width_{kind}": {"kind": kind, "experiment": "wide", "measure": "width"}
            for kind in ("measure", "heatmap")
        }
        study = {"experiments": {"wide": experiment | {"set": {"trials": 20}}}, "figures": figures}
        (folder.path / "wide.yaml").write_text(yaml.safe_dump(study))
        folder.snakemake(*figures, "--configfile", "wide.yaml")
        for name, figure in figures.items():
            seconds, megabytes = folder.jobs()[f"figure-{name}"]
            work = f"A `{figure['kind']}` figure of `width`, at 10,000 points of 8 runs"
            yield Row(work, f"{megabytes:.0f} MB", seconds, "CPU s", at_most=10)

"""Simulate a shard's runs, a batch at a time. The workflow and `simulate` both come here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from timingnets.core.plugins import naming_users_line
from timingnets.core.runs import Result, Run
from timingnets.errors import InputError, unknown
from timingnets.protocols import find_protocol, joined
from timingnets.running.blocks import Block, Placed, join, stack

# Small enough for a lively progress bar and an even split over cores.
_BATCH_SECONDS = 0.2
_BATCH_BYTES = 20e6


@dataclass(frozen=True)
class Batch:
    """Runs of one model, and their places in the shard."""

    model: str
    protocol: str
    runs: list[Run[Any]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)

    def __call__(self) -> list[Placed]:
        protocol = find_protocol(self.model, self.protocol).at(self.runs[0].parameters)
        function = protocol.entry.target
        # More BLAS threads would change the order of sums, and so the last bits.
        with _blas_after(protocol.entry.module).limit(limits=1), naming_users_line():
            results = list(function(self.runs))
        dims = {name: variable.dims for name, variable in protocol.variables.items()}
        try:
            _check(results, len(self.runs), dims)
            return stack(results, self.places, dims)
        except ValueError as error:
            raise InputError(f"{self.model} in {self.protocol}: {error}") from None


def _check(results: list[Result], runs: int, dims: dict[str, tuple[str, ...]]) -> None:
    """With one result missing, each later one would be stored under another run's parameters."""
    if len(results) != runs:
        raise ValueError(f"it returned {len(results)} results for {runs} runs")
    for result in results:
        if not isinstance(result, Result):
            raise ValueError(f"it must return a Result for each run (got {type(result).__name__})")
        if not result.values.keys() <= dims.keys():
            raise ValueError(unknown("variable", min(result.values.keys() - dims.keys()), dims))


def one_by_one(batches: Iterable[Batch]) -> Iterator[list[Placed]]:
    return (batch() for batch in batches)


def simulate_shard(
    task: dict[str, Any], execute: Callable[[Iterable[Batch]], Iterable[list[Placed]]] = one_by_one
) -> Block:
    """The shard's results: points in order, each with its replicates."""
    values = [{"model": task["model"]} | task["shared"] | point for point in task["points"]]
    models = [point.pop("model") for point in values]
    protocols = {model: find_protocol(model, task["protocol"]) for model in dict.fromkeys(models)}
    points = [protocols[model].restore(p) for model, p in zip(models, values, strict=True)]
    costs = [protocols[model].cost(p) for model, p in zip(models, points, strict=True)]
    replicates = range(*task["replicates"])

    def batches(model: str) -> Iterator[Batch]:
        batch, seconds, size = Batch(model, task["protocol"]), 0.0, 0.0
        own = (point for point in range(len(points)) if models[point] == model)
        # Runs of like cost go together, since lanes wait for the slowest.
        for point in sorted(own, key=lambda point: costs[point].seconds):
            for index, replicate in enumerate(replicates):
                full = seconds >= _BATCH_SECONDS or size >= _BATCH_BYTES
                if full and len(batch.runs) % protocols[model].runs_at_once == 0:
                    yield batch
                    batch, seconds, size = Batch(model, task["protocol"]), 0.0, 0.0
                batch.runs.append(Run(points[point], task["seed"], replicate))
                batch.places.append(point * len(replicates) + index)
                seconds, size = seconds + costs[point].seconds, size + costs[point].result_bytes
        yield batch

    done = execute(batch for model in protocols for batch in batches(model))
    protocol = joined(list(protocols.values())).at(points[0])
    dims = {name: variable.dims for name, variable in protocol.variables.items()}
    # In the grid's order, so that text labels are met in one order however the shards are cut.
    parts = sorted((part for some in done for part in some), key=lambda part: min(part[0]))
    block = join(parts, len(points) * len(replicates), dims)
    blanks = "diverged" in block.values and not protocol.keeps_diverged_curves
    if blanks and dims.get(protocol.curve or ""):
        # So that a plain mean across runs leaves out those that blew up.
        for name in (name for name in block.values if dims[name] == dims[protocol.curve]):
            block.values[name][block.values["diverged"] == 1] = float("nan")
    return block


@cache
def _blas_after(module: str) -> Any:
    """Control of the BLAS libraries that are loaded once `module` has been imported."""
    return ThreadpoolController()

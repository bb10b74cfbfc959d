"""Cut an experiment into shards. The cut depends on the config alone, and changes no number."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from timingnets.config.experiment import Experiment
from timingnets.plan.job import Job
from timingnets.protocols import Runnable, find_protocol

BUDGET_SECONDS = 10.0
BUDGET_BYTES = 200e6
SHARD_FORMAT = 1
# On a longer axis, cheap neighbours share a shard: a job each would cost more than their runs.
_LONG_AXIS = 64

Region = list[tuple[int, int]]  # start and stop along each axis of the grid, then replicates


@dataclass(frozen=True)
class Shard:
    job: Job
    region: Region
    runs: int

    @property
    def name(self) -> str:
        return f"{self.job.name}-{self.job.hash}"


def cut(experiment: Experiment) -> list[Shard]:
    return list(_cut(experiment, [], range(len(experiment.points))))


def whole(experiment: Experiment) -> Shard:
    """All of the experiment as one shard, whatever it costs."""
    return _shard(experiment, [], range(len(experiment.points)), range(experiment.replicates))


def _load(experiment: Experiment, points: range) -> tuple[float, float]:
    """Seconds and stored bytes for one replicate of `points`; all are padded to the largest."""
    costs = experiment.costs[points.start : points.stop]
    return sum(c.seconds for c in costs), max(c.result_bytes for c in costs) * len(costs)


def _budget_share(experiment: Experiment, points: range) -> float:
    seconds, size = _load(experiment, points)
    return experiment.replicates * max(seconds / BUDGET_SECONDS, size / BUDGET_BYTES)


def _cut(experiment: Experiment, leading: Region, points: range) -> Iterator[Shard]:
    replicates, share = range(experiment.replicates), _budget_share(experiment, points)
    lengths = [len(labels) for labels in experiment.axes.values()][len(leading) :]
    own = experiment.points[points.start : points.stop]
    # A shard holds one model, as does a fit's, so that editing one reruns no other.
    if len({(point.get("model"), point.get("timer")) for point in own}) > 1:
        stride = len(points) // lengths[0]
        for index in range(lengths[0]):
            part = points[index * stride : (index + 1) * stride]
            yield from _cut(experiment, [*leading, (index, index + 1)], part)
    elif share <= 1:
        yield _shard(experiment, leading, points, replicates)
    elif not lengths:
        block = _power_of_two(experiment.replicates / share)
        _, size = _load(experiment, points)
        # Lanes left empty save no time.
        lanes = _protocol_at(experiment, points.start).runs_at_once
        block = max(block, min(lanes, _power_of_two(BUDGET_BYTES / size)))
        for start in replicates[::block]:
            yield _shard(experiment, leading, points, replicates[start : start + block])
    else:
        stride, values = len(points) // lengths[0], 1
        if lengths[0] > _LONG_AXIS:
            slices = (points[i * stride : (i + 1) * stride] for i in range(lengths[0]))
            values = _power_of_two(0.5 / max(_budget_share(experiment, part) for part in slices))
        for start in range(0, lengths[0], values):
            stop = min(start + values, lengths[0])
            part = points[start * stride : stop * stride]
            yield from _cut(experiment, [*leading, (start, stop)], part)


def _power_of_two(limit: float) -> int:
    """Rounding down keeps blocks, and so their names, the same under small edits."""
    return 1 << max(0, math.floor(math.log2(limit)))


def split_shared(points: list[dict[str, Any]]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The parameters that all points have and share, and the rest of each point."""
    shared = {k: v for k, v in points[0].items() if all(k in p and p[k] == v for p in points)}
    return shared, [{k: v for k, v in point.items() if k not in shared} for point in points]


def _protocol_at(experiment: Experiment, point: int) -> Runnable:
    model = experiment.points[point].get("model", experiment.models[0])
    return find_protocol(model, experiment.protocol_name)


def _shard(experiment: Experiment, leading: Region, points: range, replicates: range) -> Shard:
    own = experiment.points[points.start : points.stop]
    shared, varied = split_shared(own)
    model = shared.pop("model", experiment.models[0])  # unless each point names its own
    task = {
        "format": SHARD_FORMAT,
        "model": model,
        "protocol": experiment.protocol_name,
        "seed": experiment.seed,
        "replicates": [replicates.start, replicates.stop],
        "shared": shared,
        "points": varied,
    }
    names = [point.get("model", model) for point in own]
    protocols = {name: find_protocol(name, experiment.protocol_name) for name in set(names)}
    entries = (
        e for name, point in zip(names, own, strict=True) for e in protocols[name].entries(point)
    )
    modules = [*dict.fromkeys(entry.module for entry in entries), "timingnets.running.batches"]
    seconds, size = (len(replicates) * amount for amount in _load(experiment, points))
    runs = len(points) * len(replicates)
    seconds *= max(1, protocols[model].runs_at_once / runs)
    working = max(cost.working_bytes for cost in experiment.costs[points.start : points.stop])
    job = Job("shard", model, task, modules, seconds, size + working)
    trailing = [(0, len(labels)) for labels in experiment.axes.values()][len(leading) :]
    return Shard(job, [*leading, *trailing, (replicates.start, replicates.stop)], runs)

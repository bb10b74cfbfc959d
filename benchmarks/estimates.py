"""A run's time beside the plan's estimate of it."""

from typing import Any

from benchmarks.harness import Row, cpu_seconds
from timingnets import simulate
from timingnets.protocols import find_protocol


def against_estimate(model: str, name: str, changes: dict[str, Any]) -> Row:
    protocol = find_protocol(model, name)
    estimate = protocol.cost(protocol.parameters(**changes)).seconds
    seconds, _ = cpu_seconds(lambda: simulate(model, name, **changes), 2)
    settings = ", ".join(f"{key} {value}" for key, value in changes.items()) or "defaults"
    return Row(f"One `{name}` run: {settings}", f"planned as {estimate:.2g} s", seconds, "s")

"""Refuse an experiment that no machine could finish, before anything runs."""

from timingnets.config.schema import MAX_POINTS, Blame
from timingnets.core.declarations import Cost

MAX_RUNS = 10_000_000
MAX_RUN_BYTES = 16e9
MAX_JOB_SECONDS = 7 * 24 * 3600
MAX_TOTAL_SECONDS = 100_000 * 3600
MAX_STORE_BYTES = 500e9


def check_count(points: int, replicates: int, blame: Blame) -> None:
    if points > MAX_POINTS:
        raise blame(("grid",), f"the grid has {points:,} points; the limit is {MAX_POINTS:,}")
    if points * replicates > MAX_RUNS:
        runs = f"{points:,} points with {replicates:,} replicates are {points * replicates:,} runs"
        raise blame(("replicates",), f"{runs}; the limit is {MAX_RUNS:,}")


def check_run(cost: Cost, runs_at_once: int, blame: Blame) -> None:
    memory = cost.result_bytes + cost.working_bytes
    _check_limit("one run would need", memory, MAX_RUN_BYTES, "GB of memory", 1e9, blame)
    # Lanes left empty save no time, so one run alone takes as long as a full set of them.
    seconds = cost.seconds * runs_at_once
    _check_limit("one run would take", seconds, MAX_JOB_SECONDS, "hours", 3600, blame)


def check_totals(costs: list[Cost], replicates: int, blame: Blame) -> None:
    store = max(cost.result_bytes for cost in costs) * len(costs) * replicates
    _check_limit("the store would hold", store, MAX_STORE_BYTES, "GB", 1e9, blame)
    seconds = sum(cost.seconds for cost in costs) * replicates
    _check_limit("all its runs would take", seconds, MAX_TOTAL_SECONDS, "CPU hours", 3600, blame)


def _check_limit(
    what: str, size: float, limit: float, unit: str, scale: float, blame: Blame
) -> None:
    if size > limit:
        raise blame((), f"{what} {size / scale:,.0f} {unit}; the limit is {limit / scale:,.0f}")

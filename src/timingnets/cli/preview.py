"""What a run would simulate, in plain words."""

from collections.abc import Sequence
from pathlib import Path

from timingnets.core.wording import counted, cpu_time
from timingnets.plan.job import RESULTS
from timingnets.plan.products import WorkPlan
from timingnets.plan.state import Freshness
from timingnets.plan.targets import targets_of


def preview(plan: WorkPlan, targets: Sequence[str], forced: Sequence[str] = ()) -> str:
    state, wanted = Freshness(plan, Path(RESULTS), forced), _experiments_behind(plan, targets)
    lines, total = [], 0
    for name in wanted:
        if missing := state.missing_shards(name):
            runs = sum(shard.runs for shard in missing)
            all_runs = plan.config.experiments[name].runs
            share = counted(runs, "run") + ("" if runs == all_runs else f" of {all_runs:,}")
            cost = cpu_time(sum(shard.job.seconds for shard in missing))
            lines.append(f"  {name}: {share}, in {counted(len(missing), 'job')}, {cost}")
            total += runs
    nearby = [job for job in plan.jobs["nearby"].values() if not state.is_current(job)]
    again = f"{counted(len(nearby), 'job')}, {cpu_time(sum(job.seconds for job in nearby))}"
    robustness = f"Judging the claims nearby would take {again}.\n" if nearby else ""
    figures = [plan.figures[name] for name in _figures_behind(plan, targets)]
    stale = sum(not state.is_settled(job) for job in figures)
    drawing = f"{counted(stale, 'figure')} of {len(figures)} would be drawn.\n" if figures else ""
    if not lines:
        return (
            robustness or "No experiment would run: every simulation is up to date.\n"
        ) + drawing
    heading = f"{counted(len(lines), 'experiment')} of {len(wanted)} would run"
    return "\n".join(
        [f"{heading}, with {counted(total, 'run')} in all:", *lines, robustness + drawing]
    )


def _figures_behind(plan: WorkPlan, targets: Sequence[str]) -> list[str]:
    if not targets or {"all", "index.html", "claims.csv"} & {Path(t).name for t in targets}:
        return list(plan.figures)
    files = {file for target in targets for file in targets_of(plan).get(target, [target])}
    drawn = {Path(file).stem for file in files if Path(file).parent.name == "figures"}
    return [name for name in plan.figures if name in drawn]


def _experiments_behind(plan: WorkPlan, targets: Sequence[str]) -> list[str]:
    needed: set[str] = set()
    for name in [Path(target).stem for target in targets] or ["all"]:
        if name in plan.stores:
            needed.add(name)
        elif job := plan.figures.get(name) or plan.claims.get(name):
            needed.update(job.task["stores"])
        elif job := plan.robustness.get(name.removeprefix("robustness_")):
            needed.update(_experiments_behind(plan, list(job.task["verdicts"])))
        elif name in plan.config.studies:
            files = targets_of(plan)[name]
            needed.update(_experiments_behind(plan, files) if files else ())
        else:
            return list(plan.stores)
    return [name for name in plan.stores if name in needed]

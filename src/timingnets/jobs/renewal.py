"""Check a built-in study's kept robustness rows, and run again those that are asked for."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path

from timingnets.config.loading import Config
from timingnets.core.files import write_text
from timingnets.jobs.nearby import nearby_rows
from timingnets.jobs.verdict_files import read_json
from timingnets.plan.job import Job
from timingnets.plan.kept_rows import Judged, baseline, read_kept, standing, still_asked, write_kept
from timingnets.plan.questions import question_of
from timingnets.plan.robustness import moves_of, nearby_jobs

Rows = list[dict[str, str]]


class KeptTable:
    """The rows that a study should have, given the default run's verdicts, and those it has."""

    def __init__(self, config: Config, study: str, judged: Mapping[str, Judged]) -> None:
        self.config, self.study = config, study
        self._moves, self._on_file = moves_of(config, study), read_kept(study)
        asked = still_asked(config, study)
        stand = standing(asked, judged)
        self._kept = {
            name: {
                "question": question_of(config, name).as_data(),
                # Rows keep the run that they began with, so that small moves cannot add up.
                "default": asked[name]["default"] if name in stand else baseline(judged[name]),
                "nearby": stand.get(name, {}),
            }
            for name in self._moves
        }

    def jobs(self, kept: bool, missing: bool) -> list[Job]:
        """Those that give the rows that it has, or lacks, or both."""
        moves = {
            name: [m for m in own if (kept if m.label in self._kept[name]["nearby"] else missing)]
            for name, own in self._moves.items()
        }
        return list(nearby_jobs(self.config, self.study, moves, use_stores=True).values())

    def stale(self) -> Iterator[str]:
        for name in sorted(self._on_file.keys() - self._moves.keys()):
            yield f"{name} has robustness rows, but the study no longer has it"
        for name, moves in self._moves.items():
            labels, rows = [move.label for move in moves], self._kept[name]["nearby"]
            if not (before := self._on_file.get(name)) or not before["nearby"]:
                yield f"{name} has no robustness rows"
            elif change := question_of(self.config, name).change_since(before["question"]):
                yield f"{name}: its robustness rows are stale, since {change}"
            elif before["default"] != self._kept[name]["default"]:
                yield f"{name}: its robustness rows are stale, since the default run has moved"
            elif missing := [label for label in labels if label not in rows]:
                yield f"{name} has no robustness row for {', '.join(missing)}"
            elif spare := [label for label in before["nearby"] if label not in labels]:
                yield f"{name} has a robustness row for {', '.join(spare)}, which is not asked for"

    def contradictions(self, rows: Rows) -> Iterator[str]:
        for row in rows:
            before = self._kept[row["id"]]["nearby"].get(row["setting"], row["verdict"])
            if before != row["verdict"]:
                now = f"{row['verdict']}: {row['measured']}"
                yield f"{row['id']} at {row['setting']} was {before}, and is {now}"

    def record(self, rows: Rows) -> None:
        for row in rows:
            self._kept[row["id"]]["nearby"][row["setting"]] = row["verdict"]
        for name, own in self._kept.items():
            labels = (move.label for move in self._moves[name])
            own["nearby"] = {k: own["nearby"][k] for k in labels if k in own["nearby"]}
        write_kept(self.study, self._kept)
        self._on_file = read_kept(self.study)


def sample(jobs: Iterable[Job], seconds: float, turn: str) -> list[Job]:
    """Jobs for about this much CPU time, which `turn` picks. Even the longest can come first."""
    shuffled = list(jobs)
    random.Random(turn).shuffle(shuffled)
    chosen: list[Job] = []
    for job in shuffled:
        if not chosen or job.seconds <= seconds:
            chosen.append(job)
            seconds -= job.seconds
    return chosen


def run_nearby(jobs: Iterable[Job], results: Path, cores: int | None) -> Iterator[Rows]:
    """Each job's rows, as it ends. One that this very code has already run is not run again."""
    waiting = {}
    for job in sorted(jobs, key=lambda job: -job.seconds):
        path = results / "robustness" / "renewed" / f"{job.hash}.json"
        if path.is_file():
            yield read_json(path)
        else:
            waiting[path] = job.task
    pool = ProcessPoolExecutor(cores, get_context("spawn"))
    try:
        futures = {pool.submit(nearby_rows, task, results): path for path, task in waiting.items()}
        for future in as_completed(futures):
            write_text(futures[future], json.dumps(future.result()))
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)

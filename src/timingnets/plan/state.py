"""A plan beside a results folder: what is up to date, and what a run would have to do."""

import os
import time
from contextlib import suppress
from pathlib import Path

from timingnets.core.wording import counted, cpu_time
from timingnets.errors import InputError
from timingnets.plan.job import KEYS, Job, main_file
from timingnets.plan.products import Plan
from timingnets.plan.receipts import Receipts, products_read
from timingnets.plan.shards import Shard


class State:
    def __init__(self, plan: Plan, results: Path) -> None:
        self.plan, self.results, self.receipts = plan, results, Receipts(results)
        self._jobs = {
            job.product: job
            for kind, jobs in plan.jobs.items()
            if kind != "shard"
            for job in jobs.values()
        }
        self._settled: dict[str, bool] = {}

    def is_current(self, job: Job) -> bool:
        return self.receipts.is_made_by(job.product, job.hash)

    def is_stale(self, job: Job) -> bool:
        """Whether something other than this job's product stands under its name."""
        return not self.is_current(job) and bool(self.receipts.files(job.product))

    def is_settled(self, job: Job) -> bool:
        """Whether the product and all that it reads are current, so that no job bears on it."""
        if job.product not in self._settled:
            reads = (self._jobs[product] for product in products_read(job.kind, job.task))
            self._settled[job.product] = (
                self.is_current(job)
                and not (job.kind == "store" and self.receipts.was_written_to(job.product))
                and all(map(self.is_settled, reads))
            )
        return self._settled[job.product]

    def write_keys(self) -> None:
        for job in self.plan.jobs["shard"].values():
            job.write_key(self.results / KEYS)
        for job in self._jobs.values():
            if self.is_stale(job):
                self._outdate(job)
            else:
                job.write_key(self.results / KEYS)

    def _outdate(self, job: Job) -> None:
        """Make a stale product older than its key, which is how Snakemake knows to rebuild it."""
        job.write_key(self.results / KEYS, renew=True)
        renewed = (self.results / KEYS / job.key_name).stat().st_mtime
        for path in self.receipts.files(job.product):
            if path.stat().st_mtime >= renewed:
                os.utime(path, (renewed - 2, renewed - 2))  # some disks count in twos of seconds

    def missing_shards(self, experiment: str) -> list[Shard]:
        """What a run of the experiment would simulate."""
        if self.is_current(self.plan.stores[experiment]):
            return []
        return [shard for shard in self.plan.shards[experiment] if not self._path(shard).exists()]

    def check_libraries(self, experiment: str) -> None:
        """Refuse to merge runs that different versions of the numerical libraries computed."""
        shards = self.plan.separate_shards(experiment)
        if not shards or self.is_current(self.plan.stores[experiment]):
            return
        kept = [path for path in map(self._path, shards) if path.exists()]
        if not kept:
            return
        from timingnets.store import libraries  # it needs h5py, and is seldom used

        if mixture := libraries.mixture(kept, len(kept) < len(shards)):
            runs = counted(sum(shard.runs for shard in shards), "run")
            cost = cpu_time(sum(shard.job.seconds for shard in shards))
            whole = f"Rerunning it whole takes {runs}, {cost}."
            raise InputError(f"experiments.{experiment}: {mixture.message(experiment, whole)}")

    def _path(self, shard: Shard) -> Path:
        return self.results / main_file("shard", shard.name)


def bring_back_from_future(path: Path) -> None:
    """Snakemake fails a job whose input seems newer than its output, as a fast clock leaves it."""
    with suppress(FileNotFoundError):
        if path.stat().st_mtime > time.time():
            os.utime(path)

"""What the Snakemake rules ask of the plan: each job's inputs, key and resources."""

import html
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from timingnets.config.loading import load_config
from timingnets.core.cycle_collector import collect_seldom
from timingnets.errors import InputError, unknown
from timingnets.plan import launching, refusals
from timingnets.plan.activity import announce_run
from timingnets.plan.job import KEYS, RESULTS, Job
from timingnets.plan.products import Plan
from timingnets.plan.receipts import GALLERY_FILES
from timingnets.plan.requests import PACK, Requests, is_small
from timingnets.plan.robustness import TARGET, studies_asked_for
from timingnets.plan.state import State, bring_back_from_future
from timingnets.plan.targets import figure_files, figure_rules, files_of, targets_of

PerJob = Callable[..., Any]


class Wiring:
    command = launching.COMMAND

    def __init__(self, workflow: Any, config: dict[str, Any], root: Path) -> None:
        collect_seldom()
        self._workflow, self._knows_targets = workflow, False
        # A Snakefile that imports ours as a module gives its config, and perhaps a path prefix.
        imported = not workflow.modifier.is_main_snakefile()
        overlays = [] if imported else list(map(Path, workflow.overwrite_configfiles))
        settings = config if imported else workflow.config_settings.config
        with _stopping_plainly():
            refusals.require_shared_folder(workflow.storage_settings)
            if workflow.is_main_process and not imported:
                refusals.refuse_second_configfile(sys.argv)
            results = Path(str(workflow.modifier.modify_path(RESULTS)))
            launching.prepare()
            launching.load_while_planning(workflow, root, overlays, results)
            self.plan = Plan(load_config(root, overlays, dict(settings)), results=results)
            self._targets = targets_of(self.plan)
            refusals.refuse_unknown_targets(self._targets)
            self._state = State(self.plan, results)
            # A cluster job plans again, and must find the key that it was submitted for.
            if workflow.is_main_process:
                for note in self.plan.config.notes:
                    print(f"Note: {note}.", file=sys.stderr)
                announce_run(self._state.results)
                # All at once, since Snakemake lists a folder once and misses what appears later.
                self._state.write_keys()
        experiments = self.plan.config.experiments.values()
        self._requests = Requests(sum(len(experiment.points) for experiment in experiments))

    def unless_all_done(self, files: str | list[str]) -> PerJob | str | list[str]:
        """An input of `all`. When there is nothing to do, Snakemake need not trace every job."""
        if not self._workflow.modifier.is_main_snakefile():  # another rule may use these files
            return files

        def inputs(wildcards: Any) -> str | list[str]:
            # --dag and --summary want every job, as does a report, even one that follows a run.
            starts_run = self._workflow.executor_plugin and not self._workflow.scheduler
            return (starts_run and self._stand_in) or files

        return inputs

    @cached_property
    def _stand_in(self) -> str | None:
        """A file that exists and has no rule, if every product is up to date."""
        gallery = self._job("gallery", None)
        settled = all(map(self._is_settled, (gallery, *self.plan.stores.values())))
        files = [*self.figure_files(), *(f"{RESULTS}/{name}" for name in GALLERY_FILES)]
        is_done = settled and all(map(os.path.exists, files))
        return f"{RESULTS}/{KEYS}/{gallery.key_name}" if is_done else None

    def targets(self) -> dict[str, list[str]]:
        return self._targets

    def key(self, kind: str) -> PerJob:
        def key_file(wildcards: Any) -> str:
            job = self._job(kind, wildcards)
            path = f"{RESULTS}/{KEYS}/{job.key_name}"
            if kind == "shard":  # its name covers all that decides it
                if not self._workflow.is_main_process:  # or else its store has seen to this
                    launching.expect_jobs(self._workflow)
                return _ancient(self._dated(path))
            if self._is_settled(job):
                return _ancient(path)
            launching.expect_jobs(self._workflow)
            return self._dated(path) if self._state.is_stale(job) else _ancient(self._dated(path))

        return key_file

    def shards(self, wildcards: Any) -> list[str]:
        job, shards = self._job("store", wildcards), self.plan.separate_shards(wildcards.name)
        if self._workflow.is_main_process and not self._is_forced():
            with _stopping_plainly():
                self._state.check_libraries(job.name)
        paths = files_of("shard", (shard.name for shard in shards))
        is_merged = self._state.is_current(job) and not self._is_forced()
        return list(map(_ancient if is_merged else self._dated, paths))

    def stores(self, kind: str) -> PerJob:
        def store_files(wildcards: Any) -> list[str]:
            job = self._job(kind, wildcards)
            return self._inputs(job, files_of("store", job.task["stores"]))

        return store_files

    def gallery_inputs(self, files: list[str]) -> PerJob:
        return lambda wildcards: self._inputs(self._job("gallery", wildcards), files)

    def megabytes(self, kind: str) -> PerJob:
        megabytes = self._requests.megabytes
        return lambda wildcards, attempt: megabytes(self._job(kind, wildcards), attempt)

    def minutes(self, kind: str) -> PerJob:
        minutes = self._requests.minutes
        return lambda wildcards, attempt: minutes(self._job(kind, wildcards), attempt)

    def pack(self, kind: str) -> PerJob:
        """The group of the jobs that are too small to be worth a place in a queue each."""

        def group(wildcards: Any) -> str | None:
            job = self._job(kind, wildcards)
            if not self._workflow.is_main_process:
                # The Slurm plugin does not tell its job that these are one pack, and would start
                # a Snakemake for each.
                self._workflow.group_settings.group_components = {PACK: sys.maxsize}
            # A merge in the group would pull in all its shards, however many.
            merges = kind == "store" and not job.task["simulate"]
            return PACK if is_small(job) and not merges else None

        return group

    def environment(self, wildcards: Any) -> str | None:
        """Jobs run in the environment that planned them, which Snakemake activates if asked to."""
        methods = {method.name for method in self._workflow.deployment_settings.deployment_method}
        is_conda = Path(sys.prefix, "conda-meta").is_dir()
        return sys.prefix if "CONDA" in methods and is_conda else None

    def caption(self, wildcards: Any) -> str:
        """As one line of HTML, since Snakemake's report copies parameters into its page."""
        figure = self.plan.config.figures[wildcards.name]
        title = f"{figure.title}. " if figure.title and not figure.style.titles else ""
        caption = title + (figure.caption or "")
        return _one_line_of_html(caption)

    def note(self, wildcards: Any, output: Any) -> str:
        """The small print that a figure leaves to its caption, once it has been drawn.

        Snakemake reruns nothing when a parameter that takes `output` changes.
        """
        if not self.plan.config.figures[wildcards.name].style.notes:
            with suppress(OSError, ValueError, KeyError):
                return _one_line_of_html(json.loads(Path(output.record).read_bytes())["note"])
        return ""

    def category(self, wildcards: Any) -> str:
        return self.plan.group_of(wildcards.name)

    def figure_rules(self) -> list[tuple[str, tuple[str, ...], str]]:
        return figure_rules(self.plan)

    def figure_files(self) -> list[str]:
        return [path for name in self.plan.figures for path in figure_files(self.plan, name)]

    def verdict_files(self) -> list[str]:
        return files_of("claims", self.plan.claims)

    def robustness_tables(self, wildcards: Any) -> list[str]:
        job = self._job("gallery", wildcards)
        return self._inputs(job, files_of("robustness", self.plan.robustness))

    def nearby_verdicts(self, wildcards: Any) -> list[str]:
        job = self._job("robustness", wildcards)
        nearby = files_of("nearby", (name for name, _ in job.task["nearby"]))
        return self._inputs(job, [*nearby, *files_of("claims", job.task["verdicts"])])

    def store_files(self) -> list[str]:
        return files_of("store", self.plan.stores)

    def _inputs(self, job: Job, paths: list[str]) -> list[str]:
        """Where the receipts say that all is up to date, Snakemake is not to look at times."""
        return list(map(_ancient if self._is_settled(job) else self._dated, paths))

    def _is_settled(self, job: Job) -> bool:
        return self._state.is_settled(job) and not self._is_forced()

    def _is_forced(self) -> bool:
        settings = self._workflow.dag_settings
        return bool(settings.forceall or settings.forcerun or settings.forcetargets)

    def _dated(self, path: str) -> str:
        bring_back_from_future(self._state.results.parent / path)
        return path

    def _plan_for_targets(self) -> None:
        """Add the robustness jobs, if asked for. Snakemake names its targets only after parsing."""
        asked = self._workflow.dag_settings
        if self._knows_targets or asked is None:
            return
        self._knows_targets = True
        targets = [*asked.targets, *(TARGET for j in asked.target_jobs if j.rulename == "nearby")]
        if studies_asked_for(self.plan.config, targets):
            with _stopping_plainly():
                self.plan = Plan(self.plan.config, targets, self._state.results)
                self._state = State(self.plan, self._state.results)
                if self._workflow.is_main_process:
                    self._state.write_keys()

    def _job(self, kind: str, wildcards: Any) -> Job:
        self._plan_for_targets()
        if kind == "gallery":
            return self.plan.gallery
        if wildcards.name not in self.plan.jobs[kind]:
            if kind == "shard":  # a cluster job plans afresh when it starts
                cause = "is not in the plan; has the config or the source changed during the run?"
                raise SystemExit(f"Error: the shard {wildcards.name} {cause}")
            what = "experiment" if kind == "store" else kind
            raise SystemExit(f"Error: {unknown(what, wildcards.name, self.plan.jobs[kind])}")
        return self.plan.jobs[kind][wildcards.name]


@contextmanager
def _stopping_plainly() -> Iterator[None]:
    """Snakemake would wrap any other exception in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        raise SystemExit(f"Error: {error}") from None


def _one_line_of_html(text: str) -> str:
    return html.escape(" ".join(text.split())).replace("{", "&#123;").replace("}", "&#125;")


def _ancient(path: str) -> str:
    from snakemake.io import ancient  # slow to import, and most commands do without it

    flagged: str = ancient(path)
    return flagged

"""The jobs that judge claims again nearby, and the tables that they leave."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from timingnets.config.loading import Config
from timingnets.config.variations import Variation, narrowed, variations
from timingnets.core import registry, sources
from timingnets.errors import unknown
from timingnets.plan.job import Job, fingerprint, main_file
from timingnets.plan.layout import layout_of
from timingnets.plan.shards import whole

TARGET = "robustness"
DEFAULT = "default"  # the setting of the row that the others are compared with
COLUMNS = ("id", "setting", "verdict", "measured", "identity")


def studies_asked_for(config: Config, targets: Iterable[str]) -> list[str]:
    """Those whose robustness the targets need. Planning it would slow every other run."""
    wanted = set(map(str, targets))
    return [
        study
        for study in config.studies
        if any(t in (TARGET, f"{TARGET}_{study}") or f"{TARGET}/{study}." in t for t in wanted)
        and judged_claims(config, study)
    ]


def judged_claims(config: Config, study: str) -> list[str]:
    """Lab data have no other seeds or settings, so claims that read them are not among these."""
    claims = {name: config.claims[name] for name in config.entries_of(study, "claims")}
    return [name for name, own in claims.items() if not (own.change or own.settings.datasets)]


def identity(config: Config, claim: str, results_ids: Mapping[str, str]) -> str:
    """A hash of all the code and config behind the rows that a run in this folder makes."""
    settings = config.claims[claim].settings
    module = registry.find("claim", settings.test or claim).module
    code = sources.digest([module, "timingnets.claims.judging"])
    asked = settings.model_dump(include={"test", "reads", "options"})
    return fingerprint([code, asked, results_ids, tuned_of(config, claim)])


def recorded_rows(path: Path) -> list[dict[str, str]]:
    """All the rows of a robustness table; none if it has not been written."""
    if not path.is_file():
        return []
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def current_rows(
    results: Path, study: str, identities: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """Each claim's verdict by setting, from this folder's rows with unchanged code and config."""
    rows: dict[str, dict[str, str]] = {}
    for row in recorded_rows(results / main_file("robustness", study)):
        if row.get("identity") == identities.get(row.get("id", ""), ""):
            rows.setdefault(row["id"], {})[row["setting"]] = row["verdict"]
    return {name: verdicts for name, verdicts in rows.items() if DEFAULT in verdicts}


def moves_of(config: Config, study: str) -> dict[str, list[Variation]]:
    """The seeds and settings at which each claim is judged again."""
    _check_tuned(config, study)
    moves = {}
    for name in judged_claims(config, study):
        settings, blame = config.claims[name].settings, config.merged.blame("claims", name)
        read = [narrowed(config.experiments[r.experiment], [r.at]) for r in settings.reads.values()]
        moves[name] = list(variations(read, tuned_of(config, name), blame))
    return moves


def nearby_jobs(
    config: Config,
    study: str,
    moves: Mapping[str, list[Variation]] | None = None,
    use_stores: bool = False,
) -> dict[str, Job]:
    """The jobs for these moves, by default all. They keep verdicts, and no runs.

    With `use_stores`, an experiment that a move leaves alone is read from the default run.
    """
    groups: dict[str, tuple[Variation, list[str]]] = {}
    for name, own in (moves_of(config, study) if moves is None else moves).items():
        for move in own:
            groups.setdefault(move.label, (move, []))[1].append(name)
    jobs = (
        _nearby(config, study, move, linked, use_stores)
        for move, claims in groups.values()
        for linked in _sharing_experiments(config, claims)
    )
    return {job.name: job for job in jobs}


def _sharing_experiments(config: Config, claims: list[str]) -> Iterator[list[str]]:
    """The smallest groups of claims such that no experiment is simulated for two of them."""
    reads = {name: set(config.claims[name].settings.experiments) for name in claims}
    groups: list[set[str]] = []
    for own in reads.values():
        joined = own.union(*(group for group in groups if group & own))
        groups = [*(group for group in groups if not group & own), joined]
    return ([name for name in claims if reads[name] & group] for group in groups)


def _nearby(
    config: Config, study: str, move: Variation, claims: list[str], use_stores: bool
) -> Job:
    settings = {name: config.claims[name].settings for name in claims}
    readings = [reading for own in settings.values() for reading in own.reads.values()]
    names = sorted({reading.experiment for reading in readings})
    simulations: dict[str, Any] = {}
    unmoved, parts = {}, []
    for name in names:
        choices = [reading.at for reading in readings if reading.experiment == name]
        experiment = narrowed(config.experiments[name], choices)
        if use_stores and not move.bears_on(experiment):
            unmoved[name] = layout_of(experiment)["attrs"]["results_id"]
        else:
            experiment = move.of(experiment)
            parts.append(whole(experiment).job)
            simulations[name] = {"layout": layout_of(experiment), "task": parts[-1].task}
    task = {
        "setting": move.label,
        "simulations": simulations,
        "unmoved": unmoved,
        "claims": {name: own.as_task() for name, own in settings.items()},
    }
    tests = (registry.find("claim", own.test or name).module for name, own in settings.items())
    modules = {"timingnets.jobs.nearby", *tests, *(m for part in parts for m in part.modules)}
    return Job(
        "nearby",
        f"{study}-{fingerprint([names, move.label])}",
        task,
        sorted(modules),
        sum(part.seconds for part in parts),
        sum(part.memory_bytes for part in parts),
    )


def tuned_of(config: Config, claim: str) -> dict[str, list[Any] | None]:
    own = config.claims[claim].settings.tuned
    study = config.studies[config.study_of("claims", claim) or ""]
    return study.about.tuned if own is None else own


def _check_tuned(config: Config, study: str) -> None:
    def parameters(claims: Iterable[str]) -> set[str]:
        names = (name for claim in claims for name in config.claims[claim].settings.experiments)
        present = (config.experiments[name] for name in names if name in config.experiments)
        return {
            key for experiment in present for key in experiment.protocol.parameters.model_fields
        }

    def refusal(names: Iterable[str], known: set[str]) -> str | None:
        return next((unknown("parameter", n, known) for n in names if n not in known), None)

    own, every = config.studies[study], config.entries_of(study, "claims")
    if not own.built_in and (cause := refusal(own.about.tuned, parameters(every))):
        raise own.layer.error(("study", "tuned"), cause)
    for claim in judged_claims(config, study):
        if cause := refusal(config.claims[claim].settings.tuned or (), parameters([claim])):
            raise config.merged.error(("claims", claim, "tuned"), cause)

"""The jobs that judge claims again nearby, and the tables that they leave."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from timingnets.config.loading import Config
from timingnets.config.variations import Variation, narrowed, variations
from timingnets.core import registry, sources
from timingnets.errors import unknown
from timingnets.plan.job import Job, digest_of, fingerprint, main_file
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
    return [name for name in config.entries_of(study, "claims") if not config.claims[name].change]


def identity(config: Config, claim: str, results_ids: Mapping[str, str]) -> str:
    """A hash of all the code and config behind a claim's rows."""
    settings = config.claims[claim].settings
    module = registry.find("claim", settings.test or claim).module
    code = digest_of((module, "timingnets.claims.judging"))
    asked = settings.model_dump(include={"test", "reads", "options"})
    return fingerprint([code, asked, results_ids, _tuned(config, claim)])


def table_paths(results: Path, study: str) -> tuple[Path, Path]:
    """A study's table as it is kept with the code, and as a run in this folder wrote it."""
    kept = sources.PACKAGE / "studies" / study / "robustness.csv"
    return kept, results / main_file("robustness", study)


def recorded_rows(path: Path) -> list[dict[str, str]]:
    """All the rows of one of `table_paths`; none if it has not been written."""
    if not path.is_file():
        return []
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def current_rows(
    results: Path, study: str, identities: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """Each claim's verdict by setting, from the rows whose code and config are unchanged."""
    rows: dict[str, dict[str, str]] = {}
    for path in table_paths(results, study):
        own: dict[str, dict[str, str]] = {}
        for row in recorded_rows(path):
            if row.get("identity") == identities.get(row.get("id", ""), ""):
                own.setdefault(row["id"], {})[row["setting"]] = row["verdict"]
        rows |= {name: verdicts for name, verdicts in own.items() if DEFAULT in verdicts}
    return rows


def nearby_jobs(config: Config, study: str) -> dict[str, Job]:
    """One job for each set of experiments and each variation. It keeps verdicts, and no runs."""
    _check_tuned(config, study)
    groups: dict[tuple[tuple[str, ...], str], tuple[Variation, list[str]]] = {}
    for name in judged_claims(config, study):
        settings = config.claims[name].settings
        read = [narrowed(config.experiments[r.experiment], [r.at]) for r in settings.reads.values()]
        for move in variations(read, _tuned(config, name), config.merged.blame("claims", name)):
            key = tuple(settings.experiments), move.label
            groups.setdefault(key, (move, []))[1].append(name)
    jobs = (_nearby(config, study, move, claims) for move, claims in groups.values())
    return {job.name: job for job in jobs}


def _nearby(config: Config, study: str, move: Variation, claims: list[str]) -> Job:
    settings = {name: config.claims[name].settings for name in claims}
    readings = [reading for own in settings.values() for reading in own.reads.values()]
    simulations: dict[str, Any] = {}
    parts = []
    for name in settings[claims[0]].experiments:
        choices = [reading.at for reading in readings if reading.experiment == name]
        experiment = move.of(narrowed(config.experiments[name], choices))
        parts.append(whole(experiment).job)
        simulations[name] = {"layout": layout_of(experiment), "task": parts[-1].task}
    task = {
        "setting": move.label,
        "simulations": simulations,
        "claims": {name: own.as_task() for name, own in settings.items()},
    }
    tests = (registry.find("claim", own.test or name).module for name, own in settings.items())
    modules = {"timingnets.jobs.nearby", *tests, *(m for part in parts for m in part.modules)}
    return Job(
        "nearby",
        f"{study}-{fingerprint([list(simulations), move.label])}",
        task,
        sorted(modules),
        sum(part.seconds for part in parts),
        sum(part.memory_bytes for part in parts),
    )


def _tuned(config: Config, claim: str) -> dict[str, list[Any] | None]:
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

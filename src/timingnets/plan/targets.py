"""The names that a user can ask for, and the files that each stands for."""

from collections.abc import Collection, Iterable
from pathlib import Path

from timingnets.config.loading import RULE_NAMES
from timingnets.plan.job import RESULTS, main_file
from timingnets.plan.products import WorkPlan
from timingnets.plan.robustness import TARGET, judged_claims

_ALWAYS_WRITTEN = ("png", "csv", "json")  # for each figure, whatever its formats


def targets_of(plan: WorkPlan) -> dict[str, list[str]]:
    """The files of each study, experiment and figure, and of `robustness`."""
    config = plan.config
    targets = {name: files_of("store", [name]) for name in plan.stores}
    targets |= {name: figure_files(plan, name) for name in plan.figures}
    for study in config.studies.keys() - {*targets, *RULE_NAMES}:
        entries = (n for part in ("experiments", "figures") for n in config.entries_of(study, part))
        targets[study] = [file for name in entries for file in targets[name]]
        targets[study] += files_of("claims", plan.claims_of(study))
    # A study called `map` would take the name of the rule `robustness_map`.
    judged = [study for study in config.studies if judged_claims(config, study) and study != "map"]
    tables = {f"{TARGET}_{study}": files_of("robustness", [study]) for study in judged}
    return {TARGET: [f"{RESULTS}/claims.csv", *files_of("robustness", judged)]} | tables | targets


def forced_by(plan: WorkPlan, names: Collection[str]) -> tuple[set[str], set[str]]:
    """The products and the shards that forcing these rules, targets and files makes again."""
    if not names:
        return set(), set()
    targets = targets_of(plan)
    by_target = {file for name in names for file in targets.get(name, ())}
    stems = {str(Path(name).with_suffix("")) for name in (*by_target, *names)}

    def is_named(kind: str, name: str) -> bool:
        return kind in names or files_of(kind, [name])[0].rpartition(".")[0] in stems

    jobs = (job for kind, own in plan.jobs.items() if kind != "shard" for job in own.values())
    products, shards = {job.product for job in jobs if is_named(job.kind, job.name)}, set()
    for name, own in plan.shards.items():
        store = plan.stores[name].product
        # The job of a store with one shard is the one that simulates it.
        whole = targets[name][0] in by_target or (len(own) == 1 and store in products)
        if again := {shard.name for shard in own if whole or is_named("shard", shard.name)}:
            products.add(store)
            shards |= again
    return products, shards


def files_of(kind: str, names: Iterable[str]) -> list[str]:
    """The main file of each of these jobs, as the rules name it."""
    return [f"{RESULTS}/{main_file(kind, name)}" for name in names]


def figure_files(plan: WorkPlan, name: str) -> list[str]:
    suffixes = (*_ALWAYS_WRITTEN, *_formats(plan, name))
    return [f"{RESULTS}/figures/{name}.{suffix}" for suffix in suffixes]


def figure_rules(plan: WorkPlan) -> list[tuple[str, tuple[str, ...], str]]:
    """A rule's outputs are fixed, so each set of formats has its own: name, formats, pattern.

    The commonest set has the rule `figure`, which also answers for names that are unknown.
    """
    groups: dict[tuple[str, ...], list[str]] = {}
    for name in plan.figures:
        groups.setdefault(_formats(plan, name), []).append(name)
    usual = max(groups, key=lambda formats: len(groups[formats]), default=("pdf",))
    others = {formats: "|".join(names) for formats, names in groups.items() if formats != usual}
    rules = [(f"figure.{'.'.join(key) or 'png'}", key, names) for key, names in others.items()]
    unclaimed = "".join(rf"(?!(?:{names})\.)" for names in others.values())
    return [("figure", usual, f"{unclaimed}.+"), *rules]


def _formats(plan: WorkPlan, figure: str) -> tuple[str, ...]:
    return tuple(sorted({*plan.config.figures[figure].style.formats} - {*_ALWAYS_WRITTEN}))

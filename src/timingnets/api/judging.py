"""`timingnets.judge`: a claim's verdict from Python."""

from functools import cache
from pathlib import Path
from typing import Any, cast

import pandas as pd
import xarray as xr

from timingnets.behaviour.by_subject import as_dataset
from timingnets.behaviour.tidy import tidy_measures
from timingnets.claims.judging import apply_test
from timingnets.config.claim import ClaimSettings, RoleRuns, bind
from timingnets.config.merging import Merged
from timingnets.config.reading import read_layer
from timingnets.config.schema import validated
from timingnets.config.studies import built_in_studies, gather
from timingnets.core import registry, sources
from timingnets.errors import InputError, unknown
from timingnets.measures.judgement import Judgement


def judge(
    claim_id: str, *runs: xr.Dataset | pd.DataFrame, study: str | Path | None = None, **options: Any
) -> Judgement:
    """Judge a claim on whatever runs you give it, by the code that the workflow uses.

    Args:
        claim_id: An id from claims.csv, or the name of a function under `@claim`.
        runs: A Dataset for each of the claim's roles, or for each experiment that it reads. Where
            the study picks a value from an axis, so does this, if the runs have that axis. For
            lab data, give what a reader returns.
        study: Your own YAML file, if the claim is in it.
        options: Values for the test's keyword arguments, in place of the study's.

    Returns:
        An object whose `verdict` is "reproduced", "differs", "inconclusive" or "not_judged".
        `measured`, `expected` and `reason` say why.

    >>> from timingnets import simulate
    >>> judge("net_is_scalar", simulate("timing_net", "peak", grid={"interval": [12]})).verdict
    'not_judged'
    """
    merged = _own(Path(study)) if study else _built_in()
    if claim_id in merged.sections["claims"]:
        blame = merged.blame("claims", claim_id)
        entry = validated(ClaimSettings, merged.sections["claims"][claim_id], blame)
        claim = bind(claim_id, entry, blame, has_axis=lambda experiment, axis: True)
        test, reads, options = claim.test or claim_id, claim.reads, claim.options | options
    elif claim_id in registry.names("claim"):
        roles = registry.find("claim", claim_id).declaration.roles
        test, reads = claim_id, {role: RoleRuns(experiment=role, at={}) for role in roles}
    else:
        known = [*merged.sections["claims"], *registry.names("claim")]
        raise InputError(unknown("claim", claim_id, known))
    declared = registry.find("claim", test).declaration
    for name in options.keys() - set(declared.options):
        raise InputError(f"{claim_id}: {unknown('option', name, declared.options)}")
    for name in set(declared.required) - options.keys():
        raise InputError(f"{claim_id}: the option {name} is missing")
    chosen = [
        (dataset, {axis: label for axis, label in reading.at.items() if axis in dataset.dims})
        for dataset, reading in zip(
            _by_role(claim_id, reads, tuple(map(_as_dataset, runs))), reads.values(), strict=True
        )
    ]
    return apply_test(test, chosen, options)


def _as_dataset(runs: xr.Dataset | pd.DataFrame) -> xr.Dataset:
    if isinstance(runs, pd.DataFrame) and "subject" in runs:
        return as_dataset(runs if "measure" in runs else tidy_measures(runs))
    return cast(xr.Dataset, runs)


def _by_role(
    claim_id: str, reads: dict[str, RoleRuns], runs: tuple[xr.Dataset, ...]
) -> list[xr.Dataset]:
    experiments = list(dict.fromkeys(own.experiment or own.dataset for own in reads.values()))
    if not all(isinstance(dataset, xr.Dataset) for dataset in runs):
        raise InputError(f"{claim_id}: runs are xarray Datasets, as `simulate` returns")
    if len(runs) == len(reads):
        return list(runs)
    if len(runs) == len(experiments):
        return [runs[experiments.index(own.experiment or own.dataset)] for own in reads.values()]
    raise InputError(f"{claim_id} takes runs for each of: {', '.join(reads)} (got {len(runs)})")


@cache
def _built_in() -> Merged:
    return Merged([read_layer(p) for p in built_in_studies(sources.workflow_root()).values()])


def _own(path: Path) -> Merged:
    root = sources.workflow_root()
    return Merged(gather(root, [read_layer(root / "config/config.yaml"), read_layer(path)])[0])

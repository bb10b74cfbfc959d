"""Fill in the values that experiments take from fits, once those have been run."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from timingnets.config.experiment import Experiment
from timingnets.config.loading import Config
from timingnets.errors import InputError
from timingnets.plan.job import RESULTS, main_file
from timingnets.plan.products import WorkPlan
from timingnets.plan.receipts import Receipts


def planned(config: Config, targets: Iterable[str] = (), results: Path = Path(RESULTS)) -> WorkPlan:
    """An experiment whose fit is not up to date keeps placeholders, and `awaits` it."""
    targets = list(targets)
    plan, receipts, ready = WorkPlan(config, targets, results), Receipts(results), {}
    for name, experiment in config.experiments.items():
        if experiment.awaits:
            fit = plan.stores[experiment.awaits]
            if receipts.is_made_by(fit.product, fit.hash):
                ready[name] = _filled(name, experiment, results / main_file("store", fit.name))
    if not ready:
        return plan
    return planned(replace(config, experiments=config.experiments | ready), targets, results)


def _filled(name: str, experiment: Experiment, store: Path) -> Experiment:
    from timingnets.store import fits  # it needs xarray, and is seldom used

    try:
        return experiment.filled(fits.lent(store, experiment.loans))
    except InputError as error:
        raise InputError(f"experiments.{name}.values_from: {error}") from None

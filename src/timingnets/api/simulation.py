"""`timingnets.simulate`: an experiment from Python."""

import sys
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import xarray as xr
from pydantic import Field
from threadpoolctl import threadpool_limits
from tqdm.auto import tqdm

from timingnets.config.experiment import ConfigContext, expand
from timingnets.config.packaged import packaged_datasets
from timingnets.config.reading import Keys, as_written
from timingnets.config.schema import ExperimentSettings, Seed, validated
from timingnets.config.values_from import Lender
from timingnets.core import sources
from timingnets.errors import InputError
from timingnets.parameters import Count
from timingnets.plan.layout import layout_of
from timingnets.plan.shards import whole
from timingnets.running.batches import Batch, one_by_one, simulate_shard
from timingnets.running.blocks import Placed
from timingnets.running.threads import Stoppable
from timingnets.store.datasets import as_dataset
from timingnets.store.fits import fit_points, lent

MAX_BYTES = 20e9


class _Options(Seed):
    cores: Count = Field(ge=1, le=1024)


def simulate(
    model: str | Sequence[str],
    protocol: str,
    *,
    grid: Mapping[str, Any] | None = None,
    replicates: int = 1,
    seed: int = 1,
    cores: int = 1,
    progress: bool | None = None,
    values_from: xr.Dataset | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Run an experiment, and return the Dataset that the workflow would store for it.

    Its dimensions are the grid's axes, `replicate`, then each variable's own. Bad arguments raise
    `InputError`, and a parameter that has no effect gives a warning.

    Args:
        model: A model's name, or several, which make the first axis, `model`.
        protocol: A procedure, or one of the model's own protocols.
        grid: Each axis's parameter and its values. Every combination is run.
        replicates: Runs at each point of the grid.
        seed: Seeds every run's random numbers.
        cores: How many to use. It changes no number.
        progress: Whether work that lasts over a second shows a progress bar. By default it does
            in a terminal or a notebook.
        values_from: A fit, whose values the model takes unless they are given here.
        **parameters: Fixed values. Each goes to those of the models that have it.
            `help(timingnets.catalogue)` leads to the models and their parameters.

    >>> runs = simulate("timing_net", "peak", grid={"hidden_size": [5, 20]}, replicates=3)
    >>> runs.response.dims
    ('hidden_size', 'replicate', 'step')
    """
    options = validated(_Options, as_written({"seed": seed, "cores": cores}), _blame)
    given = {"model": model, "protocol": protocol, "replicates": replicates, "set": parameters}
    settings = validated(ExperimentSettings, as_written(given | {"grid": grid or {}}), _blame)
    context = ConfigContext(_blame, options.seed, {}, lambda _: Path.cwd(), packaged_datasets())
    if values_from is None:
        experiment = expand(settings, context)
    else:
        lender = Lender("the fit", fit_points(values_from), {})
        experiment = expand(settings, replace(context, lender=lender))
        experiment = experiment.filled(lent(values_from, experiment.loans))
    for note in experiment.notes:
        warnings.warn(note, stacklevel=2)
    job = whole(experiment).job
    if job.memory_bytes > MAX_BYTES:
        size = f"the result would take {job.memory_bytes / 1e9:,.0f} GB of memory"
        raise _blame((), f"{size}; the limit is {MAX_BYTES / 1e9:.0f}. Run it in the workflow")
    if progress is None:
        progress = sys.stderr.isatty() or "ipykernel" in sys.modules

    def execute(batches: Iterable[Batch]) -> Iterator[list[Placed]]:
        done = one_by_one(batches)
        if options.cores > 1:
            is_ours = all(map(sources.is_ours, job.modules))
            done = cleanup.enter_context(closing(_in_parallel(batches, options.cores, is_ours)))
        with tqdm(total=experiment.runs, unit="run", delay=1, disable=not progress) as bar:
            for parts in done:
                bar.update(sum(len(places) for places, _ in parts))
                yield parts

    with ExitStack() as cleanup:
        return as_dataset(layout_of(experiment), simulate_shard(job.task, execute), job.modules)


def _in_parallel(batches: Iterable[Batch], cores: int, is_ours: bool) -> Generator[list[Placed]]:
    """A user's code may exist only in this process, so it gets threads. Kernels free the GIL."""
    from joblib import Parallel, delayed  # slow to import, and seldom needed

    prefer = "processes" if is_ours else "threads"
    pool = Parallel(cores, return_as="generator", max_nbytes=None, prefer=prefer)
    # A thread that finishes restores the limit that it found, and that must not free the others.
    with threadpool_limits(1), closing(Stoppable()) as threads:
        run = Batch.__call__ if is_ours else threads.run
        yield from pool(delayed(run)(batch) for batch in batches)


def _blame(keys: Keys, cause: str) -> InputError:
    place = ".".join(keys[1:] if keys[:1] == ("set",) else keys)
    return InputError(f"{place or 'simulate'}: {cause}")

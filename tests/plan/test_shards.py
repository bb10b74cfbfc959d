import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workflow.project import ROOT
from timingnets import InputError
from timingnets.config.experiment import ConfigContext, expand
from timingnets.config.packaged import packaged_datasets
from timingnets.config.schema import ExperimentSettings
from timingnets.core import registry, sources
from timingnets.plan.shards import BUDGET_SECONDS, cut


def experiment(grid, replicates, **given):
    settings = ExperimentSettings(
        model="timing_net", protocol="peak", grid=grid, replicates=replicates, set=given
    )
    return expand(settings, ConfigContext(lambda _, c: InputError(c), 1, {}, lambda _: Path(), {}))


def runs_added(before, after):
    old = {shard.name for shard in cut(before)}
    return sum(shard.runs for shard in cut(after) if shard.name not in old)


@given(st.integers(1, 150), st.integers(1, 4), st.integers(1, 3000), st.sampled_from([5, 2000]))
def test_shards_hold_each_run_once_within_the_budget(first, second, replicates, trials):
    grid = {"pause": list(range(first)), "interval": [10 * 3**i for i in range(second)]}
    covered = np.zeros((first, second, replicates), int)
    for shard in cut(experiment(grid, replicates, trials=trials)):
        covered[tuple(slice(*span) for span in shard.region)] += 1
        assert shard.job.seconds <= BUDGET_SECONDS
    assert (covered == 1).all()


def test_a_cheap_experiment_is_one_shard():
    assert len(cut(experiment({"hidden_size": [2, 5, 10, 20, 50]}, 5))) == 1


def test_a_new_value_on_the_first_axis_runs_alone():
    def sweep(values):
        grid = {"decay": [0.5 + 0.02 * i for i in range(values)], "pause": [60, 70, 80, 90, 100]}
        return experiment(grid, 1000, trials=200)

    assert runs_added(sweep(20), sweep(21)) == 5000


def test_more_replicates_rerun_only_the_last_block():
    assert runs_added(experiment({}, 40_000), experiment({}, 41_000)) < 1000 + 8192


def test_a_long_axis_of_cheap_points_does_not_take_a_job_each():
    assert len(cut(experiment({"decay": {"start": 0, "stop": 1, "count": 5000}}, 5))) < 40


def test_planning_the_defaults_imports_no_numerical_library():
    code = (
        "import sys, pathlib; from timingnets.cli.project import plan_for; plan_for([]);"
        "print({'numpy', 'numba', 'xarray', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "set()\n", done.stderr


@pytest.mark.parametrize("other_axis_first", [False, True])
def test_each_fitted_model_has_shards_of_its_own(other_axis_first):
    axes = [("timer", ["diffusion", "set", "let", "timing_net"]), ("nets", [1, 2])]
    given = {"dataset": "peak_rats", "candidates": 2, "descents": 1, "folds": 2}
    settings = ExperimentSettings(
        model="animal_fit",
        protocol="fit",
        grid=dict(axes[:: -1 if other_axis_first else 1]),
        set=given,
    )
    context = ConfigContext(
        lambda _, c: InputError(c), 1, {}, lambda _: Path(), packaged_datasets()
    )
    edited = registry.find("model", "diffusion").module
    for shard in cut(expand(settings, context)):
        is_behind = edited in sources.closure(shard.job.modules)
        assert is_behind == (shard.job.task["shared"]["timer"] == "diffusion")

"""The figure kinds on grids that the default study does not have."""

import numpy as np
import pytest

from timingnets import plot, simulate
from timingnets.errors import InputError

SMALL = {"trials": 30, "test_trials": 4, "population_size": 8, "trial_ms": 700, "seed": 1000}
KINDS = ["activity", "rasters", "signals", "weights", "responses", "learning", "accuracy", "sweep"]
KINDS += ["checkpoints", "overlap"]


def draw(kind, runs):
    return plot(f"consolidation.{kind}", {"mine": runs})


@pytest.fixture(scope="module")
def ragged():
    """One run at each point, with unlike numbers of cues, and runaways."""
    grid = {"reward_inhibition": [True, False], "reward_times_ms": [[300], [250, 400]]}
    return simulate(
        "spiking_net",
        "reward_timing",
        grid=grid,
        record_details=True,
        learning_rate=0.02,
        test_every=10,
        follower_size=3,
        **SMALL,
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_a_table_names_each_grid_point_and_its_own_cues(kind, ragged):
    table = draw(kind, ragged).table
    if kind == "weights":
        assert table.groupby("reward_times_ms")["pre"].max().tolist() == [15, 7]
    else:
        assert table.groupby("reward_times_ms")["cue"].max().tolist() == [2, 1]


@pytest.mark.parametrize("kind", ["spread", "decoder"])
def test_errors_are_pooled_by_reward_time(kind, ragged):
    table = draw(kind, ragged.isel(reward_inhibition=[0])).table
    assert table["reward_time"].unique().tolist() == [250, 300, 400]


def test_ablations_show_the_latest_cue_in_three_conditions():
    grid = {"reward": [False, True], "reward_inhibition": [True, False]}
    runs = simulate("rate_net", "reward_timing", grid=grid, reward_times_ms=[400, 300], **SMALL)
    table = draw("ablations", runs).table
    assert set(table["reward_time"]) == {400}
    assert len(table.groupby(["reward", "reward_inhibition"])) == 3


def test_no_line_passes_through_a_run_that_never_ends(ragged):
    lines = [line for ax in draw("sweep", ragged).axes for line in ax.lines]
    joined = [line.get_ydata() for line in lines if line.get_linestyle() == "-"]
    assert joined and np.nanmax(np.concatenate(joined)) < SMALL["trial_ms"]


def test_a_sweep_shows_and_counts_runaways(ragged):
    drawing = draw("sweep", ragged)
    lines = [line for ax in drawing.figure.axes for line in ax.lines if line.get_marker() == "^"]
    assert np.concatenate([line.get_ydata() for line in lines]).tolist() == [700] * 3
    assert np.isinf(drawing.table["end_time"]).sum() == 3
    assert "2 of 4 runs ran away" in drawing.note


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("weights", "needs `record_details: true`"),
        ("rasters", "only experiments on spiking_net"),
        ("responses", "with a `follower_size`"),
        ("ablations", "needs a grid over reward and reward_inhibition"),
        ("trace", "needs a grid over trace_ms"),
        ("checkpoints", "needs a `test_every`"),
        ("overlap", "to be run on spiking_net"),
        ("sweep", "no grid to sweep along"),
        ("spread", "no spread; add noise"),
    ],
)
def test_an_unsuitable_experiment_is_refused(kind, message):
    with pytest.raises(InputError, match=message):
        draw(kind, simulate("rate_net", "reward_timing", reward_times_ms=[300, 400], **SMALL))

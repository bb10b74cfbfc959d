import pytest
import xarray as xr

from tests.models.innate_net.samples import TINY
from timingnets import simulate


def test_innate_training_lets_a_chaotic_net_time_what_its_readout_alone_cannot():
    small = {"size": 300, "density": 0.25, "gain": 2, "interval_ms": 700, "lyapunov": True}
    runs = simulate("innate_net", "timing", **small, grid={"recurrent_trials": [0, 25]}, seed=1000)
    before, after = (runs.isel(replicate=0, recurrent_trials=k) for k in (0, 1))
    assert before.r_squared < 0.6 and after.r_squared > 0.9
    assert after.output.idxmax("time") == pytest.approx(700, abs=10)
    exponents = runs.lyapunov_exponent.sel(trajectory="trained input").values.ravel()
    assert exponents[0] > exponents[1] + 2


def test_analyses_and_neighbours_in_a_grid_change_no_score():
    alone = simulate("innate_net", "timing", **TINY, interval_ms=100)
    analyses = {"test_noises": [1, 0], "peak_times_ms": [50, 20], "record_trials": True}
    grid = simulate("innate_net", "timing", **TINY, **analyses, grid={"interval_ms": [300, 100]})
    xr.testing.assert_equal(alone.r_squared, grid.r_squared.sel(interval_ms=100, drop=True))
    quiet, loud = grid.noisy_r_squared.sel(interval_ms=100, test_noise=[0, 1]).values[0]
    assert quiet > loud

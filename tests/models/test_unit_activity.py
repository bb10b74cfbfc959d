"""`record_activations` in the nets' own protocols: the same runs, with their units."""

import numpy as np
import pytest
import xarray as xr

from timingnets import simulate

POOL = {"size": 20, "training_trials": 8, "test_trials": 6}
INNATE = {"size": 20, "recurrent_trials": 0, "readout_trials": 1, "test_trials": 3}


def recorded(model, protocol, **given):
    plain = simulate(model, protocol, **given)
    runs = simulate(model, protocol, record_activations=True, **given)
    assert "unit_activity" not in plain and runs.unit_activity.notnull().all()
    xr.testing.assert_equal(runs[list(plain)].reindex_like(plain), plain)
    return runs.isel(replicate=0)


def test_the_reservoirs_rates_give_its_output():
    runs = recorded("reservoir", "discrimination", record_trials=True, record_weights=True, **POOL)
    read = np.einsum("n,tns->ts", runs.readout_weights, runs.unit_activity)
    np.testing.assert_allclose(read, runs.trial_output, atol=1e-5)
    mean = recorded("reservoir", "discrimination", **POOL).unit_activity
    xr.testing.assert_allclose(mean, runs.unit_activity.mean("trial"), atol=1e-6)
    assert abs(mean.sel(step=10)).mean() > 3 * abs(mean.sel(step=0)).mean()


def test_a_rhythms_rates_give_its_output_once_learning_is_over():
    runs = recorded("reservoir", "periodic", size=20, training_periods=1, test_periods=1)
    rates, output = runs.unit_activity.values[:, 70:].T.astype(float), runs.output.values[70:]
    np.testing.assert_allclose(rates @ np.linalg.lstsq(rates, output)[0], output, atol=1e-6)


def test_the_innate_nets_rates_are_those_of_its_test_trials():
    runs = recorded("innate_net", "timing", interval_ms=100, record_trials=True, **INNATE)
    shown = runs.trial_rates.sel(condition="unperturbed").dropna("unit")
    np.testing.assert_allclose(runs.unit_activity[:, :3], shown, atol=1e-6)
    first, second = recorded("innate_net", "motor", drawing_ms=50, **INNATE).unit_activity
    assert abs(first - second).sel(step=0).mean() > 0.3


@pytest.mark.parametrize("task", ["jittered_onset", "fixed_onset"])
def test_lenss_hidden_units_move_at_the_first_pulse(task):
    given = {"task": task, "updates": 1, "training_trials": 2, "test_trials": 4}
    units = recorded("lens_net", "discrimination", **given).unit_activity
    moves = abs(units.diff("step")).mean("unit")
    assert moves[:2].max() > 3 * moves.median()


def test_lens_adds_its_hidden_units_to_its_outputs():
    groups = [
        {"name": "in", "size": 2, "kind": "input"},
        {"name": "hidden", "size": 3},
        {"name": "out", "size": 1, "kind": "output"},
    ]
    given = {"groups": groups, "projections": ["in -> hidden", "hidden -> out"], "updates": 1}
    runs = recorded("lens_net", "examples", examples="timingnets:xor.ex", **given)
    assert set(runs["unit"].values) == {"out:0", "hidden:0", "hidden:1", "hidden:2"}
    np.testing.assert_equal(
        *(runs[v].sel(unit="out:0").values for v in ("unit_activity", "output"))
    )

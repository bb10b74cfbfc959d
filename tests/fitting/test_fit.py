import numpy as np
import pytest
import xarray as xr

from tests.behaviour.samples import CODES, made_up_trials, medpc_export, write
from tests.fitting.samples import SMALL, STOP, animals, fit, table
from timingnets import simulate


def test_a_held_out_animal_plays_no_part_in_its_prediction(tmp_path):
    trials = made_up_trials()
    late = made_up_trials(peak=1.8).query("subject == 'S0'")
    changed = trials.query("subject != 'S0'").to_csv() + late.to_csv(header=False)
    before, after = (
        simulate("animal_fit", "fit", dataset=path, **SMALL).isel(replicate=0, searched=0)
        for path in (table(tmp_path, trials), write(tmp_path, changed, "changed.csv"))
    )
    same = before.held_out_estimate == after.held_out_estimate
    assert same.values.tolist() == [True, False, False]
    assert after.held_out_error[0] > before.held_out_error[0]
    miss = after.observed[1:].mean("subject") - after.observed[0]
    assert after.others_error[0] == pytest.approx(float((miss**2).mean() ** 0.5))


def test_a_fit_is_the_same_to_the_bit_alone_in_a_grid_from_med_pc_and_from_a_frame(tmp_path):
    trials = made_up_trials(2, interval=60)
    path, small = table(tmp_path, trials), SMALL | {"seconds_per_step": 4, "own_pauses": False}
    alone = simulate("animal_fit", "fit", dataset=path, **small)
    grid = {"scaling": ["learned_rates", "none"]}
    within = simulate("animal_fit", "fit", dataset=path, grid=grid, **small).sel(scaling="none")
    export = {"file": write(tmp_path, medpc_export(trials), "rats.txt"), "medpc": CODES}
    exported = simulate("animal_fit", "fit", dataset=export, **small)
    xr.testing.assert_equal(alone, simulate("animal_fit", "fit", dataset=trials, **small))
    xr.testing.assert_equal(alone, within.reset_coords(drop=True))
    xr.testing.assert_equal(alone, exported)


def test_one_animal_or_a_silent_one_is_no_obstacle(tmp_path):
    text = made_up_trials(1).to_csv(index=False) + "mute,1,1,probe,20,60,\n"
    fit = simulate("animal_fit", "fit", dataset=write(tmp_path, text), **SMALL).isel(replicate=0)
    assert fit.fit_error.notnull().values.tolist() == [True, False]
    assert fit.held_out_error.isnull().all()


def test_each_timer_on_the_grid_fits_its_own_parameters(tmp_path):
    search = {"decay": [0.6, 0.96], "start_threshold": [0.3, 1.2]}
    given = SMALL | {"dataset": table(tmp_path, made_up_trials(peak=1.3)), "search": search}
    fit = simulate("animal_fit", "fit", grid={"timer": ["timing_net", "diffusion"]}, **given)
    assert fit.estimate.notnull().values[:, 0].tolist() == [[True, False], [False, True]]
    given |= {"search": {}, "start_threshold": 0.3, "timer": "diffusion"}
    with pytest.warns(UserWarning, match="has no effect in this experiment"):
        unfitted = simulate("animal_fit", "fit", **given)
    assert fit.held_out_error.sel(timer="diffusion").mean() < 0.7 * unfitted.held_out_error.mean()


def test_a_fit_whose_nets_blow_up_is_marked_and_has_no_error_to_quote(tmp_path):
    given = {"dataset": table(tmp_path, made_up_trials()), "search": {}, "training_trials": 20}
    fit = simulate("animal_fit", "fit", grid={"extinction_rate": [0.01, 1e300]}, **given)
    assert fit.diverged.values.tolist() == [[0], [1]]
    assert fit.held_out_error[0].notnull().all() and fit.held_out_error[1].isnull().all()


def test_each_subject_gets_its_own_value_and_is_tested_on_its_other_trials():
    found = fit(animals([1.25, 2.0]), search=STOP, fit_to="each_subject").squeeze("searched")
    np.testing.assert_allclose(found.subject_estimate, [1.25, 2.0], atol=0.1)
    assert found.subject_estimate_high[0] < found.subject_estimate_low[1]
    assert (found.held_out_error < found.others_error / 2).all()


def test_groups_and_conditions_are_fitted_apart():
    trials = animals([1.25, 2.0])
    grouped = {"file": trials, "group": {"early": "S0", "late": "S1"}}
    found = fit(grouped, search=STOP, grid={"group": ["early", "late"]}, folds=0, nets=16)
    np.testing.assert_allclose(found.estimate.squeeze(), [1.25, 2.0], atol=0.1)
    one = trials.assign(
        condition=trials.subject, trial=trials.trial + 1000 * (trials.subject == "S1")
    )
    found = fit(one.assign(subject="R"), search=STOP, condition="S1", folds=0, nets=16)
    assert found.estimate.item() == pytest.approx(2.0, abs=0.1)

import json

import pytest
import xarray as xr

from tests.behaviour.samples import made_up_trials
from timingnets import InputError, simulate

STUDY = """
datasets:
  rats: {file: rats.csv}
experiments:
  my_fit:
    model: animal_fit
    protocol: fit
    set: {dataset: rats, training_trials: 30, candidates: 3, descents: 1, nets: 1, folds: 0,
          test_nets: 1, clock_spread: 0.1, search: {memory_bias: [0.7, 1.6], noise: [0.1, 0.3]}}
    grid: {timer: [set, diffusion]}
  later:
    model: set
    protocol: peak
    values_from: my_fit
    set: {interval: 20, trials: 40}
figures:
  curves: {kind: curves, experiment: later}
"""


def test_another_experiment_takes_a_fits_values_and_follows_its_data(project):
    project.write("study.yaml", STUDY)
    for peak in 0.9, 1.3:
        project.write("rats.csv", made_up_trials(3, 12, peak=peak).to_csv())
        project.timingnets("run", "study.yaml", "--cores", "1")
        fit, later = project.store("my_fit"), project.store("later")
        bias = fit.estimate.sel(timer="set", searched="memory_bias").item()
        assert bias == pytest.approx(peak, abs=0.15)
        assert json.loads(later.attrs["parameters"])["memory_bias"] == bias
    given = {"interval": 20, "trials": 40}
    xr.testing.assert_equal(later, simulate("set", "peak", values_from=fit, **given))
    typed = simulate("set", "peak", memory_bias=bias, clock_spread=0.1, **given)
    xr.testing.assert_equal(later, typed)
    own = simulate("set", "peak", values_from=fit.sel(timer="set"), memory_bias=2, **given)
    assert json.loads(own.attrs["parameters"])["memory_bias"] == 2
    with pytest.raises(InputError, match="values_from: the fit has no point with timer let"):
        simulate("let", "peak", values_from=fit)

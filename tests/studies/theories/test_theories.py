"""The study's tests, on invented units whose answer is known."""

import numpy as np
import pytest
import xarray as xr

from timingnets import plot, simulate
from timingnets.measures.judgement import verdict_of
from timingnets.studies.theories import claims

INTERVAL = xr.DataArray(values := [12, 24, 36, 48, 60], {"interval": values})
TIME = xr.DataArray(np.arange(0.5, 60), {"step": np.arange(1, 61)})
PLACE = xr.DataArray(np.linspace(0.1, 0.9, 20), {"unit": np.arange(20)})
TESTS = (
    claims.units_rescale,
    claims.units_keep_their_order,
    claims.units_widen,
    claims.centres_move_as_in_striatum,
)


def bumps(time, place=PLACE, width=None):
    return np.exp(-(((time - place) / (width or 0.05 + 0.15 * place)) ** 2))


SHUFFLED = xr.where(
    INTERVAL == 12, PLACE.copy(data=np.random.default_rng(0).permutation(PLACE)), PLACE
)
CASES = {
    "striatal": (bumps(TIME / INTERVAL), "yyyy"),
    "of one width": (bumps(TIME / INTERVAL, width=0.08), "yyny"),
    "in a new order": (bumps(TIME / INTERVAL, SHUFFLED), "nnyy"),
    "over by step 12": (bumps(TIME / 12) + 0 * INTERVAL, "nnyn"),
    "ramps": (PLACE * TIME / INTERVAL, "ynny"),
    "ramps that ignore the interval": (PLACE * TIME / 60 + 0 * INTERVAL, "nnny"),
}


@pytest.mark.parametrize("case", CASES)
def test_each_test_passes_the_right_units_and_fails_the_wrong(case):
    units, expected = CASES[case]
    units = units.expand_dims(replicate=8).transpose("interval", "replicate", "unit", "step")
    noisy = units + 0.002 * np.random.default_rng(1).standard_normal(units.shape)
    runs = xr.Dataset({"unit_activity": noisy})
    verdicts = [verdict_of(test(runs)).verdict for test in TESTS]
    assert verdicts == [{"y": "reproduced", "n": "differs"}[letter] for letter in expected]


@pytest.mark.parametrize("kind", ["units", "stretch", "codes"])
def test_the_figures_draw_one_model_alone(kind):
    given = {"grid": {"interval": [12, 24]}, "rounds": 1, "record_activations": True}
    figure = plot(f"theories.{kind}", simulate("let", "serial_intervals", **given))
    assert any(ax.lines for ax in figure.axes)

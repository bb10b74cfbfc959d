import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from timingnets import InputError
from timingnets.core import registry
from timingnets.measures import curves
from timingnets.measures.procedures import summit
from timingnets.measures.scalar_range import superposition
from timingnets.measures.starts_stops import starts_stops

STEP = xr.DataArray(np.arange(1, 601), dims="step").pipe(lambda step: step.assign_coords(step=step))
INTERVAL = xr.DataArray([48, 96, 192], coords={"interval": [48, 96, 192]})


def gaussian(centre, deviation):
    return np.exp(-0.5 * ((STEP - centre) / deviation) ** 2)


@given(st.integers(150, 400), st.floats(10, 60), st.floats(0.01, 100))
def test_peak_and_width_of_a_gaussian(centre, deviation, height):
    curve = (height * gaussian(centre, deviation)).where(STEP < 590)
    assert curves.peak_time(curve, "step") == centre
    assert float(curves.width(curve, "step")) == pytest.approx(2.35482 * deviation, rel=1e-3)
    assert curves.final_value(curve, "step") == curve.sel(step=589)


@pytest.mark.parametrize(
    "curve",
    [STEP / 600, 1 / STEP, STEP.clip(max=300), 0.3 + 1e-16 * np.sin(STEP), gaussian(300, 50)[:300]],
    ids=["rises", "falls", "levels off", "flat but for rounding", "cut at its peak"],
)
def test_the_end_of_a_curve_does_not_stand_in_for_a_peak(curve):
    for measure in curves.peak_time, curves.width, summit:
        assert measure(curve, "step").isnull()


def test_a_probe_that_ends_before_the_fall_gives_a_rise_and_no_width():
    cut = gaussian(300, 50).where(STEP < 340)
    rise, fall = curves.half_height_times(cut, "step")
    assert float(rise) == pytest.approx(300 - 50 * 1.17741, abs=0.01)
    assert fall.isnull() and curves.width(cut, "step").isnull()
    assert curves.peak_time(cut, "step") == 300


def test_probes_shorter_than_three_intervals_do_not_superpose_on_their_last_value():
    assert superposition(gaussian(INTERVAL, 0.4 * INTERVAL).where(STEP <= 2 * INTERVAL)).isnull()


def test_one_interval_does_not_superpose_with_itself():
    assert superposition(gaussian(INTERVAL[:1], 20)).isnull()


def test_the_order_of_samples_does_not_matter_and_their_labels_must_be_numbers():
    curve = gaussian(300, 50)
    shuffled = curve[np.random.default_rng(0).permutation(600)]
    assert curves.width(shuffled, "step") == curves.width(curve, "step")
    assert curves.on_relative_time(shuffled, "step", 99).equals(
        curves.on_relative_time(curve, "step", 99)
    )
    with pytest.raises(InputError, match="labels of cue are not numbers"):
        curves.peak_time(xr.DataArray([0, 1, 0], {"cue": list("abc")}), "cue")


def test_responding_to_the_end_of_a_trial_has_no_stop():
    run = starts_stops(xr.DataArray([0, 0, 0, 5, 5, 5, np.nan], {"step": range(1, 8)}), "step")
    assert run["start"] == 3.5 and run["stop"].isnull()


def first_crossing(times, values):
    """From the first maximum onwards, one sample at a time."""
    for index in range(1, len(values)):
        if values[index] < values[0] / 2 and values[0] > 0:
            pair = [index, index - 1]
            return np.interp(values[0] / 2, values[pair], times[pair])
    return np.nan


@pytest.mark.parametrize("missing", [0, 0.3, 0.9])
def test_many_curves_at_once_measure_as_each_does_alone(missing):
    random = np.random.default_rng(1)
    times, at = np.cumsum(random.uniform(0.5, 2, 9)), random.uniform(0, 14, 400)
    values = random.integers(-1, 6, (400, 9)) * np.where(
        random.random((400, 9)) < missing, np.nan, 1
    )
    expected = np.full((400, 4), np.nan)
    for row, own, time in zip(expected, values, at, strict=True):
        t, v = times[~np.isnan(own)], own[~np.isnan(own)]
        if len(v):
            peak = v.argmax()
            row[0] = t[peak] if v[peak] > max(v[0], v[-1]) else np.nan
            row[1:3] = first_crossing(t[peak::-1], v[peak::-1]), first_crossing(t[peak:], v[peak:])
            reach = np.diff(times).max()
            row[3] = np.interp(time, t, v) if t[0] - reach <= time <= t[-1] + reach else np.nan
    curve = xr.DataArray(values.T, {"t": times}, ("t", "run"))
    found = [curves.peak_time(curve, "t"), *curves.half_height_times(curve, "t")]
    found.append(
        curves.on_relative_time(curve, "t", xr.DataArray(at, dims="run"), np.ones(1))[:, 0]
    )
    np.testing.assert_allclose(np.transpose(found), expected, atol=1e-12)


@pytest.mark.parametrize("name", registry.names("measure"))
def test_a_missing_curve_measures_nan(name):
    assert registry.find("measure", name).target(STEP * np.nan, "step").isnull()


def test_a_silent_curve_has_no_peak():
    assert curves.peak_time(STEP * 0.0, "step").isnull()
    assert curves.width(STEP * 0.0, "step").isnull()


def test_superposition_is_zero_only_for_curves_that_scale():
    scalar = INTERVAL * gaussian(INTERVAL, 0.4 * INTERVAL)
    assert superposition(scalar) < 1e-12
    shapes = [np.exp(-0.5 * ((np.arange(1, 37) / 12 - 1) * t / 20) ** 2) for t in INTERVAL.values]
    fixed_width = superposition(gaussian(INTERVAL, 20))
    assert float(fixed_width) == pytest.approx(np.sqrt(np.var(shapes, axis=0).mean()))


def test_early_level_reads_the_first_quarter():
    assert curves.early_level(STEP / 300, "step", INTERVAL).values == pytest.approx(
        INTERVAL.values / 2400
    )

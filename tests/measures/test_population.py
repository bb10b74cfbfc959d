from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from timingnets import InputError
from timingnets.measures.population import dimensions, sequentiality, stretch, time_decoding_error

PLACES = np.linspace(0.05, 0.95, 30)[:, None]
SHAPES = {
    "sequence": lambda t: np.exp(-(((t - PLACES) / 0.04) ** 2)),
    "ramps": lambda t: 5 + (PLACES - 0.3) * t,
    "decays": lambda t: np.exp(-t / PLACES),
}


def population(shape, interval=50, steps=None):
    step = np.arange(1, (steps or interval) + 1)
    return xr.DataArray(SHAPES[shape](step / interval), {"step": step}, ("unit", "step"))


def noise(seed, *shape):
    values = np.random.default_rng(seed).standard_normal(shape)
    return xr.DataArray(values, dims=("trial", "unit", "step")[-len(shape) :])


def padded(activity):
    labelled = activity.assign_coords(unit=activity["unit"], step=activity["step"])
    return labelled.reindex(unit=np.arange(50), step=np.arange(300))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("factor", [0.5, 1, 1.3, 2, 5])
def test_stretch_is_that_of_the_activity_and_not_of_the_record(shape, factor):
    first = population(shape)
    for steps in (50, 100, 250):
        second = population(shape, 50 * factor, steps)
        assert stretch(first, second) == pytest.approx(factor, rel=0.01)
        assert stretch(second, first) == pytest.approx(1 / factor, rel=0.01)


@pytest.mark.parametrize("shape", SHAPES)
def test_stretch_survives_noise(shape):
    first, second = (population(shape, n) + 0.1 * noise(n, 30, n) for n in (50, 100))
    assert stretch(first, second) == pytest.approx(2, rel=0.08)


def test_stretch_matches_units_by_label_and_finds_none_between_strangers():
    first, second = (padded(population("sequence", n)) for n in (50, 100))
    backwards = second.isel(unit=slice(None, None, -1), step=slice(None, None, -1))
    assert stretch(first, 1.5 * backwards) == pytest.approx(2, rel=0.02)
    assert stretch(first, backwards.assign_coords(unit=np.arange(-20, 30))).isnull()
    assert all(stretch(noise(k, 30, 50), noise(k + 9, 30, 100)).isnull() for k in range(5))


def test_sequences_score_high_and_ramps_and_noise_low():
    assert sequentiality(xr.DataArray(np.eye(20), dims=("unit", "step"))) == pytest.approx(1)
    in_pairs = xr.DataArray(np.eye(10).repeat(2, axis=0), dims=("unit", "step"))
    assert sequentiality(in_pairs - 3) == pytest.approx(np.sqrt(1 - np.log(2) / np.log(20)))
    assert sequentiality(population("sequence")) > 0.7
    assert sequentiality(population("decays")) == 0
    assert sequentiality(population("ramps")) < 0.2
    assert 0.1 < sequentiality(noise(0, 50, 100)) < 0.2


def test_dimensions_count_independent_time_courses():
    waves = np.sin(2 * np.pi * np.arange(1, 4)[:, None] * np.arange(60) / 60)
    mixing = np.linalg.qr(noise(0, 12, 3).values)[0]
    assert dimensions(xr.DataArray(7 + mixing @ waves, dims=("unit", "step"))) == pytest.approx(3)
    unequal = xr.DataArray(waves[:2] * [[1], [2]], dims=("unit", "step"))
    assert dimensions(unequal) == pytest.approx(25 / 17)
    assert dimensions(population("ramps")) == pytest.approx(1)
    assert dimensions(noise(0, 10, 2000)) == pytest.approx(10, rel=0.03)


def test_a_clock_whose_pace_varies_has_an_error_in_proportion_to_time():
    paces = 1 + 0.1 * np.random.default_rng(0).standard_normal(100)
    trials = xr.concat([population("ramps", 100 / pace, 100) for pace in paces], "trial")
    errors = time_decoding_error(trials).sel(step=[30, 50, 70])
    np.testing.assert_allclose(errors / errors["step"], paces.std(), rtol=0.05)


def test_decoding_is_perfect_without_noise_and_at_chance_with_nothing_else():
    alike = xr.concat(
        [population("sequence", 50, steps) for steps in (50, 50, 30)], "trial", join="outer"
    )
    assert (time_decoding_error(alike) == 0).all()
    # A decoder that had seen the trial itself would read this noise perfectly.
    errors = time_decoding_error(noise(0, 8, 200, 40))
    assert np.sqrt((errors**2).mean()) == pytest.approx(40 / np.sqrt(6), rel=0.15)


MEASURES = [
    lambda activity: stretch(activity, activity),
    sequentiality,
    dimensions,
    time_decoding_error,
]


@pytest.mark.parametrize("measure", MEASURES)
def test_padding_changes_nothing_and_flat_or_missing_runs_give_nan(measure):
    real = population("sequence") + 0.2 * noise(0, 3, 30, 50)
    flat = 0.1 * real.isel(step=0, drop=True) + 1e-17 * real
    runs = xr.concat([padded(run) for run in (real, flat, 0 * real, np.nan * real)], "replicate")
    measured = measure(runs.transpose("step", "replicate", ...))
    assert measured.isel(replicate=slice(1, None)).isnull().all()
    kept = measured.isel(replicate=0)
    xr.testing.assert_allclose(kept.dropna("step") if "step" in kept.dims else kept, measure(real))


@pytest.mark.parametrize("measure", MEASURES)
def test_bad_input_is_named(measure):
    with pytest.raises(InputError, match="no dimension 'step'; use `rename`"):
        measure(noise(0, 2, 3, 4).rename(step="time"))
    with pytest.raises(InputError, match="got Dataset"):
        measure(xr.Dataset())
    with pytest.raises(InputError, match="all different"):
        measure(noise(0, 2, 3, 4).assign_coords(step=[1, 2, 2, 3]))


def test_the_how_to_runs():
    page = (Path(__file__).parents[2] / "docs/populations.md").read_text()
    exec(page.split("```python")[1].split("```")[0], names := {})
    assert names["population"].sequentiality(names["long"].mean("trial")) > 0.4

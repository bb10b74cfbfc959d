import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import gammainc
from scipy.stats import poisson, skew

from tests.models.classic.transcriptions import TRANSCRIPTIONS, described
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.measures.bisection import bisection_point

SPREAD = st.floats(0.01, 0.5)
OWN_VALUES = {
    "set": {"memory_size": st.integers(1, 9), "memory_spread": SPREAD, "clock_spread": SPREAD},
    "bet": {"first_state": st.floats(0.5, 20), "learning_rate": st.floats(0.01, 1)},
    "let": {"states_per_food": st.floats(1, 50), "extinction_ratio": st.floats(0, 9)},
    "hybrid_let": {"seconds_per_step": st.floats(0.1, 3), "states": st.integers(2, 300)},
    "spectral": {"depletion": st.floats(0.1, 2), "threshold": st.floats(0, 0.8)},
    "oscillators": {"periods": st.integers(5, 14), "learning_rate": st.floats(0.01, 0.9)},
}


@pytest.mark.filterwarnings("ignore:food_duration")
@pytest.mark.parametrize("name", TRANSCRIPTIONS)
@settings(max_examples=8)
@given(
    data=st.data(),
    seed=st.integers(0, 1000),
    interval=st.integers(10, 70),
    food_duration=st.integers(1, 4),
    ramp=st.floats(0, 1),
    baseline=st.sampled_from([0, 0.1]),
)
def test_any_timer_matches_its_equations(name, data, seed, **given):
    given |= data.draw(st.fixed_dictionaries(OWN_VALUES[name]))
    run = simulate(name, "peak", seed=seed, trials=16, record_trials=True, **given)
    run, p = run.isel(replicate=0), InPeak(name, **given)
    is_probe, random = run.trial_is_probe.values, Run(p.model, seed, 0).random("noise")
    trials = list(described(p, list(TRANSCRIPTIONS[name](p, random, is_probe)), is_probe))
    error = (0.02 if name == "spectral" else 1e-9) * max(map(max, trials))
    for stored, expected in zip(run.trial_response.values, trials, strict=True):
        np.testing.assert_allclose(stored[: len(expected)], expected, atol=error)


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        ("set", {"memory_size": [3, 50]}),
        ("bet", {"ramp": [0, 0.3]}),
        ("let", {"states_per_food": [2, 30]}),
        ("hybrid_let", {"states": [40, 500]}),
        ("spectral", {"depletion": [0.2, 2]}),
        ("oscillators", {"periods": [9, 14]}),
    ],
)
def test_a_run_does_not_depend_on_its_neighbours(name, grid):
    ((key, values),) = grid.items()
    together = simulate(name, "peak", trials=60, grid=grid, replicates=3).response
    alone = simulate(name, "peak", trials=60, replicates=1, **{key: values[0]}).response
    np.testing.assert_array_equal(together[0, 0], alone[0])


def runs_of(name, **given):
    """The start and the stop of each late probe, in steps."""
    run = simulate(name, "peak", trials=5000, record_trials=True, replicates=1, **given)
    probes = run.trial_response.values[0, 300:][run.trial_is_probe.values[0, 300:] == 1]
    start = probes.argmax(axis=1) + 1
    return start, start + probes.sum(axis=1)


def test_set_has_the_correlations_of_each_source_of_noise():
    quiet = {"interval": 200, "clock_spread": 0, "memory_spread": 0, "threshold_spread": 0}
    start, stop = runs_of("set", **quiet | {"memory_spread": 0.15})
    assert np.corrcoef([start, stop, stop - start]).min() > 0.995
    start, stop = runs_of("set", **quiet | {"threshold_spread": 0.25})
    assert np.corrcoef(start, stop)[0, 1] == pytest.approx(0, abs=0.06)
    assert np.corrcoef(start, stop - start)[0, 1] == pytest.approx(-(0.5**0.5), abs=0.04)


def test_bet_follows_the_gamma_distribution():
    given = {"states_per_food": 17.4, "first_state": 10.9, "responding_states": 7}
    curve = simulate("bet", "fixed_interval", replicates=16, **given).response.mean("replicate")
    x = 17.4 * curve.step / 60
    np.testing.assert_allclose(curve, gammainc(10.9, x) - gammainc(17.9, x), atol=0.015)
    given = {"interval": 200, "first_state": 5, "states_per_food": 30, "record_trials": True}
    trials = simulate("bet", "fixed_interval", trials=9000, replicates=1, **given).trial_response
    start = trials.values[0, 1:].argmax(axis=1) + 0.5
    cv = start.std() / start.mean()
    assert cv == pytest.approx(5**-0.5, abs=0.012)
    assert skew(start) / cv == pytest.approx(2, abs=0.25)


def test_bet_peaks_later_with_more_probes_since_its_state_is_not_learned():
    curves = simulate("bet", "peak", grid={"probe_fraction": [0.1, 0.3]}, replicates=8).response
    few, many = curves.mean("replicate").idxmax("step").values
    assert many / few == pytest.approx((1.6 / 0.7) / (1.2 / 0.9), rel=0.12)


def test_let_settles_where_learning_balances_extinction():
    given = {"states_per_food": 20.5, "extinction_ratio": 3.4, "learning_rate": 0.02}
    curve = simulate("let", "fixed_interval", trials=3000, replicates=1, **given).response[0]
    n = np.arange(107)
    links = poisson.pmf(n, 20.5) / (poisson.pmf(n, 20.5) + 3.4 * poisson.sf(n, 20.5))
    expected = poisson.pmf(n, 20.5 * curve.step.values[:, None] / 60) @ links
    np.testing.assert_allclose(curve, expected, atol=0.1 * expected.max())


def test_hybrid_lets_late_rise_fades_with_training():
    cited = {"clock_spread": 0.2, "threshold": 0.1, "extinction_rate": 1, "probe_fraction": 0.1}
    runs = simulate("hybrid_let", "peak", grid={"trials": [400, 8000]}, replicates=16, **cited)
    curves = runs.response.mean("replicate")
    early, late = (curves.sel(step=slice(176, 180)).mean("step") / curves.max("step")).values
    assert early > 0.5 > 0.15 > late


def test_spectral_timing_with_the_recalled_constants_peaks_far_from_the_interval():
    recalled = {"clock_rate": 1, "depletion": 0.125, "threshold": 0, "food_duration": 50}
    grid = {"interval": [125, 250, 500, 1000]}
    runs = simulate("spectral", "peak", grid=grid, trials=20, replicates=1, **recalled)
    np.testing.assert_allclose(runs.response.idxmax("step")[:, 0], [198, 303, 410, 439], rtol=0.05)


def test_eleven_oscillators_give_a_second_peak():
    runs = simulate("oscillators", "peak", grid={"periods": [11, 13]}, replicates=8)
    late = runs.response.mean("replicate").sel(step=slice(130, 160)).mean("step")
    assert late[0] > max(0.1, 3 * late[1])


@pytest.mark.parametrize(("name", "expected"), [("set", 0.99), ("bet", 1.06)])
def test_bisection_is_near_the_geometric_mean(name, expected):
    own = {"memory_bias": 1} if name == "set" else {"learn_in_probes": False}
    runs = simulate(name, "bisection", trials=400, replicates=4, **own)
    point = bisection_point(runs.long_choices.mean("replicate"))
    assert float(point) / 40 == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize("name", TRANSCRIPTIONS)
def test_each_timer_tells_short_from_long(name):
    runs = simulate(name, "bisection", trials=400, test_trials=1, replicates=2)
    assert runs.accuracy.mean() > 0.7


def test_a_gap_shifts_set_by_its_length_and_what_it_loses():
    quiet = {"clock_spread": 0, "memory_spread": 0, "threshold_spread": 0, "interval": 30}
    runs = simulate("set", "gap", gap_start=14, grid={"gap_length": [2, 6, 14]}, **quiet)
    shifts = runs.response.idxmax("step") - runs.response_without_gap.idxmax("step")
    xr.testing.assert_allclose(shifts[:, 0], shifts[:, 0].copy(data=[3.4, 9.7, 21.2]), atol=1)

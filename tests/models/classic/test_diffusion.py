import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import skew

from tests.models.classic.diffusion_transcription import peak_procedure
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.measures.curves import peak_time, width


@given(
    seed=st.integers(0, 1000),
    interval=st.integers(1, 300),
    food_duration=st.integers(1, 4),
    noise=st.floats(0.01, 1),
    learning_rate=st.floats(0, 1),
    threshold_spread=st.floats(0, 0.3),
    baseline=st.floats(0, 0.5),
    initial_interval=st.floats(1, 100),
)
def test_any_timer_matches_its_equations(seed, **given):
    run = simulate("diffusion", "peak", seed=seed, trials=12, record_trials=True, **given)
    run = run.isel(replicate=0)
    p = InPeak("diffusion", **given)
    trials, drift = peak_procedure(p, Run(p.model, seed, 0), run.trial_is_probe.values)
    for stored, expected in zip(run.trial_response.values, trials, strict=True):
        np.testing.assert_array_equal(stored[: len(expected)], expected)
    assert float(run.drift) == pytest.approx(drift, rel=1e-9)


def passages(**given):
    """The start and stop of each probe, in intervals, for a timer that knows the interval."""
    known = {"interval": 400, "initial_interval": 400, "probe_fraction": 1, "threshold_spread": 0}
    given |= {"start_threshold": 0.8, "stop_threshold": 1.6, "trials": 6000, "record_trials": True}
    runs = simulate("diffusion", "peak", **known, **given).trial_response.values[0]
    start = runs.argmax(axis=1) + 1
    return start / 400, (start + runs.sum(axis=1)) / 400


def test_first_passages_follow_the_inverse_gaussian():
    start, stop = passages(floor=-1e9)
    cv = start.std() / start.mean()
    assert start.mean() == pytest.approx(0.8, abs=0.015)
    assert cv == pytest.approx(0.2 / 0.8**0.5, abs=0.008)
    assert skew(start) / cv == pytest.approx(3, abs=0.45)
    assert np.corrcoef(start, stop)[0, 1] == pytest.approx(0.5**0.5, abs=0.03)
    assert np.corrcoef(start, stop - start)[0, 1] == pytest.approx(0, abs=0.04)
    assert passages()[0].mean() < start.mean() - 0.01  # the floor hurries it


def test_one_trial_teaches_a_noiseless_timer_its_interval():
    given = {"noise": 0, "learning_rate": 1, "probe_fraction": 0, "record_trials": True}
    runs = simulate("diffusion", "peak", grid={"interval": [7, 60, 900]}, trials=1, **given)
    np.testing.assert_allclose(runs.drift[:, 0] * runs.interval, 1)


def test_its_curves_are_scalar_and_need_learning_to_be():
    grid = {"learning_rate": [0.1, 0], "interval": [30, 300]}
    curves = simulate("diffusion", "peak", grid=grid, replicates=4).response.mean("replicate")
    peaks, widths = ((f(curves, "step") / curves.interval).values for f in (peak_time, width))
    np.testing.assert_allclose(peaks[0], 1.1, atol=0.12)
    assert widths[0, 0] == pytest.approx(widths[0, 1], rel=0.08)
    assert peaks[1, 1] < 0.2


@pytest.mark.parametrize("kept", [0, 0.95, 1])
def test_a_gap_shifts_the_start_by_its_length_and_what_it_loses(kept):
    exact = {"noise": 0, "threshold_spread": 0, "initial_interval": 100, "interval": 100}
    run = simulate("diffusion", "gap", gap_retention=kept, gap_start=40, gap_length=14, **exact)
    shift = run.response.argmax("step") - run.response_without_gap.argmax("step")
    assert shift.item() == pytest.approx(14 + 40 * (1 - kept**14), abs=1)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from timingnets import simulate
from timingnets.models.lens_net.discrimination import as_example_file
from timingnets.models.lens_net.parameters import LensDiscriminationParameters
from timingnets.procedures.discrimination.pulses import Trials, pulses
from timingnets.ticks import Simulator, parse_examples


def trace_of(p, interval, delay=0):
    trial = Trials(np.array([interval]), np.array([interval > 150]), np.array([delay]))
    return Simulator(p.network).trace(parse_examples(as_example_file(p, trial)))


@given(st.integers(20, 280), st.sampled_from([0, 150]), st.sampled_from([0, 145, 350]))
def test_a_fixed_trials_events_give_the_reservoirs_pulses_and_window(interval, lead_in, window):
    p = LensDiscriminationParameters(task="fixed_onset", lead_in_ms=lead_in, window_start_ms=window)
    trace = trace_of(p, interval)
    wanted = p.pulse_height * pulses(p, np.array([interval]), 1, p.decided_ms)
    assert_array_equal(trace.outputs["pulse"][1:], wanted)
    targets = trace.targets["long"][1:, 0]
    assert np.isnan(targets[: lead_in + window]).all()
    assert targets[lead_in + window :].tolist() == [interval > 150] * 50


@given(st.integers(20, 280), st.integers(0, 700))
def test_a_jittered_trial_is_scored_throughout_and_keeps_its_interval_on_coarse_ticks(
    interval, delay
):
    p = LensDiscriminationParameters()
    trace = trace_of(p, interval, delay)
    pulse, targets = trace.outputs["pulse"][1:, 0] / p.pulse_height, trace.targets["long"][1:, 0]
    starts, first = 10 * np.arange(p.duration_ms // 10), p.lead_in_ms + delay
    assert_allclose([pulse.sum(), pulse @ starts], [2, 2 * first + interval])
    window = starts[targets != 0.5]
    assert targets[targets != 0.5].tolist() == [interval > 150] * 10
    assert abs(window[0] - (first + interval + p.window_start_ms)) <= 5


def test_the_reservoir_is_tested_on_the_same_intervals():
    shared = {"replicates": 2, "test_trials": 20, "training_trials": 10}
    lens = simulate("lens_net", "discrimination", updates=0, **shared)["long_choices"]
    other = simulate("reservoir", "discrimination", size=20, **shared)["long_choices"]
    assert_array_equal(lens.notnull(), other.dropna("interval", how="all").notnull())


@pytest.mark.parametrize("change", [{"second_pulse": False}, {"training_trials": 0}])
def test_without_the_second_pulse_or_training_accuracy_is_at_chance(change):
    runs = simulate("lens_net", "discrimination", updates=200, **change)
    assert runs["accuracy"].item() == pytest.approx(0.5, abs=0.05)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.errors import InputError
from timingnets.procedures.discrimination.parameters import TaskParameters
from timingnets.procedures.discrimination.pulses import draw_trials, pulses


def trials(phase="training", **changes):
    return draw_trials(Run(TaskParameters(**changes), 1000, 0), phase)


@given(boundary=st.integers(21, 279), count=st.integers(0, 99))
def test_trials_are_balanced_labelled_by_the_boundary_and_extend_fewer(boundary, count):
    few, many = (trials(boundary_ms=boundary, training_trials=n) for n in (count, 100))
    assert many.is_long.sum() == 50
    assert boundary not in many.intervals_ms
    np.testing.assert_array_equal(many.is_long, many.intervals_ms > boundary)
    np.testing.assert_array_equal(few.intervals_ms, many.intervals_ms[:count])


def test_every_interval_is_drawn_and_test_trials_are_new_draws():
    training, test = (
        trials(p, training_trials=9000, test_trials=9000) for p in ("training", "test")
    )
    assert set(test.intervals_ms) == set(range(20, 281)) - {150}
    assert np.mean(training.intervals_ms == test.intervals_ms) < 0.02


def test_not_even_the_best_use_of_one_pulses_time_scores_60_percent():
    known, new = (trials(p, training_trials=10**6, test_trials=10**6) for p in ("training", "test"))
    assert set(new.delays_ms) == set(range(701))
    for pulse, most in (0, 0.503), (1, 0.6):
        before, after = (some.delays_ms + pulse * some.intervals_ms for some in (known, new))
        votes = np.bincount(before, known.is_long - 0.5, 1000)
        assert np.mean((votes[after] > 0) == new.is_long) < most


@given(step=st.sampled_from([0.25, 1, 2, 3.5]), interval=st.integers(10, 280))
def test_pulses_keep_their_area_and_timing_at_any_step(step, interval):
    steps = int(600 / step)
    shares = pulses(TaskParameters(), np.array([interval]), step, steps)[:, 0]
    assert shares.sum() * step == pytest.approx(20)
    centre = np.average(step * (np.arange(steps) + 0.5), weights=shares)
    assert centre == pytest.approx(155 + interval / 2, abs=step / 4)


@pytest.mark.parametrize(
    ("protocol", "changes", "message"),
    [
        ("discrimination", {"pulse_ms": 25}, "shortest_ms: the pulses overlap.*pulse_ms"),
        ("discrimination", {"window_ms": 151}, "window runs past the trial's end.*trial_ms"),
        ("discrimination", {"task": "fixed_onset", "onset_jitter_ms": 1}, "onset_jitter_ms: must"),
        ("discrimination", {"feedback": 1, "readout_bias": True}, "readout_bias: .*feedback"),
        ("discrimination", {"longest_ms": 445}, "longest_ms: the second pulse runs past"),
        ("discrimination", {"boundary_ms": 280}, "boundary_ms: .*outside the range"),
        ("discrimination", {"boundary_ms": 20}, "boundary_ms: .*outside the range"),
        ("discrimination", {"time_constant_ms": 4}, "step_ms: .*too large for time_constant_ms"),
        ("discrimination", {"step_ms": 3}, "step_ms: sample_ms .*whole number of steps"),
        ("discrimination", {"update_every": 101}, "window_ms: .*too short"),
        ("discrimination", {"feedback": 1, "solver": "direct"}, "solver: .*feedback"),
        ("discrimination", {"record_trials": True, "analysed_trials": 0}, "record_trials: needs"),
        ("discrimination", {"size": 10_000, "sample_ms": 1, "trial_ms": 9000}, "size: .* GB"),
        ("periodic", {"step_ms": 5}, "step_ms: .*too large"),
        ("periodic", {"period_ms": 20}, "period_ms: .*sample_ms"),
        ("periodic", {"training_periods": 10**6}, "step_ms: .*the limit"),
    ],
)
def test_bad_input_is_refused_by_name(protocol, changes, message):
    with pytest.raises(InputError, match=message):
        simulate("reservoir", protocol, **changes)

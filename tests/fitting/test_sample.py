import numpy as np
import pandas as pd
import pytest

from tests.fitting.samples import replay_of
from timingnets import replay, simulate


def two_sessions(second="probe"):
    """Session 1 is fed at 30 s, and session 2 is all of one kind. Responding is steady."""
    kinds = [(1, "food", 31), (2, second, 90 if second == "probe" else 31)]
    rows = [
        ("A", session, trial, kind, 30, seconds, time)
        for session, kind, seconds in kinds
        for trial in range(60)
        for time in range(1, seconds + 1, 3)
    ]
    names = "subject session trial trial_type interval_s duration_s time_s"
    return pd.DataFrame(rows, columns=names.split())


def centre(conditions, **chosen):
    dataset = {"file": two_sessions(), "condition": conditions}
    given = {"timer": "diffusion", "initial_interval": 15, "search": {}, "training_trials": 0}
    curve = simulate("animal_fit", "fit", dataset=dataset, **given, **chosen).response.squeeze()
    return 30 * float((curve * curve.relative_time).sum() / curve.sum())


def test_a_model_meets_the_sessions_that_are_in_no_condition():
    listed = centre({"train": 1, "test": 2}, condition="test")
    assert listed == pytest.approx(35, abs=2)  # untrained, it would be half of that
    assert centre({"test": 2}, condition="test") == listed == centre({"test": 2})
    dataset = {"file": two_sessions(), "factors": {"phase": {"test": 2}}}
    assert replay("diffusion", dataset).sizes["trial"] == 120


def test_training_is_like_the_first_condition_and_not_like_a_later_extinction():
    dataset = {"file": two_sessions(), "condition": {"fed": 1, "extinction": 2}}
    session = replay_of(dataset, condition="fed", training_trials=50).sittings[0].session
    assert np.array([bool(trial.food) for trial in session.types])[session.order].sum() == 110
    assert len(session.order) == 110

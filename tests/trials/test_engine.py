"""What a model is given, seen by one that only watches."""

from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from timingnets import InputError, ModelParameters
from timingnets.core.runs import Run
from timingnets.trials.declarations import Offers
from timingnets.trials.engine import run_sessions
from timingnets.trials.recording import State
from timingnets.trials.session import (
    CUE_SHIFT,
    END,
    FOOD,
    LEARNING,
    MARKER,
    START,
    Choice,
    Session,
    Trial,
    choice_trial,
    food_trial,
)


class Own(ModelParameters):
    offers: ClassVar[Offers] = Offers("own", "own")


class Watchers:
    """Lane k responds with k, so of two copies the second is chosen. Alone, it takes the first."""

    def __init__(self):
        self.blocks, self.lessons = [], []

    def advance(self, stimuli, outputs):
        self.blocks.append(stimuli.copy())
        outputs[: len(stimuli)] = np.arange(16)

    def state(self, lane):
        return State()

    def prefer(self, lane, cue, first, second):
        return 0.0

    def learn_choice(self, lane, cue, response, fed):
        self.lessons.append((response, fed))


def watch(parameters, types, order, **more):
    watchers = Watchers()
    session = Session(types, order, np.arange(len(order)), len(order), **more)
    (recording,) = run_sessions([Run(parameters, 1, 0)], [session], lambda *_: watchers)
    return np.concatenate(watchers.blocks).T, recording, watchers.lessons


@given(st.data())
def test_each_step_has_its_marker_food_cue_and_flags(data):
    types = [
        food_trial(3, 1, 1),
        food_trial(0, 900, 4, cue=8),
        Trial(5, 9, marker=((2, 3), (7, 8)), learning=False, learning_in_pause=False, cue=2),
    ]
    trials = data.draw(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2100)), min_size=1))
    order, pauses = np.transpose(trials)
    expected = []
    for trial, pause in zip((types[i] for i in order), pauses, strict=True):
        expected += [LEARNING * trial.learning_in_pause] * pause
        for step in range(1, trial.steps + 1):
            bits = MARKER * any(a <= step <= b for a, b in trial.marker)
            bits += FOOD * any(a <= step <= b for a, b in trial.food) + LEARNING * trial.learning
            bits += START * (step == 1) + END * (step == trial.steps)
            expected.append(bits + (bits & MARKER) * (1 << CUE_SHIFT + trial.cue - 1))
    assert watch(Own(), types, order, own_pauses=pauses)[0][0].tolist() == expected


def fed_trials(stimuli):
    return (stimuli.reshape(2, -1) & FOOD).any(axis=1).tolist()


@pytest.mark.parametrize("correction", [False, True])
def test_food_follows_only_the_rewarded_response(correction):
    types = [choice_trial(2, Choice(5, (0, 1), right, correction), 3) for right in (0, 1)]
    stimuli, recording, lessons = watch(Own(), types, [0, 1])
    assert recording.choices.tolist() == [0, 0]
    assert fed_trials(stimuli[0]) == [True, correction]
    assert lessons == [(0, True), (1, True) if correction else (0, False)]
    stimuli, recording, _ = watch(ModelParameters(), types, [0, 1])
    assert recording.choices.tolist() == [1, 1]
    assert [fed_trials(copy) for copy in stimuli[:2]] == [[correction, False], [False, True]]


def test_a_cues_copy_meets_that_cue_alone_and_gives_its_response():
    types = [food_trial(2, 3, 1, cue) for cue in (1, 5)]
    stimuli, recording, _ = watch(ModelParameters(), types, [0, 1])
    assert stimuli[0, :5].tolist() == stimuli[1, 5:].tolist()
    assert not stimuli[0, 5:].any() and not stimuli[1, :5].any()
    assert recording.mean()[:, 0].tolist() == [0, 1]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Trial(0, 5, marker=((1, 6),)),
        lambda: Trial(0, 0, marker=()),
        lambda: Trial(0, 5, (), cue=9),
        lambda: Trial(0, 5, (), food=((3, 3),), choice=Choice(3, rewarded=0)),
        lambda: Session([food_trial(1, 2, 1)], [0, 1], [0, 0], 1),
        lambda: Session([food_trial(1, 2, 1)], [0, 0], [0, 1], 1),
        lambda: Session([food_trial(1, 2, 1)], [0, 0], [0], 1),
    ],
)
def test_a_procedures_slip_is_refused_before_it_reaches_the_kernel(make):
    with pytest.raises(InputError):
        make()

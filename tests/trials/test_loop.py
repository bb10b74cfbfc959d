"""The closed loop, against a plain transcription of its rules and against closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import timingnets
from timingnets import InputError, ModelParameters, Real, parameter, simulate
from timingnets.core import registry
from timingnets.core.runs import Run
from timingnets.trials.engine import run_sessions
from timingnets.trials.session import (
    END,
    FOOD,
    LAST,
    MARKER,
    OVER,
    RESPONDED,
    START,
    Contingency,
    Responding,
    Session,
    Trial,
)
from timingnets.trials.trial_models import run_model

ALWAYS = Responding(1, 0)


class Steady(ModelParameters):
    chance: Real = parameter(0.1, "1", "Its output")


def steady(p, state, now, random):
    state.clock[0] = 1 if now.start else state.clock[0] + 1
    state.clock[1] = now.food
    state.responses += now.responded
    return p.chance


@pytest.fixture(autouse=True, scope="module")
def registered():
    timingnets.model("steady", Steady, state={"responses": 0, "clock": [0, 0]})(steady)
    yield
    registry.remove({__name__})


class Scripted:
    """A class in plain Python, whose lane k gives `script[k][t]` at step t, and then 0."""

    def __init__(self, *script):
        self.script, self.seen = script, []

    def advance(self, stimuli, outputs):
        for row, output in zip(stimuli, outputs, strict=True):
            t = len(self.seen)
            output[: len(self.script)] = [own[t] if t < len(own) else 0 for own in self.script]
            self.seen.append(row.copy())


def scripted(session, *script):
    models = Scripted(*script)
    (recording,) = run_sessions([Run(ModelParameters(), 1, 0)], [session], lambda *_: models)
    return np.array(models.seen).T, recording


def transcription(types, order, script):
    """Each step's (marker, food, start, end, responded), and each trial's rewarded step."""
    steps, rewarded, order, responded = [], [], list(order), False
    script = iter(script)
    for index, pause in enumerate([types[i].pause for i in order]):
        trial = types[order[index]]
        for _ in range(pause):
            steps.append((False, False, False, False, responded))
            responded = next(script, False)
        step, last, food, previous, closing = 1, trial.steps, range(0), 0, False
        rewarded.append(0)
        while step <= last:
            steps.append((True, step in food, step == 1, step == last, responded))
            responded = next(script, False)
            open_now = [rule for rule in trial.contingencies if rule.first <= step <= rule.last]
            if responded and open_now and step < last and not closing:
                for rule in open_now if step + 1 >= food.stop else ():
                    if step - max(previous, rule.first - 1) >= rule.wait:
                        if rule.food:
                            food = range(step + 1 + rule.delay, step + 1 + rule.delay + rule.food)
                            rewarded[-1] = rewarded[-1] or step
                        last, closing = (
                            max(step + 1 if rule.ends else last, food.stop - 1),
                            rule.ends,
                        )
                        if rule.then is not None and index + 1 < len(order):
                            order[index + 1] = rule.then
                        break
                previous = step
            step += 1
    return steps, rewarded, order


RULES = st.builds(
    Contingency,
    first=st.integers(1, 8),
    last=st.sampled_from([8, 11, LAST]),
    food=st.integers(0, 3),
    delay=st.integers(0, 2),
    ends=st.booleans(),
    then=st.sampled_from([None, 0, 1]),
    wait=st.integers(0, 3),
)


@given(
    st.lists(st.lists(RULES, max_size=2), min_size=2, max_size=2),
    st.lists(st.integers(0, 1), min_size=1, max_size=12),
    st.integers(0, 1000),
)
def test_each_response_is_answered_as_the_rules_say(rules, order, seed):
    script = np.random.default_rng(seed).random(400) < 0.3
    types = [Trial(2 * i, 14, ((1, 14),), contingencies=tuple(r)) for i, r in enumerate(rules)]
    session = Session(types, order, np.arange(len(order)), len(order), responding=ALWAYS)
    seen, recording = scripted(session, script)
    steps, rewarded, met = transcription(types, order, script)
    flags = [MARKER, FOOD, START, END, RESPONDED]
    assert (seen[0][:, None] & flags != 0).tolist() == np.array(steps).tolist()
    assert recording.outcomes.rewarded_steps.tolist() == rewarded
    assert recording.outcomes.types.tolist() == met
    in_trials = script[: len(steps)][np.array(steps)[:, 0]]
    assert recording.responses[0][recording.counts > 0].tolist() == in_trials.tolist()


def test_a_levers_copy_is_fed_only_for_its_own_responses():
    rules = tuple(Contingency(lever=lever, food=1) for lever in (0, 1))
    trial = Trial(0, 5, ((1, 5),), contingencies=rules)
    session = Session([trial], [0, 0], [0, 1], 2, responding=Responding(1, 0, levers=2))
    seen, recording = scripted(session, [1, 0, 0, 0], [0, 0, 1, 0])
    assert (seen[:2] & FOOD != 0).tolist() == [[0, 1, 0, 0], [0, 0, 0, 1]]
    assert recording.responses[:, :, 0].tolist() == [[1, 0], [0, 1]]
    assert not (seen[:2] & OVER).any()


def test_two_levers_share_the_steps_in_which_both_would_respond():
    session = Session([Trial(0, 4000, ())], [0], [0], 1, responding=Responding(1, 0, levers=2))
    (recording,) = run_model("steady", [Run(Steady(chance=1), 1, 0)], [session])
    assert (recording.responses.sum(axis=0) == 1).all()
    assert recording.responses[0].mean() == pytest.approx(0.5, abs=0.03)


def test_a_random_interval_pays_at_its_rate():
    """A cycle is the wait for the setup and then for a response, which may come in that step."""
    rule = Contingency(food=1, ends=False, setup=0.05)
    trial = Trial(0, 200_000, (), contingencies=(rule,))
    session = Session([trial], [0], [0], 1, responding=ALWAYS, width=1)
    (recording,) = run_model("steady", [Run(Steady(chance=0.2), 1, 0)], [session])
    assert 200_000 / recording.outcomes.rewards[0] == pytest.approx(20 + 5 - 1, rel=0.03)


@pytest.mark.parametrize("procedure", ["fixed_interval", "peak"])
@pytest.mark.parametrize(("chance", "scale", "level"), [(0.1, 1, 0), (0.25, 2, 0), (0, 1, 0.02)])
def test_a_constant_responder_is_fed_at_the_closed_form(procedure, chance, scale, level):
    given = {"chance": chance, "response_scale": scale, "operant_level": level, "trials": 4000}
    runs = simulate("steady", procedure, contingent=True, interval=20, replicates=16, **given)
    p = scale * chance + level
    error = np.sqrt(1 - p) / p / np.sqrt(16 * 1000)
    assert float(runs.food_step.mean()) == pytest.approx(20 - 1 + 1 / p, abs=4 * error)
    assert not runs.timed_out.any()


def test_a_model_that_never_responds_ends_at_the_limit_and_is_counted():
    given = {"chance": 0, "operant_level": 0, "response_limit": 50, "trials": 7}
    runs = simulate("steady", "fixed_interval", contingent=True, **given)
    assert runs.timed_out.item() == 7 and runs.food_step.isnull().all()


@pytest.mark.parametrize("model", ["timing_net", "set", "diffusion", "steady"])
def test_a_closed_run_depends_on_its_own_seed_alone(model):
    given = {"contingent": True, "trials": 60}
    alone = simulate(model, "peak", interval=20, **given).isel(replicate=0)
    among = simulate(model, "peak", grid={"interval": [10, 20]}, replicates=11, **given)
    assert among.food_step.sel(interval=20, replicate=0) == alone.food_step
    assert len(np.unique(among.food_step)) > 11
    np.testing.assert_array_equal(among.response.sel(interval=20, replicate=0), alone.response)


def test_a_model_that_is_told_its_session_is_refused_by_name():
    with pytest.raises(
        InputError, match=r"proportional_steps\) cannot do peak, which needs trials"
    ):
        simulate("timing_net", "peak", scaling="proportional_steps", contingent=True)


def test_units_are_recorded_on_fed_trials_and_by_trial():
    given = {"interval": 6, "trials": 4, "record_activations": True}
    mean = simulate("steady", "fixed_interval", **given).unit_activity.isel(replicate=0)
    assert mean.dims == ("unit", "step")
    assert mean.values.tolist() == [[1, 2, 3, 4, 5, 6], [0, 0, 0, 0, 0, 1]]
    each = simulate("steady", "fixed_interval", record_trials=True, **given).unit_activity
    assert each.sizes["trial"] == 4 and (each == mean).all()


def test_a_list_in_the_state_is_stored():
    runs = simulate("steady", "peak", interval=3, trials=10, record_activations=True)
    assert runs.state_clock.isel(replicate=0, state_clock_index=0).values.tolist() == [
        *range(1, 10)
    ]


SHORT = {
    "acquisition": {},
    "bisection": {"trials": 20, "test_trials": 1},
    "fixed_interval": {"trials": 20},
    "gap": {"training_trials": 20},
    "peak": {"trials": 20},
    "relative_peak": {"trials": 20},
    "relearning": {"trials": 20, "new_interval": 30},
    "schedule": {},
    "single_trials": {"trials": 20},
}


@pytest.mark.parametrize("procedure", SHORT)
def test_recording_units_changes_no_result(procedure):
    plain, recorded = (
        simulate("diffusion", procedure, record_activations=on, **SHORT[procedure])
        for on in (False, True)
    )
    assert recorded.unit_activity.std("step") > 0
    for name in plain:
        np.testing.assert_allclose(recorded[name], plain[name], rtol=1e-12)


@pytest.mark.parametrize(
    ("model", "given", "count"),
    [
        ("timing_net", {"nodes": "leaky"}, 10),
        ("timing_net", {"scaling": "proportional_steps", "nodes": "leaky"}, 10),
        ("let", {}, 122),
        ("spectral", {}, 80),
    ],
)
def test_each_model_says_what_its_units_are(model, given, count):
    runs = simulate(model, "peak", interval=30, trials=40, record_activations=True, **given)
    units = runs.unit_activity.isel(replicate=0)
    assert units.sizes["unit"] == count and units.notnull().all() and units.std("step").any()
    if model == "let":  # its states are Poisson terms
        np.testing.assert_allclose(units.sum("unit"), 1, atol=1e-3)


def test_a_class_in_plain_python_meets_the_same_loop():
    @timingnets.model("plain", Steady)
    class Plain:
        def __init__(self, runs):
            self.chances = [run.parameters.chance for run in runs]

        def advance(self, stimuli, outputs):
            outputs[:, : len(self.chances)], self.fed = self.chances, stimuli[-1] & FOOD != 0

        def units(self):
            return [getattr(self, "fed", np.zeros(16))]

    given = {"contingent": True, "trials": 6, "interval": 5, "pause": 2, "replicates": 2}
    both = simulate(
        ["plain", "steady"], "peak", record_trials=True, record_activations=True, **given
    )
    np.testing.assert_array_equal(*both.food_step)
    np.testing.assert_array_equal(
        both.unit_activity[0].sel(unit=0), both.unit_activity[1].sel(unit=1)
    )

"""Operant procedures, against closed forms for a model whose output is constant."""

import numpy as np
import pytest

import timingnets
from timingnets import Count, InputError, behaviour, parameter, response_table, simulate
from timingnets.core import registry

EXACT = {"operant_level": 0, "pause": 1, "replicates": 16}


def assert_near(values, expected):
    """Within four standard errors, which must themselves be small."""
    error = float(values.std("replicate", ddof=1).max()) / 4
    assert error < 0.05 * np.max(expected)
    np.testing.assert_allclose(values.mean("replicate"), expected, atol=4 * error)


@pytest.mark.parametrize(("p", "interval"), [(0.1, 10), (0.3, 4), (0.2, 1)])
def test_drl(constant_responder, p, interval):
    runs = constant_responder("drl", chance=p, interval=interval, trials=4000, **EXACT)
    assert_near(runs.rewarded_share, (1 - p) ** (interval - 1))
    assert_near(runs.waits[:, :30], p * (1 - p) ** np.arange(30))
    assert_near(runs.mean_wait, 1 / p)
    np.testing.assert_allclose(runs.waits.sum("step"), 1)


@pytest.mark.parametrize(
    ("model", "given"),
    [
        ("timing_net", {"frozen_layer": "both"}),
        ("timing_net", {"frozen_layer": "both", "nodes": "leaky"}),
        ("timing_net", {"frozen_layer": "both", "nodes": "critical"}),
        ("timing_net", {"frozen_layer": "both", "scaling": "multi_rate"}),
        ("timing_net", {"frozen_layer": "both", "scaling": "learned_rates", "rate_learning": 0}),
        ("let", {"learning_rate": 0, "clock_learning": 0}),
    ],
)
def test_in_drl_a_response_restarts_the_model(model, given):
    """Its units begin alike after a short wait and after a long one."""
    recorded = {"record_trials": True, "record_activations": True, "response_limit": 80}
    chances = {"response_scale": 0, "operant_level": 0.03}
    runs = simulate(model, "drl", trials=30, **recorded, **chances, **given)
    units = runs.unit_activity.isel(replicate=0, trial=slice(3, None))
    assert np.ptp(units.isel(step=0).values, axis=0).max() < 0.02 * float(abs(units).max())


def test_switch(constant_responder):
    p, short, long = 0.2, 4, 12
    runs = constant_responder("switch", chance=p, short=short, long=long, trials=4000, **EXACT)
    q, steps = p * (1 - p / 2), np.arange(1, 400)  # q is for each lever, since they share steps
    # From `long`, the first response ends the trial, and is on either lever.
    early, late = q * (1 - q) ** (long - 1.0 - steps) / 2, q * (1 - 2 * q) ** (steps - long + 0.0)
    last = np.where(steps < long, early, late)
    assert_near(runs.switches, (last / last.sum())[: 2 * long])
    assert_near(runs.switch_step, last @ steps / last.sum())
    assert_near(runs.unstarted_share, 1 - last.sum())
    assert_near(runs.rewarded_share, 0.5)


def test_free_operant(constant_responder):
    p, intervals = 0.4, {"left_interval": 4, "right_interval": 20}
    given = {"trial_length": 20, "food_duration": 1, "trials": 4000, **intervals}
    runs = constant_responder("free_operant", chance=p, **given, **EXACT)
    q, foods = p * (1 - p / 2), 0
    for mean in intervals.values():
        ready = 0
        for _ in range(9):
            ready += (1 - ready) / mean
            foods, ready = foods + q * ready, ready * (1 - q)
    assert_near(runs.foods, foods)
    assert_near(runs.right_share, np.full(20, 0.5))
    assert_near(runs.response_rate, np.full((2, 20), q))


def test_each_lever_takes_its_own_half():
    runs = simulate("set", "free_operant", trials=400, replicates=8).mean("replicate")
    assert runs.right_share[5:15].mean() < 0.2 < 0.8 < runs.right_share[45:].mean()
    assert 20 < runs.crossing_step < 40


@pytest.mark.parametrize("procedure", ["drl", "switch"])
def test_a_model_that_never_responds_is_counted(constant_responder, procedure):
    given = {"chance": 0, "operant_level": 0, "trials": 6, "response_limit": 9}
    runs = constant_responder(procedure, record_trials=True, **given)
    assert runs.timed_out.item() == 6
    assert response_table(runs).time_s.isna().tolist() == [True] * 6


def test_the_table_has_the_waits_of_drl(constant_responder):
    runs = constant_responder("drl", interval=8, trials=60, record_trials=True, replicates=3)
    table = response_table(runs, seconds_per_step=0.5)
    late = table[table.trial > 30].groupby("subject", observed=True)
    np.testing.assert_allclose(late.time_s.mean(), runs.mean_wait / 2)
    np.testing.assert_allclose(late.time_s.median(), runs.median_wait / 2)
    np.testing.assert_allclose(late.time_s.std(ddof=0), runs.wait_sd / 2)
    np.testing.assert_allclose(late.food_s.count() / 30, runs.rewarded_share)


def test_the_labs_code_measures_simulated_tables():
    given = {"trials": 200, "record_trials": True, "replicates": 2}
    runs = simulate("set", "switch", **given)
    times = behaviour.switch_times(response_table(runs))
    assert 20 < times.switch_time.median() < 60
    runs = simulate("set", "peak", contingent=True, **given)
    assert 30 < behaviour.single_trials(table := response_table(runs)).start.median() < 55
    assert table.equals(behaviour.read_table(table))
    with pytest.raises(InputError, match="record_trials"):
        response_table(simulate("set", "peak", trials=20))


def one_phase(trials=1, **kind):
    return {"trial_types": {"a": kind}, "phases": [{"name": "p", "trials": trials, "types": "a"}]}


def test_a_schedule_with_a_fixed_interval_or_a_wait(constant_responder):
    p, given = 0.25, {"chance": 0.25, **EXACT}
    fixed = one_phase(1000, food={"first_response_after": 10})
    assert_near(constant_responder("schedule", schedule=fixed, **given).food_step, 9 + 1 / p)
    spaced = one_phase(1000, food={"response_after_waiting": 5})
    waits = 1 / (1 - p) ** 4  # until one is long enough
    assert_near(constant_responder("schedule", schedule=spaced, **given).food_step, waits / p)
    limited = one_phase(1000, food={"first_response_after": 10}, length=13)
    assert_near(constant_responder("schedule", schedule=limited, **given).timed_out, 1000 * 0.75**3)


def met(simulated, schedule, **given):
    recorded = {"record_trials": True, "record_activations": True, "food_duration": 1}
    return simulated("schedule", schedule=schedule, **recorded, **given).isel(replicate=0)


def test_a_schedule_with_a_delay_a_size_two_cues_and_random_pauses(constant_responder):
    food, cues = {"first_response_after": 2, "delay": 2}, {1: [1, 3], 2: [2, 6]}
    kind = one_phase(40, food=food, food_size=2, cues=cues, pause={"between": [3, 5]})
    units = met(constant_responder, kind, chance=1).unit_activity.values
    assert (units[:, :3, :5] == [[1, 1, 1, 0, 0], [0, 1, 1, 1, 1], [0, 0, 0, 0, 2]]).all()
    assert np.isnan(units[..., 5:]).all() and set(units[:, 3, 0]) == {3, 4, 5}
    with pytest.raises(InputError, match="set cannot do schedule, which needs two cues"):
        simulate("set", "schedule", schedule=kind)


def test_a_phase_sets_parameters_for_itself_alone(constant_responder):
    schedule = one_phase(length=2)
    schedule["phases"] += [
        {"name": "drug", "trials": 2, "types": "a", "set": {"chance": 0.7}},
        {"name": "after", "trials": 1, "types": "a"},
    ]
    runs = constant_responder("schedule", schedule=schedule, chance=0.2)
    assert runs.response.isel(step=0).values.ravel().tolist() == [0.2, 0.7, 0.2]
    with pytest.raises(InputError, match=r"set cannot do .* unknown parameter 'chance'"):
        simulate("set", "schedule", schedule=schedule)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ({"food": {"first_response_after": 9}, "length": 9}, "food: could not come before step 10"),
        ({"food": {"response_after_waiting": 4, "delay": 7}, "length": 9}, "before step 12"),
        ({"food": {"first_response_after": 4, "response_after_waiting": 4}}, "give either"),
        ({"food": {"delay": 4}}, "food: give either"),
        ({"food": {"first_response": 4}}, "did you mean 'first_response_after'"),
        ({"food": {"first_response_after": 0}}, "first_response_after: must be"),
        ({"length": 9, "food_size": 2}, "has no food"),
        ({"length": 9, "pause": {"between": [5, 2]}}, "between: must be .shortest"),
        ({"cues": {1: [1, 5]}, "marker": [1, 5]}, "takes the place"),
        ({"cues": {2: [1, 15]}, "length": 9}, "cues: .1, 15. outlasts"),
        ({"cues": {9: [1, 5]}}, "cues.*8"),
    ],
)
def test_a_contradictory_trial_type_is_refused(kind, cause):
    with pytest.raises(InputError, match=cause):
        simulate("set", "schedule", schedule=one_phase(**kind))


class Ratio(timingnets.BoxParameters):
    ratio: Count = parameter(3, "1", "Responses for each food", ge=1)


def fixed_ratio(p, state, box, random):
    box.cue = box.step != 2
    state.count += box.responded
    if state.count == p.ratio:
        box.food = box.end = True
        state.count, state.by_ratio[p.ratio] = 0, box.trial


def test_a_procedure_written_as_a_step(constant_responder, request):
    request.addfinalizer(lambda: registry.remove({__name__}))
    state = {"count": 0, "by_ratio": np.zeros(4)}
    timingnets.step_procedure("fixed_ratio", Ratio, state=state)(fixed_ratio)
    runs = constant_responder("fixed_ratio", chance=0.25, food_duration=2, **EXACT)
    assert_near(runs.mean_steps, 3 / 0.25 + 2)
    assert (runs.foods == 1).all() and (runs.final_by_ratio[:, 3] == 1500).all()
    given = {"trials": 2, "food_duration": 2, "record_activations": True}
    units = constant_responder("fixed_ratio", chance=1, **given).unit_activity[0, [0, 2], :6]
    np.testing.assert_array_equal(units, [[1, 0, 1, 1, 1, np.nan], [0, 0, 0, 1, 1, np.nan]])
    silent = constant_responder("fixed_ratio", chance=0, trials=5, trial_limit=7, **EXACT)
    assert (silent.timed_out == 5).all() and (silent.mean_steps == 7).all()
    with pytest.raises(InputError, match=r"test_operant.py:\d+: IndexError"):
        constant_responder("fixed_ratio", ratio=4)

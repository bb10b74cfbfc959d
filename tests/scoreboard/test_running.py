"""The scoreboard on the packaged rats."""

import numpy as np
import pytest

import timingnets
from scripts.summarise_rats import read_learning
from tests.behaviour.samples import RATS, SUMMARIES, needs_rats
from tests.typed import pair_of
from timingnets import InputError, ModelParameters, model, scoreboard_table, simulate
from timingnets.core.runs import Run
from timingnets.figures.checking import text_problems
from timingnets.scoreboard.learning_cells import read_cells
from timingnets.scoreboard.ranges import RANGES
from timingnets.scoreboard.running import labs_of
from timingnets.scoreboard.table import contestants, ranked
from timingnets.trials.fitted_values import fitted_entry

PARTS = ["acquisition", "extinction", "reacquisition", "peak_curve", "single_trials"]


@model("never_times", ModelParameters)
def never_times(p, state, now, random):
    return 0.5


@pytest.fixture(scope="module")
def stores():
    return {
        "net": simulate("timing_net", "scoreboard", variant="extended"),
        "again": simulate("timing_net", "scoreboard", variant="extended", seed=2, test_runs=8),
        "set": simulate("set", "scoreboard", test_runs=2),
        "flat": simulate("never_times", "scoreboard", test_runs=2),
    }


def test_the_rats_floors_ceilings_and_landmarks_are_those_of_an_independent_analysis(stores):
    table = scoreboard_table(stores["set"])
    assert table.part.tolist() == PARTS
    np.testing.assert_allclose(table.floor_rms[:3], [0.293, 0.314, 0.395], atol=0.005)
    np.testing.assert_allclose(table.ceiling_rms[:3], [0.147, 0.193, 0.197], atol=0.005)
    landmarks = stores["set"].observed_landmark_trials.squeeze()
    np.testing.assert_allclose(landmarks, [87, 192, 8, 150, 8, 17], rtol=0.1)


def test_a_constant_is_at_the_floor_of_every_part(stores):
    table = scoreboard_table(stores["flat"])
    np.testing.assert_allclose(table.skill[:4], 0, atol=0.01)
    assert abs(table.skill[4]) < 0.15 and set(table.fitted_numbers) == {0}


def test_a_timer_that_never_extinguishes_is_found_out_and_the_net_is_not(stores):
    skills = scoreboard_table(stores).set_index(["model", "part"])
    assert skills.skill["set", "extinction"] < 0.6
    assert skills.skill["timing_net (extended)"].min() > 0.95
    own = skills.loc["set"]
    assert (own.skill_low < own.skill).all() and (own.skill < own.skill_high).all()


def test_one_model_at_two_seeds_ties_with_itself_and_leads_the_rest(stores):
    found = [(rank, own.id) for rank, own in ranked(contestants(stores))]
    assert found[:2] == [(1, "timing_net (extended)")] * 2 and found[2][0] == 3


@pytest.mark.parametrize(
    ("kind", "options"),
    [("skills", {}), ("curves", {}), ("curves", {"animals": "trained", "leave_out": []})],
)
def test_the_figures_draw_every_model(stores, kind, options):
    page = timingnets.plot(f"scoreboard.{kind}", stores, **options)
    assert page.table.model.nunique() == 4 and text_problems(page) == []


def test_each_half_has_two_rats_for_each_extinguished_cue():
    learning, peak = labs_of(Run(pair_of("set", "scoreboard"), 1, 0))
    first = sorted(learning.subjects[place] for place in learning.halves[0])
    assert first == ["433", "434", "437", "439", "441", "444"]
    assert sorted(np.concatenate(peak.halves)) == list(range(8))


@pytest.mark.parametrize("name", RANGES)
def test_every_built_in_entry_replays_kept_values_unless_it_is_changed(name):
    usual = pair_of(name, "scoreboard").task
    assert not usual.searches and usual.replayed_values[-1] == fitted_entry(name, {})["values"]
    for change in {"refit": True}, {"training_trials": 9}, {"naive_animals": []}:
        assert pair_of(name, "scoreboard", **change).task.searches
    fixed, (low, high) = next(iter(RANGES[name].items()))
    changed = pair_of(name, "scoreboard", **{fixed: (low + high) / 2}).task
    assert changed.searches and fixed not in changed.ranges


@pytest.mark.parametrize(
    ("name", "own"), [("let", "let"), ("timing_net", "timing_net_integrating")]
)
def test_the_variant_scoreboard_has_the_fitted_values_under_any_that_are_given(name, own):
    values = fitted_entry(own, {})["values"]
    first = next(iter(values))
    fitted = pair_of(name, "peak", variant="scoreboard", **{first: values[first] / 2}).model
    assert fitted.model_dump(include=set(values)) == values | {first: values[first] / 2}
    assert pair_of(name, "peak").model.model_dump(include=set(values)) != values
    runs = simulate(name, "peak", trials=40, grid={"variant": ["standard", "scoreboard"]})
    assert not runs.response[0].equals(runs.response[1])


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("set", {"search": {"treshold": [0, 1]}}, "did you mean 'threshold'"),
        ("set", {"search": {"threshold": [0.1, 1]}, "threshold": 0.3}, "is also searched"),
        ("set", {"ramp": 0.4}, "no model has the descriptive ramp"),
        ("set", {"naive_animals": [], "trained_animals": []}, "one or more datasets"),
        ("set", {"naive_animals": "fixed_interval_rats", "search": {}}, "give the raw data"),
        ("timing_net", {"variant": "scoreboard", "nodes": "leaky"}, "is not on the scoreboard"),
        (
            "timing_net_extended",
            {
                "search": RANGES["timing_net_extended"]
                | {"hidden_gain": [1, 3], "clock_speed": [1, 2], "gap_retention": [0, 1]}
            },
            "give ranges for up to 10",
        ),
    ],
)
def test_what_would_be_uneven_or_cannot_work_is_refused(name, given, message):
    with pytest.raises(InputError, match=message):
        simulate(name, "scoreboard", **given)


@needs_rats
def test_the_packaged_summary_is_what_the_script_makes():
    made, kept = read_learning(RATS), read_cells(SUMMARIES / "learning.json")
    np.testing.assert_allclose(kept.rates, made.rates, atol=1e-4)
    assert kept.sequence["scored"].sum() == 52_352

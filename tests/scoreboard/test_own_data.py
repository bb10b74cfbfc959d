"""A user's model on a user's animals, which were made by that model."""

from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

from tests.typed import pair_of
from timingnets import (
    InputError,
    ModelParameters,
    Real,
    model,
    parameter,
    scoreboard_table,
    simulate,
)

TRUTH = {"power": 3.0, "quickness": 0.1}


class RisingParameters(ModelParameters):
    default_search: ClassVar = {"power": (0.5, 8), "quickness": (0.01, 1)}

    power: Real = parameter(1.0, "1", "Of the rise in a trial", gt=0)
    quickness: Real = parameter(0.5, "1", "Learning constant of its height", gt=0, le=1)


@model("rising", RisingParameters, state={"t": 0, "height": 0, "fed": 0})
def rising(p, state, now, random):
    if now.start:
        state.t, state.fed = 0.0, 0.0
    state.t += 1
    response = state.height * ((state.t - 0.5) / 10) ** p.power
    state.fed = max(state.fed, now.food)
    if now.end and now.learning:
        state.height += p.quickness * (state.fed - state.height)
    return response


def animals(powers=(3.0,) * 6, phases=("training", "no food")):
    """Sessions of 10 trials of 20 s. Food comes in every other phase."""
    random, rows = np.random.default_rng(1), []
    for subject, power in enumerate(powers):
        height = 0.0
        for trial in range(80 * len(phases)):
            fed, count = trial // 80 % 2 == 0, random.poisson(100 * height / (power + 1))
            times = [*np.sort(20 * random.random(count) ** (1 / (power + 1))), np.nan][: count or 1]
            own = f"r{subject}", trial // 10 + 1, trial % 10 + 1, phases[trial // 80]
            rows += [(*own, "food" if fed else "probe", time) for time in times]
            height += 0.1 * (fed - height)
    columns = ["subject", "session", "trial", "phase", "trial_type", "time_s"]
    return pd.DataFrame(rows, columns=columns).assign(interval_s=20, duration_s=20)


def scored(table, **given):
    dataset = {"name": "mine", "file": table, "condition": "phase"}
    small = {"candidates": 8, "descent_steps": 1, "test_runs": 1, "food_duration": 1} | given
    return simulate("rising", "scoreboard", naive_animals=[dataset], trained_animals=[], **small)


def test_the_search_recovers_the_true_values_and_reaches_the_ceiling():
    runs = scored(animals())
    found = runs.fitted_value.sel(fitted_to="all").squeeze().to_series().to_dict()
    assert found == pytest.approx(TRUTH, rel=0.15)
    table = scoreboard_table(runs)
    assert table.part.tolist() == ["mine: training", "mine: no food"]
    assert table.skill.min() > 0.97 and set(table.fitted_numbers) == {2}


def test_each_animal_is_scored_by_values_that_never_saw_it():
    runs = scored(animals(powers=(1.0, 6.0) * 3))  # the halves take every other animal
    powers = runs.fitted_value.sel(searched="power").squeeze().values
    assert powers[0] < 1.5 and powers[1] > 4
    assert scoreboard_table(runs).skill.max() < 0.8  # on the fitted half it would be above 1


def test_trained_animals_without_probes_give_a_scallop_and_single_trials():
    given = {"trained_animals": "fixed_interval_rats", "naive_animals": [], "search": {}}
    runs = simulate(["diffusion", "spectral"], "scoreboard", test_runs=1, **given)
    skills = scoreboard_table(runs).set_index(["part", "model"]).skill
    scallop = skills["fixed_interval_rats: scallop"]
    assert scallop["diffusion"] > 0.8 > scallop["spectral"]
    assert np.isfinite(skills["fixed_interval_rats: single_trials"]).all()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"powers": (3.0,) * 3}, "3 subjects; the scoreboard needs 4"),
        ({"phases": ("fed", "unfed", "fed")}, "r0 returns to fed"),
    ],
)
def test_data_that_cannot_be_scored_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        scored(animals(**table))


def test_a_model_without_ranges_is_searched_around_its_defaults(monkeypatch):
    monkeypatch.setattr(RisingParameters, "default_search", {})
    assert pair_of("rising", "scoreboard").task.ranges == {"power": (0.2, 5), "quickness": (0.1, 1)}
    assert pair_of("rising", "scoreboard", power=2).task.ranges.keys() == {"quickness"}

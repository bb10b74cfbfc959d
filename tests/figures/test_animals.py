import re

import numpy as np
import pandas as pd
import pytest

from tests.behaviour.samples import FILES, SUMMARIES, made_up_trials, write
from timingnets import InputError, plot, simulate
from timingnets.behaviour import read_table, tidy_measures
from timingnets.figures.checking import text_problems

PEAK = {"name": "peak", "file": SUMMARIES / "peak.json"}
SMALL = {"training_trials": 60, "pause": 20, "candidates": 3, "descents": 1, "nets": 1}


def draw(kind, stores, datasets=(), **settings):
    options = settings | {"dataset": list(datasets)} if datasets else settings
    return plot(f"animals.{kind}", stores, **options)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Two datasets with other subjects and intervals, on one grid with two replicates."""
    folder = tmp_path_factory.mktemp("data")
    longer = made_up_trials(2, interval=40).assign(session=lambda rows: rows.session + 5)
    text = made_up_trials().to_csv() + longer.to_csv(header=False)
    datasets = [{"name": "mine", "file": write(folder, text)}, PEAK]
    options = SMALL | {"folds": 2, "test_nets": 2, "seconds_per_step": 4, "replicates": 2}
    return datasets, simulate("animal_fit", "fit", grid={"dataset": datasets}, **options)


def test_a_peak_experiment_is_put_on_the_animals_time():
    runs = simulate("timing_net", "peak", grid={"interval": [12, 30]}, replicates=4, trials=300)
    drawing = draw("compare", {"runs": runs}, [PEAK], seconds_per_step=5)
    net = drawing.table.query("group.str.startswith('Timing net')")
    response = runs.response.sel(interval=12).dropna("step")
    expected = (response / response.max("step")).mean("replicate")
    np.testing.assert_allclose(net.value / net.value.max(), expected / expected.max())
    np.testing.assert_allclose(net.time_s, np.arange(2.5, 180, 5), atol=1e-6)
    np.testing.assert_array_equal(drawing.figure.axes[0].lines[1].get_ydata(), net.value)
    assert "5 s a step" in drawing.note
    table = draw("measures", {"runs": runs}, [PEAK], seconds_per_step=2).table
    assert set(table.query("group.str.startswith('Timing net')").measure) == {"peak_time", "width"}
    for step, message in (None, "give `seconds_per_step`"), (3, "at none of their intervals"):
        with pytest.raises(InputError, match=message):
            draw("compare", {"runs": runs}, [PEAK], seconds_per_step=step)


def test_animals_can_be_drawn_alone():
    table = draw("measures", {}, [PEAK]).table.set_index("measure")
    assert table.low["peak_time"] < 66 < table.high["peak_time"]
    with pytest.raises(InputError, match="needs a `dataset`"):
        draw("compare", {})


def test_each_dataset_and_interval_gets_its_own_nets(mixed):
    datasets, runs = mixed
    drawing = draw("compare", {"fit": runs}, datasets)
    titles = [ax.get_title() for ax in drawing.figure.axes]
    assert titles == ["mine, 20 s", "mine, 40 s", "Buriticá and Alcalá 2019, 60 s"]
    table = draw("measures", {"fit": runs}, datasets).table
    row = table.query("measure == 'stop' and interval_s == 40 and group != 'Subjects'")
    expected = runs.timing.sel(dataset="mine", measure="stop", interval_s=40)
    assert row.value.item() == pytest.approx(float(expected.mean("replicate").mean()))
    assert table.query("measure == 'superposition'").value.count() == 2
    with pytest.raises(InputError, match="is 1, but the experiment used 4"):
        draw("compare", {"fit": runs}, datasets, seconds_per_step=1)


def test_held_out_errors_stand_beside_the_ceiling_with_paired_intervals():
    options = {"search": {}, "timer": "diffusion", "training_trials": 20, "test_nets": 2}
    runs = simulate("animal_fit", "fit", dataset=PEAK, grid={"baseline": [0, 0.02]}, **options)
    table = draw("held_out", {"fit": runs}).table.dropna(subset="low").set_index("quantity")
    errors = runs.held_out_error.mean(["replicate", "subject"]).values
    np.testing.assert_allclose(table.value["error"], [*errors, runs.others_error.mean()])
    pair, first = table.loc["error less another's"], table.loc["error"].iloc[0]
    assert pair.value == pytest.approx(errors[0] - errors[1])
    # The difference is clear though it is small beside either error's own interval.
    assert 0 < pair.low < pair.high < first.high - first.low
    with pytest.raises(InputError, match="draws experiments of animal_fit's recovery"):
        draw("recovery", {"fit": runs})


def test_a_few_subjects_have_an_interval_too_and_each_dataset_has_its_ceiling(mixed):
    table = draw("held_out", {"fit": mixed[1]}).table
    errors = table.query("quantity == 'error' and subject.isna()")
    assert errors.low.notna().tolist() == [True] * 4
    values = table.query("quantity == 'extinction_rate'")
    assert set(values.fitted_to) == {"all subjects", "the other subjects"}
    assert values.subject.isna().all() and values.fitted_without.count() == 3 + 8


def test_with_none_held_out_the_fits_own_error_is_shown_as_such():
    runs = simulate("animal_fit", "fit", dataset=PEAK, search={}, folds=0, **SMALL)
    drawing = draw("held_out", {"fit": runs})
    assert "none was held out" in drawing.figure.axes[0].get_xlabel()
    np.testing.assert_array_equal(drawing.table.value[:8], runs.fit_error[0])


def test_recovery_has_a_panel_for_each_net_and_parameter():
    options = SMALL | {"cases": 3, "seconds_per_step": 5, "dataset": PEAK}
    runs = simulate(
        "animal_fit", "recovery", grid={"scaling": ["none", "learned_rates"]}, **options
    )
    drawing = draw("recovery", {"runs": runs})
    assert len(drawing.figure.axes) == 6
    plotted = drawing.table.query(
        "group.str.startswith('Timing') and parameter == 'extinction_rate'"
    )
    expected = runs.estimate.sel(scaling="none", searched="extinction_rate", replicate=0)
    np.testing.assert_array_equal(plotted.estimate, expected)


@pytest.fixture(scope="module")
def people():
    """Two groups in two conditions; the drug makes everyone late."""
    late = made_up_trials(4, 60, peak=1.4).assign(session=lambda rows: rows.session + 3)
    return {
        "file": pd.concat([made_up_trials(4, 60), late]),
        "subjects_are": "people",
        "group": {"young": ["S0", "S1"], "old": ["S2", "S3"]},
        "condition": {"placebo": "1-3", "drug": "4-6"},
        "sessions_per_block": 2,
    }


def test_groups_and_conditions_are_overlaid_and_people_are_not_called_animals(people):
    page = draw("compare", {}, [people])
    assert len(page.axes) == 1
    peaks = page.table.set_index("time_s").groupby("group").value.idxmax()
    assert peaks["old, drug"] > 24 > peaks["old, placebo"] and len(peaks) == 4
    for kind in "compare", "measures", "blocks":
        page = draw(kind, {}, [people])
        words = " ".join(text.get_text() for text in page.findobj(lambda a: hasattr(a, "get_text")))
        assert "4 people" in page.note and "animal" not in (words + page.table.to_csv()).lower()
        assert text_problems(page) == []


def test_each_condition_gets_its_own_fit(people):
    options = {"timer": "diffusion", "search": {"start_threshold": [0.4, 1.4]}, "test_nets": 2}
    grid = {"condition": ["placebo", "drug"]}
    runs = simulate("animal_fit", "fit", dataset=people, grid=grid, **SMALL | options)
    table = draw("measures", {"fit": runs}, [people], measures="start").table.set_index("group")
    own = runs.timing.sel(condition="drug", subject=["S2", "S3"], measure="start").mean()
    assert table.value["old, drug: Diffusion, fitted"] == pytest.approx(float(own))
    assert len(draw("compare", {"fit": runs}, [people], overlay=False).axes) == 4


def test_the_table_of_blocks_is_the_tidy_table(people):
    entry = {key: people[key] for key in ("group", "condition")}
    expected = tidy_measures(read_table(people["file"], **entry), 2)
    np.testing.assert_array_equal(draw("blocks", {}, [people]).table.value, expected.value)


def test_random_responding_has_no_peak_and_is_counted():
    times = np.random.default_rng(0).uniform(0, 90, (40, 30)).round(1)
    rows = pd.DataFrame({"trial": np.arange(40).repeat(30), "time_s": times.ravel()})
    constants = {"subject": "F0", "session": 1, "trial_type": "probe"}
    dataset = {"file": rows, "constants": constants | {"interval_s": 30, "duration_s": 90}}
    page = draw("measures", {}, [dataset])
    assert "1 of 1 subject, with no peak" in page.note and "width" not in set(page.table.measure)


def test_bisection_and_switches_are_drawn():
    choices = {"file": FILES / "bisection.csv", "task": "bisection"}
    runs = simulate("diffusion", "bisection", short=8, long=24, replicates=2)
    page = draw("compare", {"runs": runs}, [choices], seconds_per_step=0.05)
    assert page.table.query("group == 'Subjects'").value.tolist() == [0, 0.25, 0.5, 0.75, 1]
    assert page.table.query("group == 'Diffusion'").duration_s.max() == pytest.approx(1.2)
    table = draw("measures", {"runs": runs}, [choices], seconds_per_step=0.05).table
    assert table.query("measure == 'bisection_point'").value.tolist() == pytest.approx(
        [0.8, 0.7], abs=0.15
    )
    assert draw("blocks", {}, [choices]).table.set_index("measure").value["choices"] == 20
    columns = {"subject": "participant", "interval_s": "interval", "side": "response"}
    switches = {"file": FILES / "switch.csv", "task": "switch"}
    switches |= {"columns": columns | {"time_s": "response_time"}}
    switches |= {"sides": {"short": "left", "long": "right"}}
    assert draw("compare", {}, [switches]).table.groupby("interval_s").value.max().tolist() == [
        0,
        1,
    ]
    table = draw("measures", {}, [switches]).table.set_index("measure")
    assert table.value["switch_time"] == pytest.approx(2.4)
    assert draw("blocks", {}, [switches]).table.query("measure == 'switch_time'").value.count() == 1


def test_a_group_is_named_as_typed_and_keeps_its_colour_in_every_figure(people):
    groups = {"_sham": "S0", "+/+": "S1", "-/-": ["S2", "S3"]}
    colours = []
    for kind, order in ("compare", 1), ("measures", -1), ("blocks", 1):
        entry = {"file": people["file"], "group": dict(list(groups.items())[::order])}
        legend = draw(kind, {}, [entry]).legends[0]
        entries = zip(legend.texts, legend.legend_handles, strict=True)
        colours.append({text.get_text(): line.get_color() for text, line in entries})
    assert colours[0].keys() == groups.keys() and colours[0] == colours[1] == colours[2]


def test_a_condition_keeps_its_colour_in_a_dataset_with_other_conditions(people):
    both = {"name": "both", "file": people["file"], "condition": {"drug": 4, "saline": 1}}
    other = both | {"name": "other", "condition": {"saline": 1, "washout": 6}}
    panels = {
        "a": {"kind": "animals.compare", "dataset": both},
        "b": {"kind": "animals.blocks", "dataset": other, "measures": "mean_rate"},
    }
    page = plot("panels", layout=[["a", "b"]], panels=panels)
    lines = [line for ax in page.axes for line in ax.lines if line.get_label()[0] != "_"]
    assert len(lines) == 4 and len({(line.get_label(), line.get_color()) for line in lines}) == 3
    assert len({line.get_color() for line in lines}) == 3


def test_blocks_give_a_model_each_conditions_own_values(people):
    options = {"timer": "set", "search": {"clock_speed": [0.5, 1.5]}, "test_nets": 1, "folds": 0}
    options |= {"vary_by": {"condition": ["clock_speed"]}, "candidates": 6}
    runs = simulate("animal_fit", "fit", dataset=people, **SMALL | options)
    table = draw("blocks", {"fit": runs}, [people], measures="peak_time").table
    peaks = table.query("measure == 'peak_time'").pivot_table("value", "model", "condition")
    assert len(peaks) == 2 and (peaks["drug"] - peaks["placebo"] > 4).all()


def test_a_figure_says_how_it_measured_and_what_that_left_out_of_each_condition(people):
    entry = {"file": people["file"], "condition": people["condition"]}
    entry["measuring"] = {"starts_and_stops": "around_interval", "bin_s": 1}
    note = draw("measures", {}, [entry], measures="start").note
    assert "if it started before the interval" in note
    assert re.search(
        r"none in placebo; \d+ of 80 probes \(\d+ not around the interval\) in drug", note
    )
    page = draw("compare", {}, [entry])
    assert "bins of 1 s" in page.note and page.table.time_s[:2].tolist() == pytest.approx(
        [0.5, 1.5]
    )


def test_differences_draw_each_subject_and_state_their_tests(people):
    page = draw("differences", {}, [people], measures="peak_time", by="condition")
    [row] = page.table.itertuples()
    assert (row.second, row.n, row.paired) == ("drug", 4, True) and row.low < 8 < row.high
    joined = [line for line in page.axes[0].lines if line.get_color() == "0.75"]
    assert np.mean([np.diff(line.get_ydata()) for line in joined]) == pytest.approx(row.difference)
    assert len(joined) == 4 and "One comparison was made" in page.note
    assert text_problems(draw("differences", {}, [people])) == []


def test_a_model_beside_the_blocks_falls_only_if_it_extinguishes_itself():
    fed = made_up_trials(2, 80).assign(trial_type="food", duration_s=20).query("time_s <= 20")
    unfed = fed.assign(session=fed.session + 4, trial_type="probe").iloc[::10]
    phases = {"acquisition": "1-4", "extinction": "5-8"}
    entry = {"file": pd.concat([fed, unfed]), "condition": phases, "sessions_per_block": 2}
    options = {"search": {}, "training_trials": 20, "test_nets": 1, "folds": 0}
    runs = simulate("animal_fit", "fit", dataset=entry, grid={"timer": ["set", "let"]}, **options)
    table = draw("blocks", {"fit": runs}, [entry], measures="mean_rate").table
    rates = table.query("measure == 'mean_rate'").pivot_table("value", "model", "block")
    falls = rates[4] / rates[2]
    assert falls[""] == pytest.approx(0.1, abs=0.02)
    assert sorted(falls)[1] < 0.5 and 0.8 < max(falls) < 1.25

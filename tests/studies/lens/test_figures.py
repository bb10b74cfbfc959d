import numpy as np
import pytest

from tests.models.lens_net.experiments import RECURRENT, small
from timingnets import InputError, plot, simulate
from timingnets.figures.checking import text_problems
from timingnets.studies.lens.figures.boltzmann import phases, settling
from timingnets.studies.lens.figures.clock import convergence, history, rates
from timingnets.studies.lens.figures.discrimination import discrimination
from timingnets.studies.lens.figures.timeline import timeline


def draw(kind, *stores):
    return plot(f"lens.{kind.__name__}", stores)


def test_a_timeline_marks_where_each_criterion_is_first_met():
    drawing = draw(timeline, small("lens_sequence"))
    events = drawing.table.dropna(subset="first_met")
    marks = [
        line.get_xdata()[0] for line in drawing.figure.axes[1].lines if line.get_marker() == "v"
    ]
    assert [mark for mark in marks if not np.isnan(mark)] == list(events.start + events.first_met)
    assert events.event.tolist() == [0, 1, 3]


@pytest.mark.parametrize(
    "changes",
    [
        {"type": "standard"},
        {"grid": {"max_time": [0.5, 2], "dt": [0.1, 1e9]}, "replicates": 2},
        {"groups": [{"name": "out", "size": 9, "kind": "output"}], "projections": []},
    ],
)
def test_a_timeline_draws_any_network_or_grid(changes, tmp_path):
    (file := tmp_path / "bare.ex").write_text("max:-; 2 T: 1;")
    runs = simulate("lens_net", "examples", **RECURRENT | {"examples": file} | changes)
    table = draw(timeline, runs).table
    assert table.output.count() == runs["output"][..., 0, :7, :].count()


def test_a_timeline_refuses_runs_with_no_traced_example():
    with pytest.raises(InputError, match="protocol `examples`"):
        draw(timeline, simulate("set", "peak", trials=5))


def test_the_rates_table_holds_each_product_and_its_measured_rate():
    table = draw(rates, small("lens_rates", grid={"group_dt_scale": [1, 2]})).table
    assert set(table["product"]) == {1 / 8, 2 / 8}
    assert np.allclose(table["rate"], table["product"])


def test_convergence_and_history_tabulate_falling_errors():
    table = draw(convergence, small("lens_grain", replicates=1)).table
    assert table[table.panel == "distance"].value.is_monotonic_decreasing
    table = draw(history, small("lens_history")).table
    assert table.value.is_monotonic_decreasing and table.history_memory.is_monotonic_increasing


@pytest.mark.parametrize("kind", [convergence, rates, history])
def test_a_kind_says_which_grid_it_needs(kind):
    with pytest.raises(InputError, match="needs a grid"):
        draw(kind, small("lens_grace"))


@pytest.mark.parametrize("mode", ["train", "test"])
def test_the_phases_figure_marks_each_settling_under_the_criterion(mode):
    page = draw(phases, small("lens_phases", mode=mode, grace_time=20, max_time=40))
    (marks,) = (line for line in page.axes[2].lines if line.get_marker() == "v")
    assert len(marks.get_xdata()) == 1 + (mode == "train")
    assert (np.asarray(marks.get_ydata()) <= 0.002).all()
    assert text_problems(page) == []


def test_a_timeline_of_a_boltzmann_machine_shows_clamping_and_not_grace():
    page = draw(timeline, small("lens_phases"))
    labels = [text.get_text() for text in page.legends[0].get_texts()]
    assert "Clamped" in labels and "Grace" not in labels


def test_machines_that_never_settle_are_counted_and_not_averaged():
    page = draw(settling, small("lens_settling", max_time=7.5, test_group_crit=0.006))
    assert "ran out of time first" in page.note
    assert page.table.ticks_per_interval.tolist() == [32]


@pytest.mark.parametrize("kind", [phases, settling])
def test_the_boltzmann_kinds_refuse_other_networks(kind):
    with pytest.raises(InputError, match="needs a network of `type: boltzmann`"):
        draw(kind, small("lens_sequence"))


def test_the_comparison_shows_every_run_and_refuses_other_trials():
    lens = small("lens_discrimination", updates=3, test_trials=40, replicates=2)
    other = {"size": 20, "test_trials": 40, "training_trials": 20}
    table = draw(discrimination, lens, simulate("reservoir", "discrimination", **other)).table
    scores = table[table.panel == "accuracy"]
    assert scores.network.tolist() == ["Lens network", "Lens network", "Reservoir"]
    assert scores.accuracy.iloc[0] == 100 * lens["accuracy"][0]
    with pytest.raises(InputError, match="differ in boundary_ms"):
        draw(discrimination, lens, simulate("reservoir", "discrimination", boundary_ms=99, **other))

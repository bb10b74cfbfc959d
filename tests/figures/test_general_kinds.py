import numpy as np
import pandas as pd
import pytest
import yaml

from timingnets import plot, simulate
from timingnets.config.loading import load_config
from timingnets.figures.page import page_of
from timingnets.figures.saving import save

GRID = {"hidden_size": [20, 2, 10], "interval": [5, 8]}


@pytest.fixture
def draw(tmp_path):
    def draw(grid=GRID, **figure):
        experiment = {"model": "timing_net", "protocol": "peak", "grid": grid, "replicates": 4}
        study = {
            "experiments": {"runs": experiment | {"set": {"trials": 30, "nodes": "leaky"}}},
            "figures": {"drawn": {"experiment": "runs", **figure}},
        }
        (tmp_path / "config").mkdir()
        (tmp_path / "config/config.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
        settings = load_config(tmp_path).figures["drawn"]
        runs = simulate(**experiment, trials=30, nodes="leaky")
        drawing = page_of(settings, {"runs": runs}, {})
        save(drawing, settings, tmp_path / "drawn", {})
        return runs, drawing, pd.read_csv(tmp_path / "drawn.csv")

    return draw


def test_curves_plots_and_writes_the_means_with_the_standard_in_heavy_black(draw, tmp_path):
    runs, drawing, table = draw(kind="curves", size=[6, 2])
    expected = runs.response.sel(hidden_size=10, interval=5).mean("replicate").dropna("step")
    assert table.query("hidden_size == 10 and interval == 5")["mean"].values == pytest.approx(
        expected.values
    )
    first = drawing.figure.axes[0]
    assert first.get_title() == "Interval: 5 steps"
    assert [line.get_label() for line in first.lines] == ["2", "10", "20"]
    standard = first.lines[1]
    np.testing.assert_array_equal(standard.get_ydata(), expected)
    assert standard.get_color() == "#000000"
    assert standard.get_linewidth() > first.lines[0].get_linewidth()
    assert drawing.figure.get_size_inches().tolist() == pytest.approx([6, 2])
    assert b"/FontFile2" in (tmp_path / "drawn.pdf").read_bytes()


def test_measure_gives_the_peak_of_the_mean_curve_with_an_interval(draw):
    runs, _, table = draw(kind="measure", measure="peak_time", x="interval", relative_to="interval")
    expected = runs.response.mean("replicate").idxmax("step") / runs.interval
    expected = expected.to_series().loc[table.set_index(list(GRID)).index]
    assert table["value"].values == pytest.approx(expected.values)
    assert len(table) >= 5 and (table["low"] <= table["high"]).any()


def test_heatmap_puts_each_value_in_its_cell(draw):
    runs, drawing, _ = draw(kind="heatmap", measure="peak_height")
    expected = runs.response.mean("replicate").max("step").sortby("hidden_size")
    ax = drawing.figure.axes[0]
    np.testing.assert_allclose(ax.collections[0].get_array(), expected.T)
    assert [text.get_text() for text in ax.get_xticklabels()] == ["2", "10", "20"]
    assert not ax.yaxis_inverted()


@pytest.mark.parametrize(
    ("grid", "figure", "panels"),
    [
        ({}, {"kind": "curves", "normalise": True, "log": "x"}, 1),
        ({"pause": list(range(15))}, {"kind": "curves"}, 2),  # a colour bar is the second
        ({"background": [True, False], **GRID}, {"kind": "curves"}, 6),
        (
            {"frozen_layer": ["none", "both"]},
            {"kind": "measure", "measure": "input_weights", "colour": "node"},
            2,
        ),
    ],
)
def test_any_grid_can_be_drawn(draw, grid, figure, panels):
    _, drawing, table = draw(grid, **figure)
    assert len(drawing.figure.axes) == panels
    assert set(grid) <= set(table)


def test_diverged_runs_are_counted_and_not_averaged(draw):
    grid = {"extinction_rate": [0.01, 1.7e308]}
    runs, drawing, table = draw(grid, kind="curves")
    assert int(runs.diverged.sum()) == 4
    assert "4 of 8 runs diverged" in drawing.note
    assert set(table["extinction_rate"]) == {0.01}


def test_the_note_gives_what_dividing_hides_and_explains_the_dashed_line(sweep):
    peaks = sweep.response.mean("replicate").max("step")
    note = plot("curves", sweep, normalise=True, relative_to="interval", seconds_per_step=2).note
    assert f"peaks were {peaks.min():.2g} to {peaks.max():.2g}." in note
    assert "A dashed line marks the interval." in note
    assert "Before dividing" not in (plain := plot("curves", sweep).note) and "dashed" not in plain

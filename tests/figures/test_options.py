import subprocess
import sys

import numpy as np
import pytest

from tests.workflow.project import ROOT
from timingnets import InputError, plot, simulate


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("timing_net.layers", {"normalise": True}, "normalise: does not apply to a `timing_net.l"),
        ("heatmap", {"measure": "width", "log": "x"}, "log: does not apply"),
        ("measure", {"measure": "diverged", "variable": "response"}, "variable: does not apply"),
        ("curves", {"normalize": True}, "did you mean 'normalise'"),
        ("curves", {"labels": {"Respones": "Rate"}}, "labels: unknown text 'Respones'"),
        ("curves", {"colours": {40: "red"}}, "colours: unknown legend entry '40'"),
        ("curves", {"seconds": True}, "nothing in this figure is counted in ms"),
        ("curves", {"at": {"interval": 15}}, "at.interval: unknown value"),
        ("curves", {"width": 7}, "width: must be from 20 to 1016 mm"),
        ("curves", {"log": "y", "y_limits": [0, 1]}, "above 0 on a log scale"),
        ("curves", {"labels": {10: "A", 20: "A"}}, "would have the same name"),
        ("curves", {"size": [40, 40], "style": {"dpi": 2400}}, "pixels; the limit is"),
        ("heatmap", {"measure": "width", "legend": "top"}, "this figure has no legend"),
    ],
)
def test_an_option_that_would_do_nothing_or_harm_is_refused(sweep, kind, options, message):
    with pytest.raises(InputError, match=message):
        plot(kind, sweep, **options)


def test_planning_reads_every_kinds_options_without_numpy():
    code = """
import sys
from timingnets.core import registry
for name in registry.names("figure kind"):
    registry.find("figure kind", name)
    assert "numpy" not in sys.modules, name
"""
    # The first process to meet a new source imports all of it, to make the manifest.
    subprocess.run([sys.executable, "-c", code], capture_output=True)
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("width", "mm"), [("12cm", 120), ("double", 180), (100, 100), ("4 in", 101.6)]
)
def test_a_width_can_be_written_as_journals_give_it(sweep, width, mm):
    figure = plot("curves", sweep, at={"hidden_size": 5}, width=width, height="50mm")
    assert figure.get_size_inches() * 25.4 == pytest.approx([mm, 50])


def test_seconds_reach_the_axis_the_legend_and_the_table(sweep):
    steps, seconds = (plot("curves", sweep, standard=20, seconds_per_step=s) for s in (None, 0.5))
    ax = seconds.axes[0]
    assert ax.get_xlabel().endswith("(s)")
    assert [line.get_label() for line in ax.lines] == ["5", "10", "15"]
    assert ax.lines[1].get_color() == "#000000"
    np.testing.assert_array_equal(ax.lines[0].get_xdata(), steps.axes[0].lines[0].get_xdata() / 2)
    peaks = [plot("measure", sweep, measure="peak_time", seconds_per_step=s) for s in (None, 2)]
    for column in ("value", "high", "interval"):
        np.testing.assert_allclose(peaks[1].table[column], 2 * peaks[0].table[column], rtol=1e-10)


def test_overlaid_experiments_each_keep_their_own_values(sweep):
    other = simulate("timing_net", "peak", interval=15, trials=300, replicates=2)
    runs = {"swept": sweep.sel(hidden_size=10), "lone": other}
    figure = plot("measure", runs, measure="peak_height")
    swept, lone = figure.axes[0].lines
    assert (swept.get_xdata().tolist(), lone.get_xdata().tolist()) == ([10, 20, 30], [15])
    assert lone.get_ydata() == pytest.approx(float(other["response"].mean("replicate").max()))
    assert "2 to 4 runs" in figure.note
    curves = plot("curves", runs, at={"interval": 20}).axes[0].lines
    assert [len(line.get_xdata()) for line in curves] == [60, 45]


def test_animals_and_a_model_share_axes_only_in_the_same_units():
    runs, rats = (
        simulate("timing_net", "peak", interval=30, trials=300),
        ROOT / "config/rats/peak.json",
    )
    figure = plot("curves", runs, dataset=rats, normalise=True, seconds_per_step=2)
    (ax,) = figure.axes
    assert [line.get_xdata()[-1] for line in ax.lines] == pytest.approx([180, 177.5])
    assert [line.get_ydata().max() for line in ax.lines] == [1, 1]
    with pytest.raises(InputError, match=r"unlike units.*seconds_per_step"):
        plot("curves", runs, dataset=rats, normalise=True)


@pytest.mark.parametrize(
    "mishap",
    [{"probe_length": 1, "replicates": 8}, {"decay": 0.99, "interval": 20, "trials": 800}],
    ids=["a probe of one interval", "a curve that never falls"],
)
def test_a_width_that_cannot_be_measured_is_missing_and_counted(mishap):
    spoilt = simulate("timing_net", "peak", grid={"hidden_size": [10]}, nodes="leaky", **mishap)
    usual = simulate("timing_net", "peak", nodes="leaky", replicates=8)
    figure = plot("measure", {"spoilt": spoilt, "usual": usual}, measure="width")
    assert figure.table["experiment"].tolist() == ["usual"]
    assert figure.table["value"].item() == pytest.approx(63, abs=8)
    assert "At 1 of 2 points there is nothing to measure" in figure.note


def test_a_datasets_groups_are_not_pooled():
    subjects = {
        "saline": ["M326", "M327", "M328", "M329"],
        "drug": ["M330", "M331", "M332", "M333"],
    }
    rats = {"file": ROOT / "config/rats/peak.json"}
    grouped = plot("curves", dataset=rats | {"group": subjects}, at={"interval": 60})
    saline, drug = grouped.axes[0].lines
    assert (saline.get_label(), drug.get_label()) == ("saline", "drug")
    pooled = plot("curves", dataset=rats).axes[0].lines[0].get_ydata()
    assert (saline.get_ydata() + drug.get_ydata()) / 2 == pytest.approx(pooled)
    same = plot("animals.compare", dataset=rats | {"group": subjects}).axes[0].lines
    assert {(line.get_label(), line.get_color()) for line in (drug, saline)} <= {
        (line.get_label(), line.get_color()) for line in same
    }

import re

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from tests.workflow.project import ROOT, STUDY, Project
from timingnets import InputError, open_store, plot, simulate


@pytest.fixture(scope="module")
def runs():
    grid = {"interval": [5, 10], "hidden_size": [2, 10]}
    return simulate("timing_net", "peak", grid=grid, trials=20, replicates=2)


def test_plot_gives_the_picture_that_the_workflow_draws_and_the_how_to_works(tmp_path):
    page = (ROOT / "docs/paper-figures.md").read_text()
    project = Project(tmp_path / "paper", STUDY)
    project.write("paper.yaml", re.findall(r"```yaml\n(.*?)```", page, re.S)[0])
    overlays = "--configfile", "paper.yaml"
    assert "Warning" not in project.snakemake("figure1", "curves", *overlays, cores=1)

    runs = open_store(str(project / "results/stores/intervals.nc"))
    style = {"font_size": 8, "notes": False, "dpi": 600}
    figure = plot("curves", runs, at={"scaling": "none"}, seconds_per_step=0.5, style=style)
    figure.savefig(tmp_path / "own.png")
    own, drawn = (
        Image.open(p) for p in (tmp_path / "own.png", project / "results/figures/curves.png")
    )
    np.testing.assert_array_equal(own.convert("RGB"), drawn)


def test_one_panel_is_drawn_in_the_callers_axes_and_leaves_the_rest_alone(runs):
    figure, before = Figure(figsize=(5, 2)), dict(mpl.rcParams)
    other, ax = figure.subplots(1, 2)
    ax.plot([0, 1], label="mine")
    assert plot("curves", runs, ax, at={"hidden_size": 2}) is figure
    assert [text.get_text() for text in ax.get_legend().texts] == ["mine", "5", "10"]
    assert figure.axes == [other, ax] and not other.lines
    assert figure.get_size_inches().tolist() == [5, 2] and dict(mpl.rcParams) == before


@pytest.mark.parametrize("kind", ["curves", "heatmap"])
@pytest.mark.parametrize("free", [False, True])
def test_several_panels_take_the_place_of_the_callers_axes(runs, kind, free):
    figure = Figure()
    ax = figure.add_axes((0.5, 0.1, 0.4, 0.3)) if free else figure.add_subplot(2, 2, 4)
    room = ax.get_position().padded(1e-9)
    plot(kind, runs, ax, **({"measure": "peak_height"} if kind == "heatmap" else {}))
    figure.draw_without_rendering()
    assert len(figure.axes) == 2
    assert all(room.count_contains(own.get_position().corners()) == 4 for own in figure.axes)


def test_diverged_runs_are_reported_when_there_is_no_small_print():
    runs = simulate("timing_net", "peak", grid={"extinction_rate": [0.01, 1e308]}, trials=20)
    with pytest.warns(UserWarning, match="1 of 2 runs diverged"):
        plot("curves", runs, Figure().subplots())


def test_a_mean_is_not_runs(runs):
    with pytest.raises(InputError, match="its dimension `replicate`"):
        plot("curves", runs.mean("replicate"))


def test_runs_that_a_kind_cannot_draw_are_refused_with_the_cause(runs):
    with pytest.raises(InputError, match="interval has no values left"):
        plot("heatmap", runs.isel(interval=[]), measure="width")
    with pytest.raises(InputError, match="runs along input, which has names"):
        plot("curves", runs, variable="input_weights", at={"node": 0})
    with pytest.raises(InputError, match="needs `protocol: acquisition`"):
        plot("timing_net.acquisition", runs)

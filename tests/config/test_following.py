import pytest

from timingnets import InputError


def test_figures_follow_a_replaced_experiment_or_are_left_out_with_a_note(load):
    whole = "experiments: {taught: {model: timing_net, protocol: peak%s}}"
    assert "both" in load(whole % ", grid: {decay: [0.8, 0.9]}").figures
    config = load(whole % "")
    assert not config.figures
    assert "the figure both left out: it cannot draw the new taught" in config.notes


@pytest.mark.parametrize(
    ("edit", "figure", "axes"),
    [
        ("decay: {grid: {decay: [0.8, 0.9]}}", "fig2_09_decay", ["decay"]),
        ("decay: {set: {nodes: leaky}}", "fig2_09_decay", ["decay"]),
        (
            "frozen_layer: {grid: {frozen_layer: [none, input], interval: [20, 40]}}",
            "frozen_layers",
            ["frozen_layer", "interval"],
        ),
        (
            "first_probe: {model: timing_net, protocol: peak, grid: {hidden_size: [5, 10]}}",
            "initial_responding",
            ["hidden_size"],
        ),
    ],
)
def test_built_in_figures_follow_an_overlays_own_grid(load, edit, figure, axes):
    config = load(f"experiments: {{{edit}}}", under="studies: [hopson2003]")
    assert list(config.experiments[edit.partition(":")[0]].axes) == axes
    assert not config.figures[figure].at
    assert config.figures[figure].x_label is None


def test_an_overlays_own_figure_key_must_fit_its_grid(load):
    overlay = "experiments: {taught: {grid: {decay: [0.8, 0.9]}}}\nfigures: {both: {x: interval}}"
    with pytest.raises(InputError, match="unknown axis 'interval'"):
        load(overlay)

"""Each claim holds for an intact net, and fails for the same net with one thing changed."""

import pytest

from timingnets import judge, simulate

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")
RANGE = {"grid": {"interval": [12, 30, 60, 120]}}
SHORT = {"grid": {"interval": [6, 12]}, "replicates": 64}
BEYOND = {"grid": {"interval": [180]}, "nodes": "critical", "loop_gain": 1.14}
SIZES = {"grid": {"hidden_size": [5, 10, 50]}, "replicates": 16}
DECAYS = {"grid": {"decay": [0.9, 0.935]}, "nodes": "leaky"}


def net(replicates=32, **given):
    return simulate("timing_net", "peak", replicates=replicates, seed=1000, **given)


@pytest.mark.parametrize(
    ("claim", "given", "broken"),
    [
        ("net_is_scalar", RANGE | {"frozen_probe": True}, {"nodes": "critical"}),
        ("runs_alive", {"interval": 30}, {"marker_strength": 0}),
        ("net_accelerates_after_first_quarter", RANGE, {"frozen_layer": "input"}),
        ("net_is_late_at_short_intervals", SHORT, {"scaling": "learned_rates"}),
        ("net_has_a_ceiling", BEYOND, {"loop_gain": 1.1}),
        ("net_sharpens_with_hidden_nodes", SIZES, {"scaling": "multi_rate", "hidden_gain": 0}),
        ("weights_shrink_with_interval", RANGE, {"input_learning": 0}),
        ("input_falls_in_proportion", RANGE, {"nodes": "leaky"}),
        ("net_peak_is_skewed_gaussian", {"replicates": 128}, {"frozen_layer": "input"}),
        ("net_shape_follows_decay", DECAYS, {"scaling": "multi_rate"}),
    ],
)
def test_intact_passes_and_broken_fails(claim, given, broken):
    assert judge(claim, net(**given)).verdict == "reproduced"
    assert judge(claim, net(**given | broken)).verdict == "differs"


def test_an_early_peak_that_owes_nothing_to_the_interval_is_no_ceiling():
    short = net(8, interval=12, trials=200).assign_coords(interval=180)
    assert judge("has_a_ceiling", short).verdict == "differs"


def test_initial_responding_needs_the_skew():
    given = {"nodes": "leaky", "trials": 1, "probe_fraction": 1, "frozen_layer": "both"}
    even = {"input_weight_range": [-0.025, 0.025], "output_weight_range": [-0.05, 0.05]}
    skewed, unskewed = net(256, **given), net(256, **given, **even)
    claim = "net_responds_from_skewed_weights"
    assert judge(claim, skewed, unskewed).verdict == "reproduced"
    assert judge(claim, unskewed, skewed).verdict == "differs"


@pytest.mark.parametrize(
    "claim",
    [
        "net_is_scalar_in_between",
        "net_is_late_at_short_intervals",
        "net_has_a_ceiling",
        "net_sharpens_with_hidden_nodes",
        "net_scales_by_input_weights",
        "net_shape_follows_decay",
    ],
)
@pytest.mark.parametrize("given", [{}, {"grid": {"interval": [60]}}])
def test_one_point_is_too_little_to_judge(claim, given):
    judged = judge(claim, net(8, trials=20, **given))
    assert judged.verdict == "not_judged"
    assert judged.reason


@pytest.mark.parametrize("test", ["input_falls_in_proportion", "weights_shrink_with_interval"])
def test_another_networks_input_weights_are_not_judged(test):
    small = {"size": 5, "training_trials": 4, "test_trials": 4, "record_weights": True}
    assert judge(test, simulate("reservoir", "discrimination", **small)).verdict == "not_judged"

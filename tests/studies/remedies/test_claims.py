"""Each claim holds for its remedy, and fails once the remedy's mechanism is taken away."""

import pytest

from timingnets import judge, simulate

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")
RATES = {"scaling": "learned_rates", "grid": {"interval": [6, 6000]}}
FIFTH = {"scaling": "slow_nodes", "hidden_size": 10, "fastest_period": 5, "slowest_period": 5}
DELAYS = {"scaling": "adaptive_delays", "nodes": "critical", "grid": {"interval": [300]}}
PROPORTIONAL = {
    "scaling": "proportional_learning",
    "frozen_probe": True,
    "grid": {"interval": [30, 1500]},
}
BANK = {"scaling": "multi_rate", "grid": {"interval": [20, 6000]}}
PRESET = {"scaling": "preset", "trials": 4, "grid": {"interval": [6, 200]}}


@pytest.mark.parametrize(
    ("test", "given", "broken"),
    [
        ("scalar", RATES, {"rate_learning": 0}),
        ("scalar", PROPORTIONAL, {"scaling": "none"}),
        ("scalar", BANK, {"longest_time_constant": 100}),
        ("scalar", PRESET | {"nodes": "leaky"}, {"weight_limit": 10}),
        ("scalar", PRESET | {"nodes": "critical"}, {"weight_limit": 10}),
        ("peaks_on_time", DELAYS, {"delay_learning": 0}),
        (
            "peaks_on_time",
            FIFTH | {"nodes": "critical", "grid": {"interval": [300]}},
            {"fastest_period": 1, "slowest_period": 1},
        ),
    ],
)
def test_intact_passes_and_broken_fails(test, given, broken):
    for settings, verdict in (given, "reproduced"), (given | broken, "differs"):
        runs = simulate("timing_net", "relative_peak", replicates=16, seed=1000, **settings)
        assert judge(test, runs).verdict == verdict


def test_only_additive_steps_shrink_the_range():
    for scaling, step, verdict in (
        ("none", 6e-5, "reproduced"),
        ("proportional_learning", 0.002, "differs"),
    ):
        grid = {"input_learning": [step, 4 * step], "interval": [30, 60, 120, 240]}
        runs = simulate("timing_net", "relative_peak", scaling=scaling, grid=grid, replicates=16)
        assert judge("range_shrinks_with_step", runs).verdict == verdict


def test_preset_integrating_nodes_need_no_learning_at_any_scale():
    given = PRESET | {"grid": {"interval": [12, 12_000]}, "frozen_probe": True}
    runs = simulate("timing_net", "relative_peak", replicates=16, **given)
    assert judge("scalar", runs).verdict == "reproduced"

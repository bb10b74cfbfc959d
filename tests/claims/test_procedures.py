"""Each test holds for an intact net, and fails for the same net with one thing broken."""

import pytest

from timingnets import judge, simulate

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")
RATES = {"scaling": "learned_rates"}
GAPS = {"gap_start": [3, 9, 15], "gap_length": [3, 9, 30]}
GAP_TESTS = ("gap_between_stop_and_reset", "gap_linear_in_position", "gap_nonlinear_in_length")


def net(protocol, replicates=16, **given):
    return simulate("timing_net", protocol, replicates=replicates, seed=1000, **given)


@pytest.mark.parametrize(
    ("test", "protocol", "given", "broken"),
    [
        ("relearns", "relearning", RATES, {"rate_learning": 0}),
        ("scallop_forms", "acquisition", RATES, {"rate_learning": 0, "frozen_layer": "both"}),
        (
            "variation_scales",
            "single_trials",
            {"nodes": "leaky", "grid": {"interval": [20, 60, 120]}, "replicates": 192},
            {"frozen_layer": "both", "trials": 100, "replicates": 48},
        ),
    ],
)
def test_intact_passes_and_broken_fails(test, protocol, given, broken):
    assert judge(test, net(protocol, **given)).verdict == "reproduced"
    assert judge(test, net(protocol, **given | broken)).verdict == "differs"


def test_gap_tests_need_a_learned_interval_and_a_net_that_notices_gaps():
    runs = net("gap", grid=GAPS, interval=30, **RATES)
    deaf = runs.assign(response=runs.response_without_gap)
    unlearned = net("gap", 64, grid=GAPS, interval=60, nodes="leaky")
    for test in GAP_TESTS:
        verdicts = [judge(test, own).verdict for own in (runs, deaf, unlearned)]
        assert verdicts == ["reproduced", "differs", "differs"]


def test_a_peak_that_was_always_at_the_new_interval_is_not_relearning():
    runs = net("relearning", 8, interval=30, new_interval=10, **RATES)
    stuck = runs.assign(response=0 * runs.response + runs.response.isel(since_change=-1, drop=True))
    assert [judge("relearns", own).verdict for own in (runs, stuck)] == ["reproduced", "differs"]


def test_runs_that_cannot_answer_are_not_judged():
    for test in GAP_TESTS:
        assert judge(test, net("gap", **RATES)).verdict == "not_judged"
    assert judge("variation_scales", net("single_trials", **RATES)).verdict == "not_judged"
    assert judge("scallop_forms", net("acquisition", fixed_intervals=5)).verdict == "not_judged"

"""Each claim holds for a small intact net, and differs for the same net with one thing broken."""

from functools import cache

import numpy as np
import pytest

from timingnets import judge, simulate
from timingnets.models.consolidation import rule

NETS = ["rate_net", "spiking_net"]
SMALL = {
    "rate_net": {"population_size": 4, "dt_ms": 2},
    "spiking_net": {"population_size": 48, "dt_ms": 1, "learning_rate": 2e-3, "trials": 200},
}
STEADY = {"population_size": 100, "dt_ms": 0.5, "learning_rate": 1e-3, "trials": 400}
STEADY["test_trials"] = 5
FAR = {"reward_times_ms": (250, 2000), "trial_ms": 2500}
SPREAD = {"reward_times_ms": (250, 500, 1000), "test_trials": 60}


@cache
def run(net, **changes):
    common = {"seed": 1000, "replicates": 8, "trials": 150, "test_trials": 3, "trial_ms": 1500}
    given = common | SMALL[net] | changes
    if not given.get("reward", True):
        given.pop("learning_rate", None)
    return simulate(net, "reward_timing", **given)


def verdict(net, name, *runs):
    return judge(f"{net}_{name}", *runs).verdict


@pytest.mark.parametrize("net", NETS)
def test_activity_persists_only_with_reward(net):
    assert verdict(net, "activity_persists", run(net)) == "reproduced"
    assert verdict(net, "activity_persists", run(net, reward=False)) == "differs"


@pytest.mark.parametrize(("net", "given"), [("rate_net", {}), ("spiking_net", STEADY)])
def test_each_time_is_learned_only_if_activity_inhibits_reward(net, given):
    assert verdict(net, "learns_each_time", run(net, **given)) == "reproduced"
    assert verdict(net, "learns_each_time", run(net, reward_inhibition=False)) == "differs"


@pytest.mark.parametrize(
    ("claim", "net", "ablation"),
    [
        ("rate_net_needs_reward", "rate_net", {"reward": False}),
        ("spiking_net_needs_reward", "spiking_net", {"reward": False}),
        ("spiking_net_needs_long_trace", "rate_net", {"trace_ms": 100}),
    ],
)
def test_an_ablation_must_do_harm_and_the_intact_net_must_work(claim, net, ablation):
    intact, ablated = run(net), run(net, **ablation)
    assert judge(claim, intact, ablated).verdict == "reproduced"
    assert judge(claim, intact, intact).verdict == "differs"
    assert judge(claim, ablated, ablated).verdict == "differs"


def test_a_net_must_be_on_time_at_every_checkpoint_from_a_third_of_its_training():
    def outcomes(runs):
        return [check.holds() for check in judge("spiking_net_learns_any_pair", runs).checks]

    runs = run("rate_net", **FAR, trials=450, test_every=30).copy(deep=True)
    assert outcomes(runs) == [True, True]
    assert runs.checkpoint_end_time.sel(checkpoint=30, cue=2).max() < 1800
    runs.checkpoint_end_time.loc[{"replicate": 3, "cue": 2, "checkpoint": 150}] = 2210
    assert outcomes(runs) == [True, False]
    assert outcomes(run("rate_net", **FAR, trace_ms=100)) == [False]


def test_overlapping_cues_are_judged_on_whose_cells_fire_as_well_as_on_the_times():
    """With one reward time for both cues, a net that ignores coincidence is on time."""

    def outcomes(**changes):
        given = {"shared_neurons": 8, "uncued_share": 0.05, "reward_times_ms": (400, 401)}
        runs = run("spiking_net", **given, trials=300, test_trials=9, **changes)
        return [c.holds() for c in judge("spiking_net_tells_overlapping_cues_apart", runs).checks]

    assert outcomes() == [True, True]
    assert outcomes(trace="uniform") == [True, False]


def test_a_flipped_reward_signal_fails(monkeypatch):
    assert verdict("rate_net", "learns_each_time", run("rate_net")) == "reproduced"
    signal = rule.reward_signal
    monkeypatch.setattr(rule, "reward_signal", lambda *given: -signal(*given))
    assert verdict("rate_net", "learns_each_time", run.__wrapped__("rate_net")) == "differs"


def test_a_net_that_persists_untrained_fails():
    assert verdict("rate_net", "activity_persists", run("rate_net", unit_ms=150)) == "differs"


def test_only_a_moderate_sustained_rate_is_cortical():
    net, name = "spiking_net", "rates_are_cortical"
    assert verdict(net, name, run(net)) == "reproduced"
    assert verdict(net, name, run(net, input_ns=56)) == "differs"
    assert verdict(net, name, run(net, reward=False)) == "differs"


def test_the_three_responses_need_training_and_inhibition():
    given = {"reward_times_ms": 500, "trial_ms": 900, "follower_size": 8}
    net, name = "spiking_net", "shows_three_responses"
    assert verdict(net, name, run(net, **given)) == "reproduced"
    assert verdict(net, name, run(net, **given).sel(stage="before")) == "differs"
    checks = judge(f"{net}_{name}", run(net, **given, inhibition_ns=0)).checks
    assert [check.holds() for check in checks] == [True, False, False, False]


def test_the_decoder_must_find_the_reward_time():
    net, name = "rate_net", "decoder_finds_reward_time"
    assert verdict(net, name, run(net)) == "reproduced"
    assert verdict(net, name, run(net, readout_criterion=0.2)) == "differs"


def test_the_decoders_error_is_linear_unless_the_nets_own_noise_swamps_it():
    net, given = "rate_net", SPREAD | {"test_trials": 150}
    assert verdict(net, "error_is_linear", run(net, **given)) == "reproduced"
    assert verdict(net, "error_is_linear", noisy_rate_net(readout_hz=1e8)) == "differs"


def noisy_rate_net(**changes):
    grid = {"reward_times_ms": [[250], [500], [1000]]}
    given = {"seed": 1000, "replicates": 8, "trials": 150, "test_trials": 60, "trial_ms": 1500}
    given |= SMALL["rate_net"] | {"noise": 0.005}
    return simulate("rate_net", "reward_timing", grid=grid, **given | changes)


@pytest.mark.parametrize(
    ("percents", "expected"),
    [
        ((3, 3, 3, 3), "reproduced"),
        ((4, 2.8, 2, 1.4), "differs"),  # the square root law of counting spikes
        ((1, 1.4, 2, 2.8), "differs"),
        ((1, 0.7, 0.5, 1.1), "differs"),  # its exponent is 1, but it is flat and then jumps
    ],
)
def test_only_an_error_in_proportion_is_linear(percents, expected):
    runs = run("rate_net", reward_times_ms=(250, 500, 1000, 2000), trial_ms=3000, trials=1)
    runs = runs.reindex(test_trial=range(400))
    draws = np.random.default_rng(0).standard_normal(runs.decoded_time.shape)
    factors = runs.decoded_time.copy(data=1 + draws * np.array(percents)[:, None] / 100)
    runs["decoded_time"] = runs.reward_time * factors
    assert verdict("rate_net", "error_is_linear", runs) == expected


@pytest.mark.parametrize(
    ("claim", "changes", "reason"),
    [
        ("rate_net_learns_each_time", {"replicates": 7}, "it takes 8 runs"),
        ("rate_net_learns_each_time", {"reward_times_ms": 500}, "two cues"),
        ("spiking_net_learns_any_pair", {}, "do not span 250 to 2000 ms"),
        ("spiking_net_tells_overlapping_cues_apart", {}, "no `own_share`"),
        ("rate_net_error_is_linear", {}, "at least 10 test_trials"),
        ("rate_net_error_is_linear", {"test_trials": 10}, "three reward times"),
        ("spiking_net_rates_are_cortical", {}, "not a firing rate"),
        ("spiking_net_shows_three_responses", {}, "follower_size"),
    ],
)
def test_runs_that_cannot_answer_are_not_judged(claim, changes, reason):
    judgement = judge(claim, run("rate_net", trials=1, **changes))
    assert judgement.verdict == "not_judged" and reason in judgement.reason

"""Each claim holds on small runs, and turns to `differs` when what it tests is broken."""

from functools import cache

import pytest

from tests.models.lens_net.experiments import small
from tests.workflow.project import ROOT
from timingnets import judge
from timingnets.config.loading import load_config
from timingnets.models.lens_net.parameters import FileParameters
from timingnets.studies.lens.measures import settling_time
from timingnets.ticks import Clock, simulator


@cache
def claims():
    return {name: c.settings for name, c in load_config(ROOT).claims.items() if "lens_" in name}


def verdict(claim, **changes):
    return judge(claim, small(claims()[claim].experiments[0], **changes)).verdict


def engine_with(table, field, value):
    """The engine is given a wrong number, behind the back of what the store records."""

    def install(monkeypatch):
        honest = simulator.schedule_of

        def broken(examples, network, wiring):
            schedule, faults = honest(examples, network, wiring)
            (wiring._asdict() | schedule._asdict())[table][field] = value
            return schedule, faults

        monkeypatch.setattr(simulator, "schedule_of", broken)

    return install


def replacing(owner, name, value):
    return lambda monkeypatch: monkeypatch.setattr(owner, name, value)


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("lens_events_end_at_criterion", engine_with("events", "min_ticks", 0)),
        ("lens_events_end_at_criterion", engine_with("events", "min_ticks", 99)),
        ("lens_events_end_at_criterion", engine_with("events", "max_ticks", 25)),
        ("lens_grace_withholds_targets", engine_with("events", "grace_ticks", 0)),
        ("lens_long_grace_can_hide_targets", engine_with("events", "min_ticks", 17)),
        ("lens_required_criterion_ends_the_example", engine_with("shape", "crit_required", 0)),
        ("lens_required_criterion_ends_the_example", engine_with("shape", "crit_required", 1)),
        ("lens_ticks_refine_one_trajectory", replacing(Clock, "effective_dt", 0.2)),
        ("lens_dt_scales_multiply", replacing(FileParameters, "_scaled", lambda _, g: g)),
        ("lens_history_trades_gradient_for_memory", replacing(Clock, "effective_history", 99)),
        ("lens_boltzmann_phases_follow_the_clock", engine_with("events", "max_ticks", 30)),
        ("lens_boltzmann_phases_follow_the_clock", engine_with("events", "grace_ticks", 5)),
        ("lens_boltzmann_phases_follow_the_clock", engine_with("groups", "train_crit", 0.01)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_engine_is_caught(claim, fault, monkeypatch):
    assert verdict(claim) == "reproduced"
    fault(monkeypatch)
    assert verdict(claim) == "differs"


def test_a_full_history_gives_the_exact_gradient():
    assert small("lens_history").gradient_error.sel(history_length=29).max() < 1e-6


def test_a_criterion_per_interval_settles_as_late_on_any_fine_clock():
    time = settling_time(small("lens_settling", settling="per_interval")).mean("replicate")
    assert 0.8 < time[-1] / time[0] < 1.25


def test_max_ticks_is_the_product_except_in_continuous_networks():
    assert verdict("lens_max_ticks_is_the_product") == "differs"
    assert verdict("lens_max_ticks_is_the_product", type="standard") == "reproduced"
    assert verdict("lens_max_ticks_is_the_product", intervals=None) == "not_judged"


LEAK = {"grid": {"test_sees_targets": [False, True]}, "updates": 300, "replicates": 12}


@pytest.mark.parametrize(
    ("claim", "intact", "broken"),
    [
        ("lens_finer_ticks_settle_sooner", {}, {"settling": "per_interval"}),
        ("lens_boltzmann_learns", {}, {"clamp_strength": 0.5}),
        ("lens_test_leaks", LEAK | {"clamp_strength": 0.5}, {"clamp_strength": 1}),
        ("lens_srbptt_learns_a_delay", {"max_time": 8}, {"history_length": 1}),
        (
            "lens_srn_misses_the_delay",
            {"type": "srn", "grid": {"max_time": [1, 8]}},
            {"type": "srbptt"},
        ),
        ("lens_learns_interval_discrimination", {}, {"history_length": 1, "updates": 500}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_network_is_caught(claim, intact, broken):
    assert verdict(claim, **intact) == "reproduced"
    assert verdict(claim, **intact | broken) == "differs"


@pytest.mark.parametrize("experiment", ["lens_sequence", "lens_phases", "lens_history"])
def test_no_claim_crashes_or_holds_on_one_run_of_something_else(experiment):
    runs = small(experiment, grid=None, replicates=1)
    for name, claim in claims().items():
        found = judge(name, runs).verdict
        assert claim.basis == "built_in" or found == "not_judged", name

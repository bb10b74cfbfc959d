"""Each test passes for a model that behaves as the rats do, and fails for unfitted nets."""

import pytest

from tests.behaviour.samples import SUMMARIES
from timingnets import judge, simulate
from timingnets.core.sources import workflow_root

DESIGN = {"seconds_per_step": 2, "training_trials": 300, "search": {}, "test_nets": 4}
OF_PROBES = [
    "peaks_with_the_animals",
    "animals_nets_predict_held_out_rats",
    "rises_late_in_probes",
    "animals_nets_start_and_stop_like_rats",
]
SUPERPOSES = "animals_plain_net_superposes_like_rats"


def replayed(name, **given):
    return simulate("animal_fit", "fit", dataset=SUMMARIES / f"{name}.json", **DESIGN | given)


def as_rats(runs):
    timing = runs.observed_timing
    return runs.assign(response=runs.observed, timing=timing, held_out_error=runs.others_error)


@pytest.fixture(scope="module")
def unfitted():
    return replayed("peak", nodes="leaky")


@pytest.mark.parametrize("claim", OF_PROBES)
def test_unfitted_nets_differ_and_the_rats_themselves_do_not(unfitted, claim):
    assert judge(claim, as_rats(unfitted)).verdict == "reproduced"
    assert judge(claim, unfitted).verdict == "differs"
    assert judge(claim, as_rats(unfitted).isel(subject=slice(7))).verdict == "not_judged"


def test_one_fit_is_better_only_if_its_error_is_lower(unfitted):
    claim = "predicts_better"
    assert judge(claim, as_rats(unfitted), unfitted).verdict == "reproduced"
    assert judge(claim, unfitted, unfitted).verdict == "differs"


def test_superposition_needs_curves_that_grow_and_several_intervals(unfitted):
    runs = replayed("fixed_interval", nodes="critical")
    assert judge(SUPERPOSES, as_rats(runs)).verdict == "reproduced"
    assert judge(SUPERPOSES, runs).verdict == "differs"
    assert judge(SUPERPOSES, runs.assign(response=runs.observed * 0 + 1)).verdict == "differs"
    assert judge(SUPERPOSES, as_rats(unfitted)).verdict == "not_judged"
    assert judge(OF_PROBES[0], as_rats(runs)).verdict == "not_judged"


def test_only_a_ramp_brings_set_near_the_ceiling():
    given = {"timer": "set", "search": {}, "test_nets": 4, "grid": {"ramp": [0.41, 0]}}
    runs = simulate("animal_fit", "fit", dataset=workflow_root() / "config/rats/peak.json", **given)
    verdicts = [judge("near_the_ceiling", runs.isel(ramp=n), most=1.3).verdict for n in (0, 1)]
    assert verdicts == ["reproduced", "differs"]
    assert judge("near_the_ceiling", simulate("set", "peak", trials=9)).verdict == "not_judged"

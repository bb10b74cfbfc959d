import numpy as np
import pytest
import xarray as xr

from timingnets import InputError, simulate
from timingnets.measures.bisection import bisection_point, weber_fraction

MODELS = [
    ("timing_net", {}),
    ("timing_net", {"scaling": "learned_rates"}),
    ("diffusion", {}),
]


@pytest.mark.parametrize(("model", "given"), MODELS)
def test_a_model_learns_to_bisect_near_the_geometric_mean(model, given):
    runs = simulate(model, "bisection", short=20, long=80, replicates=8, test_trials=5, **given)
    curve = runs.long_choices.mean("replicate")
    assert runs.accuracy.mean() > 0.9
    assert curve.sel(duration=20) < 0.1 and curve.sel(duration=80) > 0.9
    assert bisection_point(curve) == pytest.approx(40, rel=0.2)


def test_a_net_that_cannot_learn_guesses():
    runs = simulate("timing_net", "bisection", frozen_layer="both", replicates=8, test_trials=5)
    assert runs.accuracy.mean() == pytest.approx(0.5, abs=0.05)


def test_the_timer_obeys_webers_law_and_needs_no_correction():
    fractions = []
    for short in (20, 80):
        given = {"short": short, "long": 4 * short, "correction": False, "replicates": 16}
        curve = simulate("diffusion", "bisection", **given).long_choices.mean("replicate")
        assert bisection_point(curve) == pytest.approx(2 * short, rel=0.1)
        fractions.append(float(weber_fraction(curve)))
    assert fractions[0] == pytest.approx(fractions[1], rel=0.2)


def test_a_run_chooses_alike_alone_and_among_others():
    small = {"trials": 40, "test_trials": 2, "correction": False}
    many = simulate(
        ["diffusion", "timing_net"], "bisection", grid={"short": [5, 20]}, replicates=9, **small
    )
    for model in many.model.values.tolist():
        alone = simulate(model, "bisection", short=5, replicates=2, **small)
        xr.testing.assert_equal(many.sel(model=model, short=5, drop=True).sel(alone.coords), alone)


def test_a_net_that_is_told_one_interval_is_refused_by_name():
    with pytest.raises(InputError, match=r"timing_net \(preset\) cannot do bisection"):
        simulate("timing_net", "bisection", scaling="preset")
    with pytest.raises(InputError, match="innate_net cannot do bisection, which needs a trial"):
        simulate("innate_net", "bisection")


def test_a_schedule_can_offer_a_new_pair_of_responses():
    def trial(at, between, rewarded=None):
        choice = {"at": at, "between": between, "rewarded": rewarded, "correction": True}
        return {"choice": choice, "food": [at + 1] if rewarded else []}

    types = {
        "a": trial(10, ["red", "green"], "red"),
        "b": trial(40, ["red", "green"], "green"),
        "c": trial(40, ["blue", "yellow"], "blue"),
        "d": trial(160, ["blue", "yellow"], "yellow"),
        "new": trial(10, ["red", "yellow"]),
    }
    phases = [
        {"name": "training", "trials": 400, "types": dict.fromkeys("abcd", 0.25)},
        {"name": "test", "trials": 50, "types": dict.fromkeys(types, 0.2), "learning": False},
    ]
    schedule = {"trial_types": types, "phases": phases}
    runs = simulate("timing_net", "schedule", scaling="learned_rates", schedule=schedule)
    choices = runs.choices.sel(phase="test", replicate=0)
    assert choices.idxmax("option").values.tolist() == ["red", "green", "blue", "yellow", "red"]
    np.testing.assert_allclose(choices.sum("option"), 1)


@pytest.mark.parametrize(("model", "given"), MODELS[1:])
def test_each_cue_has_a_memory_of_its_own(model, given):
    def peaks(second_cue):
        types = {
            "fed_1": {"food": 20},
            "fed_2": {"food": 120, "cue": second_cue},
            "probe_1": {"length": 360},
            "probe_2": {"length": 360, "cue": second_cue},
        }
        phases = [{"name": "all", "trials": 800, "types": dict.fromkeys(types, 0.25)}]
        schedule = {"trial_types": types, "phases": phases}
        runs = simulate(model, "schedule", schedule=schedule, replicates=4, **given)
        return runs.response.mean("replicate")[0, 2:].idxmax("step").values

    np.testing.assert_allclose(peaks(2), [20, 120], rtol=0.25)
    assert not np.allclose(peaks(1), [20, 120], rtol=0.25)

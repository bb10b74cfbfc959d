import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from timingnets import Check, InputError, bootstrap, claim, exact, judge
from timingnets.claims.base import at, varying
from timingnets.measures.judgement import verdict_of
from timingnets.measures.runs import sound
from timingnets.measures.uncertainty import Estimate


def interval(value, low, high):
    return Estimate(*map(xr.DataArray, (value, low, high)), count=64, resampled=True)


def runs_of(level, count=16):
    noise = np.random.default_rng(0).normal(0, 0.1, (2, count))
    variables = {
        "x": (("size", "replicate"), level + noise),
        "diverged": (("size", "replicate"), np.zeros((2, count))),
    }
    return xr.Dataset(variables, {"size": [2, 3]})


@claim
def level_is_above(runs, *, limit: float = 0):
    return [Check("x", bootstrap(at(sound(varying(runs, "size"), "x"), size=2)), low=limit)]


@claim
def level_is_misspelt(runs):
    return [Check("x", bootstrap(runs["y"]), low=0)]


@claim
def level_goes_unchecked(runs):
    return []


@pytest.mark.parametrize(
    ("limits", "verdict"),
    [
        ({"low": 1, "high": 3}, "reproduced"),
        ({"low": 1, "strict": True}, "inconclusive"),
        ({"low": 1.5}, "inconclusive"),
        ({"high": 1.5}, "inconclusive"),
        ({"low": 1.9, "high": 2.1}, "inconclusive"),
        ({"low": 3, "strict": True}, "differs"),
        ({"high": 0.9}, "differs"),
    ],
)
def test_the_verdict_follows_the_whole_interval(limits, verdict):
    judgement = verdict_of([Check("x", interval(2.0, 1.0, 3.0), **limits)])
    assert (judgement.verdict, judgement.measured) == (verdict, "x: 2 [1, 3] (n = 64)")


@given(st.floats(-5, 5), st.floats(0, 2), st.floats(0, 2))
def test_a_wider_interval_never_turns_a_verdict_over(value, narrow, more):
    near, wide = (
        verdict_of([Check("x", interval(value, value - w, value + w), -1, 1)]).verdict
        for w in (narrow, narrow + more)
    )
    assert wide in (near, "inconclusive")


def test_an_interval_that_misses_its_own_value_decides_nothing():
    for limits in {"low": 0.8}, {"high": 0.8}:
        assert verdict_of([Check("x", interval(0.5, 1.0, 3.0), **limits)]).verdict == "inconclusive"


def test_one_failed_check_outweighs_an_undecided_one():
    checks = [Check("x", interval(2.0, 1.0, 3.0), low=limit) for limit in (0, 2, 4)]
    assert verdict_of(checks).verdict == "differs"


@pytest.mark.parametrize("values", [[1, np.nan], [], [np.inf]])
def test_a_missing_measurement_never_holds(values):
    check = Check("x", exact(xr.DataArray(np.array(values, float))), low=0)
    assert verdict_of([check]).verdict == "differs"


def test_a_check_with_no_limit_is_refused():
    with pytest.raises(ValueError, match="cannot fail"):
        Check("x", exact(1.0))


def test_a_check_that_could_not_be_reported_is_refused_where_it_is_made():
    with pytest.raises(TypeError, match="`bootstrap` or `exact`"):
        Check("x", 1.0, low=0)
    with pytest.raises(ValueError, match="needs a `tolerance`"):
        Check("x", exact(1.0), low=xr.DataArray([0, 1]))


def test_judge_takes_any_runs_and_the_tests_options():
    assert judge("level_is_above", runs_of(1)).verdict == "reproduced"
    assert judge("level_is_above", runs_of(1), limit="2").verdict == "differs"


def test_seven_runs_earn_no_verdict():
    judgements = [judge("level_is_above", runs_of(1, count)) for count in (7, 8)]
    assert [j.verdict for j in judgements] == ["not_judged", "reproduced"]
    assert "7 runs" in judgements[0].reason


def test_diverged_runs_are_not_counted_in_n():
    runs = runs_of(1)
    runs["diverged"][:, ::2] = 1
    assert judge("level_is_above", runs).measured.endswith("(n = 8)")
    runs["diverged"][:, 1] = 1
    assert judge("level_is_above", runs).verdict == "not_judged"


def test_the_few_runs_that_survive_earn_no_verdict_for_the_model():
    runs = runs_of(1, 64)
    for sound_runs, verdict in (32, "reproduced"), (31, "inconclusive"), (12, "differs"):
        runs["diverged"][:, sound_runs:] = 1
        assert (judged := judge("level_is_above", runs)).verdict == verdict
    assert "share of runs with something to measure: 0.1875" in judged.measured


def test_runs_that_lack_what_a_claim_measures_are_not_judged():
    assert "at least 2" in judge("level_is_above", runs_of(1).isel(size=[0])).reason
    assert "no size of 2" in judge("level_is_above", runs_of(1).assign_coords(size=[4, 5])).reason


def test_a_typo_in_a_claim_is_an_error_at_its_line_and_not_a_missing_row():
    with pytest.raises(InputError, match=r"test_judging.py:\d+: KeyError"):
        judge("level_is_misspelt", runs_of(1))
    with pytest.raises(InputError, match="one or more checks"):
        judge("level_goes_unchecked", runs_of(1))


def test_judge_names_a_wrong_call():
    with pytest.raises(InputError, match="did you mean 'net_is_scalar'"):
        judge("net_is_scaler", runs_of(1))
    with pytest.raises(InputError, match="did you mean 'limit'"):
        judge("level_is_above", runs_of(1), limt=1)
    with pytest.raises(InputError, match="takes runs for each of: runs"):
        judge("level_is_above")

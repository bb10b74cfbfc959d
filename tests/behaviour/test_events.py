import pytest

from tests.behaviour.samples import (
    CODES,
    FI30,
    FI30_CODES,
    FILES,
    STANDARD,
    TENTHS,
    TOKENS,
    medpc_session,
    refused,
    trial_list,
    write,
)
from timingnets.behaviour import read_medpc


def test_each_start_code_can_have_its_own_interval(tmp_path):
    codes = CODES | {"interval_s": {".5": 60, "510": 60, 0.53: 15, ".540": 30}}
    trials = read_medpc(write(tmp_path, medpc_session(TOKENS)), **codes)
    assert trials.interval_s.tolist() == [60, 60, 30, 15]


def test_trials_that_run_from_food_to_food():
    for end in (), ".002":
        codes = TENTHS | {"food_trial": ".002", "probe": (), "trial_end": end}
        trials = read_medpc(FILES / "food_to_food.txt", **codes)
        assert trial_list(trials) == [("food", 10.5, [6, 10.5]), ("food", 11, [7.5, 11])]


def test_a_trial_with_no_end_code_ends_at_the_next_and_is_counted():
    trials = read_medpc(FILES / "no_trial_end.txt", **TENTHS)
    assert trial_list(trials) == [STANDARD[0], ("food", 20, [6]), ("food", 10.5, [8, 10.5])]
    assert trials.attrs["unusual"]["trials with no end code"] == 1


def test_end_codes_left_blank_do_not_stretch_trials_over_their_pauses():
    with refused(".300 comes once in most trials"):
        read_medpc(FILES / "fi30.txt", **FI30_CODES | {"trial_end": []})


def test_a_mistyped_code_does_not_make_probes_or_presses_vanish(tmp_path):
    with refused("the start code .541 never occurs; the codes that are not listed are .530"):
        read_medpc(FILES / "fi30.txt", **FI30_CODES | {"probe": ".541"})
    tokens = (f"{n}000.500 {n}300.100 {n}310.300 {n}400.510 {n}700.110 {n}710.300" for n in "123")
    two_levers = write(tmp_path, medpc_session(" ".join(tokens)))
    codes = FI30_CODES | {"food_trial": [".500", ".510"], "response": [".100", ".111"]}
    with refused("no event has the response code .111"):
        read_medpc(two_levers, **codes)
    assert len(read_medpc(FILES / "fi30.txt", **FI30_CODES | {"probe": [".530", ".540"]}))


@pytest.mark.parametrize("tokens", ["", "0.000 0.000", "3.100 9.100", "10.500"])
def test_an_aborted_session_is_skipped_and_counted(tmp_path, tokens):
    aborted = medpc_session(tokens, "R1", "01/02/24")
    trials = read_medpc(write(tmp_path, aborted + FI30), **FI30_CODES)
    assert trials.equals(read_medpc(FILES / "fi30.txt", **FI30_CODES))
    assert trials.attrs["left_out"] == {"sessions with no trial": 1}


@pytest.mark.parametrize(
    ("condition", "known"),
    [
        ({"saline": 1, "drug": 2}, {"sham, drug": 1}),  # the one that was begun anew
        (
            {"saline": {"to_date": "2024-01-13"}, "drug": {"from_date": "2024-01-14"}},
            {"sham, drug": 1},
        ),
        ({"saline": {"start_codes": ".500"}, "drug": {"start_codes": ".530"}}, {}),
        (None, {"sham": 2}),
    ],
)
def test_an_aborted_session_counts_in_its_condition_if_that_is_known(tmp_path, condition, known):
    days = (TOKENS, "01/13/24"), ("", "01/14/24"), (TOKENS, "01/14/24"), ("", "01/15/24")
    text = "".join(medpc_session(tokens, "R1", day) for tokens, day in days)
    options = {"group": {"sham": "R1"}, "condition": condition}
    attrs = read_medpc(write(tmp_path, text), **CODES, **options).attrs
    why, each = "sessions with no trial", attrs["left_out_by_condition"]
    assert attrs["left_out"][why] == 2
    assert {name: own[why] for name, own in each.items() if why in own} == known

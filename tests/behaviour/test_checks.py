import pandas as pd
import pytest

from tests.behaviour.samples import (
    CODES,
    DMY,
    FI30_CODES,
    FILES,
    made_up_trials,
    medpc_export,
    medpc_session,
    refused,
    write,
)
from timingnets.behaviour import read_medpc, read_table


def test_rows_pasted_twice_do_not_double_the_rate():
    once = pd.read_csv(FILES / "once.csv")
    with refused("twice.csv:2: every response of trial 1 of R1 in session 1 is repeated"):
        read_table(FILES / "twice.csv")
    for again in once, once[once.trial == 2]:
        with refused("is repeated"):
            read_table(pd.concat([once, again]).sort_values(["trial", "time_s"]))


def test_a_coarse_clocks_ties_are_no_repeats():
    trials = made_up_trials(trials=300)
    trials = trials.assign(time_s=(trials.time_s / 5).round() * 5)
    assert len(read_table(trials)) == len(trials)


def test_two_programs_are_not_pooled_as_one_interval():
    with refused("the food trials of the program PEAK60 take about"):
        read_medpc(FILES / "two_programs.txt", **FI30_CODES)
    one = read_medpc(FILES / "two_programs.txt", select={"programs": "peak30"}, **FI30_CODES)
    assert one.attrs["left_out"]["sessions not selected"] == 1
    both = read_medpc(FILES / "two_programs.txt", program_interval_s={"PEAK60": 60}, **FI30_CODES)
    assert both.interval_s.unique().tolist() == [30, 60]


def test_one_program_run_at_two_intervals_is_not_pooled(tmp_path):
    days = [made_up_trials(1, 20, 30), made_up_trials(1, 20, 60).assign(session=2)]
    path = write(tmp_path, medpc_export(pd.concat(days)))
    with refused("the food trials of S0 in session 2 take about 60 s"):
        read_medpc(path, **FI30_CODES | {"trial_end": [".300", ".330"]})


@pytest.mark.parametrize(
    ("name", "codes", "tick"),
    [("fi30.txt", FI30_CODES, 0.05), ("fi30.txt", FI30_CODES, 0.2), ("wrong_tick.txt", DMY, 0.05)],
)
def test_a_wrong_tick_does_not_move_the_peak(name, codes, tick):
    assert len(read_medpc(FILES / name, **codes))
    with refused("does not fit an interval"):
        read_medpc(FILES / name, **codes | {"seconds_per_tick": tick})


def test_stray_food_trials_are_only_counted():
    trials = made_up_trials(1)
    trials.loc[trials.trial == 0, "duration_s"] = 520
    assert list(read_table(trials).attrs["unusual"].values()) == [1]


def test_a_mistyped_food_code_does_not_starve_a_fit(tmp_path):
    trial = "{0}000.5{1}0 {0}600.100 {0}600.2{1}0 {0}610.300"
    path = write(tmp_path, medpc_session(" ".join(trial.format(n, n % 2) for n in range(1, 7))))
    assert (read_medpc(path, food=[".200", ".210"], **CODES).food_s == 60).all()
    with refused("no food comes in the food trials that .510 starts"):
        read_medpc(path, food=[".200", ".211"], **CODES)


def test_a_table_without_food_times_does_not_starve_a_fit(tmp_path):
    trials = made_up_trials(2).assign(food_s=20)
    with refused("food_s is empty in every food trial"):
        read_table(trials.assign(food_s=None))
    write(tmp_path, trials.query("subject == 'S0'").to_csv(), "0.csv")
    write(tmp_path, trials.query("subject == 'S1'").drop(columns="food_s").to_csv(), "1.csv")
    with refused("1.csv:2: this table has no food_s, though another has"):
        read_table(tmp_path)


def test_numbers_that_restart_in_each_block_do_not_join_trials():
    trials = made_up_trials(1, 18)
    with refused("the rows of trial 0 of S0 in session 1 come in two places"):
        read_table(trials.assign(trial=trials.trial % 9))
    for rows in trials.sort_values("time_s"), pd.concat([trials[30:], trials[:30]]):
        assert read_table(rows).equals(read_table(trials))


def test_a_wrong_interval_is_noticed_when_trials_end_at_their_last_response():
    rows = (
        made_up_trials(1).query("trial_type == 'food'").drop(columns=["interval_s", "duration_s"])
    )
    constants = {"duration_s": "last_response"}
    assert len(read_table(rows, constants=constants | {"interval_s": 20})) == len(rows)
    with refused("s, which does not fit an interval of 30 s"):
        read_table(rows, constants=constants | {"interval_s": 30})

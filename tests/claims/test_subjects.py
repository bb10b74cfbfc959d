import pandas as pd
import pytest

from tests.behaviour.samples import made_up_trials, refused
from timingnets import judge
from timingnets.behaviour import differences, read_table, tidy_measures


@pytest.fixture(scope="module")
def table():
    late = made_up_trials(8, 60, peak=1.3, seed=1).assign(session=lambda rows: rows.session + 3)
    trials = read_table(
        pd.concat([made_up_trials(8, 60), late]),
        condition={"saline": "1-3", "drug": "4-6"},
        group={"a": [f"S{n}" for n in range(4)], "b": [f"S{n}" for n in range(4, 8)]},
    )
    return tidy_measures(trials)


def test_a_real_difference_is_reproduced_and_a_reversed_or_absent_one_is_not(table):
    def verdict(**options):
        return judge("levels_differ", table, measure="peak_time", **options)

    assert verdict(first="saline", second="drug").verdict == "reproduced"
    assert verdict(first="drug", second="saline").verdict == "differs"
    groups = verdict(by="group", first="a", second="b")
    expected = differences(table.query("measure == 'peak_time'"), "group")
    assert groups.verdict == "inconclusive"
    assert groups.checks[0].estimate.low == pytest.approx(expected.low[0])
    with refused("options.second: unknown condition 'drugs'"):
        verdict(first="saline", second="drugs")


def test_a_mean_is_judged_in_each_group_of_four(table):
    for high, verdict in (30, "reproduced"), (23, "differs"):
        assert judge("mean_is_within", table, measure="peak_time", high=high).verdict == verdict

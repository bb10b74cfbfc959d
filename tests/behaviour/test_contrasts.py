import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from tests.behaviour.samples import made_up_trials, refused
from timingnets.behaviour import differences, read_table, tidy_measures

VALUES = np.random.default_rng(0).normal(size=(8, 2)) * [1, 3] + [0, 1.5]


@pytest.fixture
def table():
    rows = [
        (f"S{n}", "sham" if n < 4 else "lesion", phase, "start", VALUES[n, place])
        for n in range(8)
        for place, phase in enumerate(["saline", "drug"])
    ]
    return pd.DataFrame(rows, columns=["subject", "group", "condition", "measure", "value"])


def agrees(row, test):
    expected = (test.statistic, test.df, test.pvalue, *test.confidence_interval())
    return (row.t, row.df, row.p, row.low, row.high) == pytest.approx(expected)


def test_shared_subjects_are_paired_and_groups_of_four_get_welchs_test(table):
    [paired], [welch] = (differences(table, by).itertuples() for by in ("condition", "group"))
    assert (paired.first, paired.second, paired.paired, paired.n) == ("saline", "drug", True, 8)
    assert agrees(paired, stats.ttest_rel(VALUES[:, 1], VALUES[:, 0]))
    means = VALUES.mean(axis=1)
    assert not welch.paired and agrees(
        welch, stats.ttest_ind(means[4:], means[:4], equal_var=False)
    )


def test_crossed_factors_have_simple_effects_and_an_interaction(table):
    found = differences(table)
    assert found.factor.tolist() == [*["condition"] * 2, *["group"] * 2, "condition by group"]
    assert agrees(found.iloc[1], stats.ttest_rel(VALUES[4:, 1], VALUES[4:, 0]))
    change = np.diff(VALUES)[:, 0]
    assert agrees(found.iloc[4], stats.ttest_ind(change[4:], change[:4], equal_var=False))
    assert (found.group[4], found.comparisons[0]) == ("lesion less sham", 5)
    np.testing.assert_allclose(found.p_holm, multipletests(found.p, method="holm")[1])


def test_a_subject_without_its_pair_is_counted_and_blocks_are_not_subjects(table):
    blocks = pd.concat([table.assign(block=1), table.assign(block=2)], ignore_index=True)
    blocks.loc[(blocks.subject == "S0") & (blocks.condition == "drug"), "value"] = np.nan
    [row] = differences(blocks, "condition").itertuples()
    assert (row.n, row.left_out) == (7, 1) and agrees(row, stats.ttest_rel(*VALUES[1:, ::-1].T))
    assert differences(blocks, "condition", within="block").block.tolist() == [1, 2]
    with refused("by: unknown factor 'conditon'; did you mean"):
        differences(table, "conditon")


def test_phase_by_lever_from_a_table_of_trials():
    late = made_up_trials(4, 60, peak=1.3, seed=1).assign(session=lambda rows: rows.session + 3)
    rows = pd.concat([made_up_trials(4, 60), late])
    rows["side"] = np.where(rows.trial % 2, "right", "left")
    trials = read_table(rows, factors={"phase": {"before": "1-3", "after": "4-6"}, "lever": "side"})
    assert trials.condition.cat.categories[:2].tolist() == ["before, left", "before, right"]
    assert read_table(trials).equals(trials)
    found = differences(tidy_measures(trials).query("measure == 'peak_time'"))
    assert found.factor.tolist() == ["phase", "phase", "lever", "lever", "phase by lever"]
    assert found.difference.tolist() == pytest.approx([6, 6, 0, 0, 0], abs=1) and found.paired.all()


def test_a_measures_own_limits_are_not_compared_or_counted():
    rows = [
        (subject, condition, measure, value)
        for measure in ("difference_limen", "difference_limen_low", "difference_limen_high")
        for subject, values in enumerate(VALUES)
        for condition, value in zip("ab", values, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["subject", "condition", "measure", "value"])
    [row] = differences(table).itertuples()
    assert (row.measure, row.comparisons, row.p_holm) == ("difference_limen", 1, row.p)

import pytest

from timingnets import plot, simulate
from timingnets.figures.checking import text_problems


@pytest.fixture(scope="module")
def runs():
    grid = {"scaling": ["none", "learned_rates"], "interval": [6, 60, 600]}
    return simulate("timing_net", "relative_peak", grid=grid, trials=200, replicates=4)


def test_both_nets_are_drawn_legibly(runs):
    page = plot("timing_net.usable_ranges", runs)
    assert page.table["net"].nunique() == 2
    assert text_problems(page) == []


def test_a_net_in_two_experiments_has_one_row_with_both_sets_of_intervals(runs):
    grid = {"scaling": ["learned_rates"], "interval": [600, 2000]}
    more = simulate("timing_net", "relative_peak", grid=grid, replicates=2)
    table = plot("timing_net.usable_ranges", [runs, more]).table.set_index("net")
    rates = table.loc["Learned rates"]
    assert rates["interval"].tolist() == [6, 60, 600, 2000]
    assert rates[["scalar_from", "scalar_to"]].values[0].tolist() == [6, 2000]
    assert table.loc["Plain net", "scalar_to"].isna().all()

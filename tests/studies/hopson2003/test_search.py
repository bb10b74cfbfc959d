import numpy as np
import pytest

from timingnets import simulate
from timingnets.studies.hopson2003.search_goals import GOALS


def test_the_search_improves_on_the_default_and_repeats_exactly():
    first, again = (
        simulate("timing_net", "search", goal="steady", search_seconds=0.5, test_nets=16).squeeze()
        for _ in range(2)
    )
    losses = first.best_loss.values
    assert (np.diff(losses) <= 0).all()
    assert losses[-1] < losses[0]
    assert first.equals(again)
    for name, (low, high) in GOALS["steady"].ranges.items():
        assert low <= first.value.sel(constant=name) <= high


@pytest.mark.parametrize(
    ("goal", "missed"), [("low_ceiling", "ceiling"), ("steady", "after a probe")]
)
def test_the_default_net_is_scalar_but_misses_the_goal(goal, missed):
    runs = simulate("timing_net", "search", goal=goal, search_seconds=1e-3)
    shortfall = runs.shortfall.squeeze().to_pandas()
    assert shortfall[missed] > 1 >= shortfall.drop(missed).max()

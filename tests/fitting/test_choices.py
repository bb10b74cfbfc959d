import numpy as np
import pandas as pd
import pytest

from tests.fitting.subjects import SET, bisection_subject, switch_subject
from timingnets import InputError, plot, simulate

SEARCH = {"memory_bias": [0.7, 1.6], "memory_spread": [0.02, 0.4]}
BRIEF = SET | {"search": SEARCH, "candidates": 4, "descents": 1, "nets": 2, "seconds_per_step": 0.1}


@pytest.mark.parametrize(
    ("task", "subject"), [("bisection", bisection_subject), ("switch", switch_subject)]
)
def test_known_values_are_found_from_choices_and_drawn_beside_them(task, subject, tmp_path):
    random, path = np.random.default_rng(1), tmp_path / "people.csv"
    pd.concat(subject(random, f"S{i}", memory_bias=1.25) for i in range(4)).to_csv(path)
    dataset = {"file": path, "task": task}
    runs = simulate("animal_fit", "fit", dataset=dataset, **BRIEF | {"folds": 2, "test_nets": 4})
    np.testing.assert_allclose(runs.estimate.squeeze(), [1.25, 0.2], atol=0.06)
    assert runs.held_out_error.mean() < 1.2 * runs.others_error.mean()
    lines = plot("animals.compare", runs, dataset=dataset).axes[-1].lines
    (model,) = (line for line in lines if "SET" in line.get_label())
    assert np.interp(0.5, *model.get_data()[::-1]) == pytest.approx(2 * 1.25, abs=0.2)
    assert plot("animals.measures", runs, dataset=dataset).axes


def test_steps_that_would_change_the_durations_are_refused():
    trials = bisection_subject(np.random.default_rng(0), "A", repeats=2)
    with pytest.raises(InputError, match=r"seconds_per_step: 1.3 s would be 1.3 steps; try 0.1"):
        simulate("animal_fit", "fit", dataset=trials, **BRIEF | {"seconds_per_step": 1})

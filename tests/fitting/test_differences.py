import re

import numpy as np
import pandas as pd
import pytest

from tests.fitting.subjects import SEARCH, SET, between_groups, within_subjects
from timingnets import InputError, plot, simulate

BRIEF = SET | {"search": SEARCH, "candidates": 4, "descents": 1, "nets": 2}


def fit(trials, **given):
    return simulate("animal_fit", "fit", dataset=trials, **BRIEF | given)


@pytest.fixture(scope="module")
def lesioned():
    return between_groups(np.random.default_rng(0), 1.2)


def test_the_parameter_that_changed_is_called_and_the_other_is_not(lesioned):
    found = fit(lesioned, vary_by={"group": ["memory_bias", "threshold"]}).squeeze()
    assert found.comparison == "lesion - intact"
    memory, threshold = (found.sel(searched=name) for name in SEARCH)
    assert 0 < memory.difference_low < 0.2 * 1.07 < memory.difference_high < 0.4
    assert threshold.difference_low < 0 < threshold.difference_high
    assert memory.difference.item() == np.diff(memory.varied_estimate).item()


def test_the_rest_is_shared_and_each_group_is_drawn_with_its_own_curve(lesioned, tmp_path):
    lesioned.to_csv(path := tmp_path / "rats.csv")
    dataset = {"file": path, "group": "group"}
    runs = fit(dataset, vary_by={"group": "memory_bias"}, compared_with="lesion", folds=2)
    found = runs.squeeze()
    assert found.difference_high.sel(searched="memory_bias") < 0
    assert found.difference.sel(searched="threshold").isnull()
    assert np.ptp(found.varied_estimate.sel(searched="threshold").values) == 0
    assert found.held_out_error.count() == 16
    lines = plot("animals.compare", runs, dataset=dataset).axes[0].lines
    curves = [line.get_data() for line in lines if "SET" in line.get_label()]
    intact, lesion = (np.average(x, weights=y) for x, y in curves)
    assert lesion / intact == pytest.approx(1.2, abs=0.08)
    labels = [text.get_text() for text in plot("animals.held_out", runs).axes[-1].get_yticklabels()]
    assert [label.split(", ")[-1] for label in labels[:2]] == ["lesion", "intact"]


@pytest.mark.parametrize("ranges", [{}, {"clock_speed": [0.7, 1.5]}])
def test_an_acute_change_of_the_clock_is_found_against_the_condition_met_first(ranges):
    trials = within_subjects(np.random.default_rng(0), 1.2)
    varied = {"condition": ["clock_speed", "threshold"]}
    found = fit(trials, vary_by=varied, search=SEARCH | ranges, test_nets=8).squeeze()
    assert found.comparison == "drug - saline"
    clock, threshold = (found.sel(searched=name) for name in varied["condition"])
    assert 0.1 < clock.difference_low < 0.2 < clock.difference_high < 0.3
    assert clock.varied_estimate.sel(group_or_condition="saline") == 1
    assert threshold.difference_low < 0 < threshold.difference_high
    curves = found.varied_response.mean("subject")
    saline, drug = (curves * curves.relative_time).sum("relative_time") / curves.sum(
        "relative_time"
    )
    assert 1.1 < saline / drug < 1.2  # under a fifth, since the memory begins to follow


def test_a_group_of_one_gets_limits_from_its_trials(lesioned):
    two = lesioned[lesioned.subject.isin(["intact 0", "lesion 0"])]
    found = fit(two, vary_by={"group": "memory_bias"}).squeeze().sel(searched="memory_bias")
    assert not found.resampled_subjects
    assert 0.02 < found.difference_high - found.difference_low < 0.3


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vary_by": {"group": "memry_bias"}}, "did you mean 'memory_bias'"),
        ({"vary_by": {"condition": "memory_bias"}}, "names no condition"),
        ({"vary_by": {"sex": "memory_bias"}}, "vary_by.sex"),
        ({"vary_by": {"group": "memory_size"}}, "needs a range for memory_size"),
        ({"vary_by": {"group": "threshold"}, "group": "lesion"}, "`vary_by` compares them"),
        ({"vary_by": {"group": "threshold"}, "compared_with": "intakt"}, "did you mean 'intact'"),
        ({"vary_by": {"group": "threshold"}, "fit_to": "each_subject"}, "fits subjects together"),
    ],
)
def test_what_cannot_be_compared_is_named(given, message):
    trials = pd.DataFrame({"subject": ["A", "B"], "group": ["intact", "lesion"], "time_s": 20})
    trials = trials.assign(session=1, trial=1, trial_type="probe", interval_s=20, duration_s=60)
    with pytest.raises(InputError, match=re.escape(message)):
        fit(trials, **given)

import pytest

from tests.behaviour.samples import FILES, LAYOUTS, STANDARD, from_config, trial_list


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_trials(name):
    trials = from_config(FILES / name, LAYOUTS[name]).query("subject == 'X1'")
    assert trial_list(trials) == STANDARD
    assert (trials.session == 1).all()
    assert trials.pause_s.iloc[-1] == 4.5

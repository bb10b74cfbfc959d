import pytest

from tests.behaviour.samples import SUMMARIES, made_up_trials
from tests.fitting.samples import SMALL
from timingnets import InputError, plot, simulate
from timingnets.measures.search_ranges import recovery_score


def test_a_parameter_is_recovered_unless_it_hardly_matters():
    rats = {"file": SUMMARIES / "peak.json", "select": {"subjects": ["M326", "M327", "M328"]}}
    small = SMALL | {"candidates": 16, "cases": 8, "dataset": rats}
    small |= {"seconds_per_step": 2, "pause": 40, "training_trials": 300, "nodes": "leaky"}

    def score(food_rates):
        search = {"decay": [0.8, 0.96], "food_rate": food_rates}
        return recovery_score(
            simulate("animal_fit", "recovery", **small | {"search": search})
        ).value

    assert (score([0.01, 1]) > 0.5).all()
    assert score([0.1, 0.1001]).sel(searched="food_rate") < 0.3


def test_the_model_that_made_the_data_wins():
    given = {"dataset": made_up_trials(4, 120), "training_trials": 100, "cases": 4, "nets": 4}
    models = ["set", "spectral"]
    grid = {"made_by": models, "timer": models}
    runs = simulate("animal_fit", "model_recovery", grid=grid, candidates=16, descents=1, **given)
    winners = runs.held_out_loss.squeeze("replicate").idxmin("timer")
    assert ((winners == winners.made_by).sum("case") >= 3).all()
    cells = [text.get_text() for text in plot("animals.model_recovery", runs).axes[0].texts]
    assert cells[0] == f"{float((winners[0] == 'set').mean()):.0%}"
    with pytest.raises(InputError, match="made_by: unknown trial model 'sett'"):
        simulate("animal_fit", "model_recovery", made_by="sett", **given)

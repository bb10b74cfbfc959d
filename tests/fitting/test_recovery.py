from tests.behaviour.samples import SUMMARIES
from tests.fitting.samples import SMALL
from timingnets import simulate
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

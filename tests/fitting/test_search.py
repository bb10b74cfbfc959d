import numpy as np
import pytest

from tests.behaviour.samples import made_up_trials
from tests.fitting.samples import SMALL, replay_of, table
from timingnets import loss
from timingnets.fitting.search import Search


@pytest.mark.parametrize("peak", [1.0, 1.2])
def test_the_search_does_as_well_as_a_fine_scan(tmp_path, peak):
    path = table(tmp_path, made_up_trials(peak=peak))
    ranges = {"extinction_rate": [0.003, 0.3]}
    replay = replay_of(path, nodes="critical", training_trials=60, nets=2, search=ranges)
    search = Search(replay)
    best = search.space.candidate(search.best(replay.observed, range(3)))
    scan = [[{"extinction_rate": rate}] for rate in np.geomspace(0.003, 0.3, 60)]
    means = [found.mean_curve[0] for found in replay.observe([best, *scan], range(3), 2, "search")]
    target = replay.observed.mean_curve[0]
    found, *scanned = (np.linalg.lstsq(mean[:, None], target)[1].item() for mean in means)
    assert found < 1.02 * min(scanned) < np.median(scanned)


def test_the_descent_finds_known_values_from_the_middle_of_their_ranges(tmp_path):
    search = {"hidden_gain": [1, 16], "extinction_rate": [0.01, 1]}
    path = table(tmp_path, made_up_trials())
    replay = replay_of(path, scaling="learned_rates", **SMALL | {"search": search, "candidates": 1})
    truth = {"extinction_rate": 0.04, "hidden_gain": 7}
    observed = replay.observe([[truth]], range(3), 2, "search")[0]
    search = Search(replay)
    assert search.space.candidate(search.best(observed, range(3)))[0] == pytest.approx(
        truth, rel=0.02
    )


@loss()
def in_terraces(model, animals):
    """It has no slope to descend."""
    centre = np.average(model.relative_time, weights=model.mean_curve[0])
    return np.array([np.floor(abs(centre - 1.5) / 0.1)])


def test_evolution_finds_the_bottom_of_a_loss_that_has_no_slope():
    given = {"timer": "set", "search": {"memory_bias": [0.6, 2]}, "loss": "in_terraces", "nets": 1}
    given |= {"candidates": 8, "training_trials": 20, "optimiser": "differential_evolution"}
    search = Search(replay_of(made_up_trials(1), **given))
    search.points *= 0.45  # all of them far from the bottom
    best = search.best(search.replay.observed, [0])
    assert search.space.values(best).item() == pytest.approx(1.45, abs=0.15)

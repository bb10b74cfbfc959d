import numpy as np
import pytest

from tests.behaviour.samples import made_up_trials, write
from tests.fitting.samples import TIMER, replay_of, responses_of, table
from tests.models.timing_net.transcription import peak_procedure
from tests.typed import InPeak
from timingnets import InputError
from timingnets.behaviour import response_rate
from timingnets.models.timing_net.weights import initial_weights


def test_a_net_meets_the_animals_own_trials_in_their_order(tmp_path):
    trials = made_up_trials(1, 20, interval=24).sample(frac=1, random_state=0)
    given = {"nodes": "leaky", "training_trials": 0, "seconds_per_step": 2}
    replay = replay_of(table(tmp_path, trials), **given)
    (net,) = replay.visits([([{}], replay.sittings[0])], 1, "test", False)[0].runs
    is_probe = np.arange(20) % 3 == 2
    responses = peak_procedure(InPeak(nodes="leaky", interval=12), *initial_weights(net), is_probe)[
        0
    ]
    expected = np.mean([responses[trial] for trial in np.flatnonzero(is_probe)], axis=0)
    found = replay.observe([[{}]], [0], 1, "test")[0].curves[0, 0]
    np.testing.assert_allclose(found, expected / expected.max(), atol=1e-9)


def test_simulated_animals_respond_at_the_real_ones_peak_rate(tmp_path):
    replay = replay_of(table(tmp_path, made_up_trials(1, 900)))
    rate = response_rate(responses_of(replay, {}, "test"), 20 / 12)[0]
    curve = replay.observe([[{}]], [0], 1, "test")[0].curves[0, 0]
    peak = float(replay.rates.max())
    np.testing.assert_allclose(rate, peak * curve, atol=0.1 * peak)


def test_files_are_joined_unless_they_overlap(tmp_path):
    for session, rows in made_up_trials().groupby("session"):
        table(tmp_path, rows, f"day [{session}].csv")
    parts = replay_of({"file": str(tmp_path / "day [*].csv")})
    whole = table(tmp_path, made_up_trials())
    np.testing.assert_equal(parts.rates, replay_of(whole).rates)
    with pytest.raises(InputError, match=r"rats\.csv:2: trial 0 of S0 .* is also in .*day"):
        replay_of({"file": str(tmp_path / "*.csv")})


def test_other_json_is_not_taken_for_a_summary(tmp_path):
    with pytest.raises(InputError, match="not a summary"):
        replay_of(write(tmp_path, '{"rats": 8}', "rats.json"))


@pytest.mark.parametrize(
    ("kinds", "name"), [(["food", "probe"], "stop_sd"), (["food"], "break_point_sd")]
)
def test_a_models_single_trials_are_measured_as_an_animals_are(kinds, name):
    trials = made_up_trials(2, 90)
    how = {"measuring": {"starts_and_stops": "around_interval", "least_responses": 36}}
    replay = replay_of({"file": trials[trials.trial_type.isin(kinds)]} | how, **TIMER)
    (direct,) = replay.simulated_animals([{}], [0, 1], 1, "test")
    as_animals = replay_of({"file": responses_of(replay, {}, "test")} | how).observed
    np.testing.assert_allclose(direct.curves, as_animals.curves)
    assert np.isfinite(direct.measure(name)).all()
    np.testing.assert_allclose(direct.measures, as_animals.measures)

import numpy as np

from timingnets import battery_table, simulate


def test_without_noise_a_probe_is_two_bumps_times_the_chance_of_food():
    quiet = {"clock_spread": 0, "width_spread": 0, "centre": 1, "learning_rate": 0.2}
    run = simulate("descriptive", "peak", interval=20, trials=30, record_trials=True, **quiet)
    run, steps = run.isel(replicate=0), np.arange(1, 61)
    is_probe, chance = run.trial_is_probe.values > 0, 1.0
    last = np.flatnonzero(is_probe)[-1]
    for probe in is_probe[:last]:
        chance += 0.2 * (1 - probe - chance)
    bumps = [h * np.exp(-0.5 * (np.log(steps / t) / 0.3) ** 2) for h, t in ((1, 20), (0.5, 60))]
    np.testing.assert_allclose(run.trial_response[last], chance * np.maximum(*bumps))


def test_its_one_remembered_time_fails_the_mixed_intervals_in_single_trials():
    row = battery_table(simulate("descriptive", "battery", phenomena="mixed_intervals")).squeeze()
    assert row.verdict == "fails" and row.missed.startswith("trials with both peaks")

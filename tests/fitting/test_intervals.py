import xarray as xr

from tests.fitting.samples import STOP, animals, fit


def test_intervals_cover_known_values_and_are_no_wider_than_their_scatter():
    groups = (animals([1.5] * 8, seed, trials=45) for seed in range(8))
    fits = [fit(group, search=STOP, folds=0, seed=seed) for seed, group in enumerate(groups)]
    found = xr.concat(fits, "case").squeeze("searched")
    assert ((found.estimate_low < 1.5) & (found.estimate_high > 1.5)).sum() >= 7
    assert (found.estimate_high - found.estimate_low).mean() < 10 * found.estimate.std()


def test_values_at_a_bound_or_with_no_effect_on_the_curve_are_marked():
    # Training forgets the first interval, so the curves cannot tell its value.
    search = {"stop_threshold": [1.05, 1.4], "start_threshold": [0.4, 1]}
    search["initial_interval"] = [20, 40]
    found = fit(animals([1.5] * 3), search=search, folds=0)
    assert found.searched[found.not_identifiable == 1].values.tolist() == ["initial_interval"]
    assert found.at_bound.sel(searched=["stop_threshold", "start_threshold"]).values.tolist() == [
        1,
        0,
    ]


def test_one_subjects_limits_cover_its_value_though_its_trials_are_not_independent():
    # The diffusion timer's drift wanders from trial to trial.
    subjects = animals([1.5] * 40, trials=36)
    found = fit(subjects, search=STOP, fit_to="each_subject", folds=0, candidates=2, test_nets=1)
    low, high = found.subject_estimate_low, found.subject_estimate_high
    assert ((low < 1.5) & (high > 1.5)).sum() >= 37
    assert (high - low).mean() < 6 * found.subject_estimate.std()

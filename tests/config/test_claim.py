import pytest

from timingnets import InputError
from timingnets.plan.outline import outline
from timingnets.plan.products import WorkPlan


@pytest.mark.parametrize(
    ("overlay", "reason"),
    [
        ("experiments: {taught: {set: {decay: 0.5}}}", "taught was changed (decay)"),
        ("models: {timing_net: {decay: 0.5}}", "taught was changed (decay)"),
        ("experiments: {taught: {grid: {interval: [12]}}}", "taught was changed (interval)"),
        ("experiments: {taught: {replicates: 8}}", "taught was cut from 16 to 8 runs"),
        ("experiments: {taught: {replicates: 32}}", ""),
        ("experiments: {taught: {set: {decay: 0.935}}}", ""),
        ("seed: 2", ""),
    ],
)
def test_a_claim_on_a_changed_experiment_is_not_judged(load, overlay, reason):
    config = load(overlay)
    assert config.claims["timely"].change.removeprefix("the experiment ") == reason
    assert bool(WorkPlan(config).claims) != bool(reason)
    assert outline(config)["config"].startswith("mine.yaml + a.yaml, seed")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("test: lat_at_short_intervals", "a.yaml:1: claims.timely.test: unknown test"),
        ("reads: tought", "did you mean 'taught'?"),
        ("reads: {rusn: taught}", "unknown role 'rusn'"),
        ("reads: {experiment: taught, at: {interval: 13}}", "taught has no interval of 13"),
        ("options: {limit: 1}", "unknown option 'limit'"),
        ("figure: bath", "did you mean 'both'?"),
        ("origin: source", "source: is missing"),
        ("reads: untaught", "a control needs others"),
    ],
)
def test_a_mistyped_claim_is_an_error_and_not_a_missing_row(load, edit, message):
    with pytest.raises(InputError) as refused:
        load(f"claims: {{timely: {{{edit}}}}}")
    assert message in str(refused.value)

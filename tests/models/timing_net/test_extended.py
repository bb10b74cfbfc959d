import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.timing_net.weights import weight_draws, within


def transcription(p, run, is_probe):
    """Each trial's responses. Row 0 is the end's bank, and column 0 each bank's output."""
    speed, resting = np.append(1, np.geomspace(0.25, 2, p.hidden_size)), -math.log(p.decay)
    banks, q, noise = 1 + p.food_banks, 1 - np.exp(-speed), run.random("rate noise")
    thresholds = run.random("thresholds")
    r = np.tile(resting * speed, (banks, 1))
    v = np.tile(within(p.output_weight_range, weight_draws(run)[2]), (banks, 1))
    v[0] *= p.end_bank
    u, z, use, chance, chosen = 0 * r, np.zeros(banks), np.zeros(banks), 1.0, 1

    low, high = 1 - math.exp(-1 / p.bank_reach), 1 - math.exp(-p.bank_reach)
    g, followed = 0 * v, 0

    def learn_rates(b):
        steps = p.rate_learning * (q - u[b]) / np.sqrt(q * (1 - q))
        r[b] = (r[b] * np.exp(steps if low < u[b, 0] < high else 5 * steps[0])).clip(1e-9, 20)

    for probe in is_probe:
        steps = p.probe_length * p.interval if probe else p.interval + p.food_duration - 1
        shares = 1 - np.exp(-math.exp(p.rate_noise * noise.standard_normal()) * r)
        before, followed = followed, -np.expm1(-r[:, :1] / p.eligibility)
        threshold = p.response_threshold + p.threshold_noise * thresholds.standard_normal()
        kept_on, responses = np.exp(-p.output_speed * r[:, 0]), []
        for t in range(1 - p.pause, steps + 1):
            u = u + shares * (1 - u) if t > 0 else u * p.decay
            h = np.clip(0.5 + p.hidden_gain * (u[:, 1:] - 0.5), 0, 1)
            kept = kept_on if t > 0 else math.exp(-p.output_speed * resting)
            z = kept * z + (1 - kept) * p.output_gain * (v * h).sum(axis=1)
            y, reward = z.clip(0, 1), np.zeros(banks)
            responses.append(chance * np.clip(p.response_gain * (y.sum() - threshold), 0, 1))
            late = np.maximum(0, (u[:, 0] - q[0]) / (1 - q[0]))
            if t == p.interval and not probe:
                expecting = [b for b in range(1, banks) if low < u[b, 0] < high]
                chosen = max(expecting, key=use.item) if expecting else 1 + use[1:].argmin()
                use += 0.05 * ((np.arange(banks) == chosen) - use)
                learn_rates(chosen)
            if t >= p.interval and not probe:
                reward[chosen] = 1
            if t == steps and probe and late[chosen]:
                reward[0 if p.end_bank else chosen] = p.end_reward * chance**2
            extinction = -p.extinction_rate * (r[:, 0] if t > 0 else resting) * y
            extinction *= np.where(late, chance**2, chance)
            worth = reward * np.maximum(0, 1 - p.late_discount * late)
            g += (followed if t > 0 else before) * (h - g)
            v += (worth * p.food_rate * (1 - y))[:, None] * g
            v += (extinction * (reward == 0))[:, None] * h
        if probe and late[chosen]:
            learn_rates(0)
        chance += p.chance_learning * (1 - probe - chance)
        u, z, g = (trace * (not p.clears) for trace in (u, z, g))
        yield responses[p.pause :]


@settings(max_examples=15)
@given(
    seed=st.integers(0, 1000),
    interval=st.integers(2, 90),
    pause=st.integers(0, 12),
    food_duration=st.integers(1, 3),
    hidden_size=st.integers(1, 12),
    food_banks=st.integers(1, 3),
    end_bank=st.booleans(),
    clears=st.booleans(),
    rate_noise=st.floats(0, 0.6),
    late_discount=st.floats(0, 2),
    response_threshold=st.floats(0, 0.05),
    eligibility=st.floats(0.001, 1),
    end_reward=st.floats(0.01, 1),
)
def test_any_net_matches_its_equations(seed, **given):
    given |= {"variant": "extended"}
    run = simulate("timing_net", "peak", seed=seed, trials=14, record_trials=True, **given)
    run, p = run.isel(replicate=0), InPeak(**given)
    trials = transcription(p, Run(p.model, seed, 0), run.trial_is_probe.values)
    for stored, expected in zip(run.trial_response.values, trials, strict=True):
        np.testing.assert_allclose(stored[: len(expected)], expected, atol=1e-9)


def test_a_net_does_not_depend_on_larger_neighbours():
    grid = {"food_banks": [1, 3], "hidden_size": [4, 12]}
    together = simulate("timing_net", "peak", variant="extended", grid=grid)
    alone = simulate("timing_net", "peak", variant="extended", food_banks=1, hidden_size=4)
    np.testing.assert_array_equal(together.response[0, 0], alone.response)


def test_clearing_makes_the_pause_irrelevant():
    grid = {"clears": [True, False], "pause": [2, 80]}
    curves = simulate("timing_net", "peak", variant="extended", grid=grid).response
    cleared, kept = abs(curves.diff("pause")).max(["pause", "replicate", "step"]).values
    assert cleared < 1e-12 and kept > 0.02

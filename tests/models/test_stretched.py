"""The reservoir and the rate net as trial models, against plain transcriptions."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from timingnets import InputError, simulate
from timingnets.core import registry
from timingnets.core.runs import Run
from timingnets.models.consolidation import rule
from timingnets.models.consolidation.parameters import RateParameters
from timingnets.models.consolidation.trial_model import RateTimerParameters
from timingnets.models.recurrent.dynamics import random_synapses
from timingnets.models.reservoir.trial_model import ReservoirParameters
from timingnets.numerics.draws import seeds_from
from timingnets.protocols import find_model
from timingnets.report import tables
from timingnets.trials.session import Session, Trial, food_trial, probe_trial
from timingnets.trials.trial_models import run_model

MODELS = ("reservoir", "rate_net")
TYPES = [
    food_trial(3, 25, 2),
    probe_trial(3, 70),
    Trial(3, 30, ((2, 9), (14, 20)), ((28, 28),), food_size=1.5),
    Trial(3, 12, ((1, 12),), ((12, 12),), learning=False),
]
COMPOUND = Trial(3, 20, ((1, 20),), ((20, 20),), further_cues=((3, (5, 15)),))


def steps_of(trial):
    """Each step's cues, and the size of its food."""
    spans = [*((trial.cue, span) for span in trial.marker), *trial.further_cues]
    for step in range(1, trial.steps + 1):
        fed = any(a <= step <= b for a, b in trial.food)
        yield [cue for cue, (a, b) in spans if a <= step <= b], trial.food_size * fed


def xoshiro(seeds):
    a, b, c, d = map(int, seeds)
    while True:
        yield ((a + d) % 2**32 >> 1) / 2**31
        c, d, shifted = c ^ a, d ^ b, (b << 9) % 2**32
        a, b, c, d = a ^ d, b ^ c, c ^ shifted, (d << 11) % 2**32 | d >> 21


def plain_reservoir(run, trials):
    p, n = run.parameters, run.parameters.size
    streams = np.random.default_rng(n), run.random("recurrent weights")
    targets, sources, values = random_synapses(n, p.density, p.gain, *streams)
    weights, inputs = np.zeros((n, n)), run.random("input weights").standard_normal((8, n))
    weights[targets, sources] = values
    draws = xoshiro(seeds_from(run.random("noise"), 1)[:, 0])

    def noise():
        return math.sqrt(12) * (np.fromiter(draws, float, n) - 0.5)

    ms = p.clock_rate * p.seconds_per_step
    count = math.ceil(5 * ms / p.time_constant_ms)
    share = p.clock_speed * ms / count / p.time_constant_ms
    w, inverse, passed = np.zeros(n), np.eye(n) / p.regularisation, 0
    for trial in trials:
        x, acting = p.initial_spread * noise(), w.copy()
        for cues, food in steps_of(trial):
            for _ in range(count):
                heard = p.cue_amplitude * sum(inputs[cue - 1] for cue in cues)
                x = x + share * (weights @ np.tanh(x) + heard - x)
                x += p.noise * math.sqrt(2 * share) * noise()
            r = np.tanh(x)
            yield max(acting @ r, 0), r
            passed += trial.learning and not food
            if trial.learning and (food or passed == p.update_every):
                gain = inverse @ r / (1 / (1 if food else passed) + r @ inverse @ r)
                w, inverse = w + gain * (food - w @ r), inverse - np.outer(gain, inverse @ r)
                passed *= bool(food)
        inverse += trial.learning * p.forgetting * np.eye(n)


def plain_rate_net(run, trials):
    p, n, random = run.parameters, run.parameters.population_size, run.random("noise")
    own = RateParameters(**{k: v for k, v in p if k in RateParameters.model_fields})
    weights = run.random("weights").uniform(0, 2 * p.initial_weight / n, (n, n))
    drive = run.random("drive").uniform(1 - p.cue_spread, 1 + p.cue_spread, n)
    ms = p.clock_rate * p.seconds_per_step
    count, rewards = math.ceil(5 * ms / p.unit_ms), 0
    dt = p.clock_speed * ms / count
    for trial in trials:
        v, change, since, strength = np.zeros(n), np.zeros((n, n)), math.inf, 0
        before = SimpleNamespace(cues=[], food=0)
        for cues, food in steps_of(trial):
            if cues and not before.cues:
                since, strength = 0, random.lognormal(0, p.cue_jitter)
            driven = since < p.cue_ms
            for _ in range(count):
                heard = strength * drive * np.clip((p.cue_ms - since) / dt, 0, 1)
                v, since = v + dt / p.unit_ms * (weights.T @ v + heard - v), since + dt
                if p.noise:
                    v += p.noise * math.sqrt(2 * dt / p.unit_ms) * random.standard_normal(n)
                change += dt / p.trace_ms * (np.outer(v, v) - change)
            level = v.mean() / p.cancelling_activity
            near = level > 0 and math.exp(-(math.log(level) ** 2) / (2 * p.response_width**2))
            yield near * (not driven), v
            if food and not before.food and trial.learning:
                share = rule.consolidated_share(own, rule.reward_signal(own, v.mean()), rewards)
                weights, rewards = np.maximum(weights + food * share * change, 0), rewards + 1
            before = SimpleNamespace(cues=cues, food=food)


RESERVOIRS = [
    ReservoirParameters(size=21, density=0.3, **given)
    for given in (
        {},
        {"update_every": 1, "forgetting": 0.01, "regularisation": 2, "cue_amplitude": 2},
        {"gain": 0.7, "clock_speed": 1.3, "noise": 0.02},
        {"seconds_per_step": 5},
    )
]
RATE_NETS = [
    RateTimerParameters(**given)
    for given in (
        {},
        {"noise": 0.01, "clock_rate": 23, "clock_speed": 0.9},
        {"population_size": 19, "seconds_per_step": 0.4, "learning_rate": 4},
    )
]


@pytest.mark.parametrize(
    ("name", "plain", "settings", "types"),
    [
        ("reservoir", plain_reservoir, RESERVOIRS, [*TYPES, COMPOUND]),
        ("rate_net", plain_rate_net, RATE_NETS, TYPES),
    ],
)
def test_runs_side_by_side_follow_the_equations(name, plain, settings, types):
    runs = [Run(p, 5, replicate) for replicate, p in enumerate(settings)]
    rows = np.arange(3 * len(types))
    orders = [run.random("order").permutation(rows % len(types)) for run in runs]
    for unit_rows in (None, rows):
        sessions = [Session(types, order, rows, len(rows), unit_rows=unit_rows) for order in orders]
        for run, order, made in zip(runs, orders, run_model(name, runs, sessions), strict=True):
            outputs, units = zip(*plain(run, [types[kind] for kind in order]), strict=True)
            lived = made.counts > 0
            assert max(outputs) > 0.005
            np.testing.assert_allclose(made.sums[lived], outputs, rtol=1e-7, atol=1e-10)
            if unit_rows is not None:
                np.testing.assert_allclose(made.units.swapaxes(1, 2)[lived], units, atol=1e-9)


@pytest.mark.parametrize("model", MODELS)
def test_it_learns_an_interval_that_it_was_not_tuned_at_and_needs_the_cue(model):
    def peak(**given):
        runs = simulate(model, "peak", interval=35, trials=300, replicates=4, **given)
        return runs.response.mean("replicate").idxmax("step")

    assert 30 <= peak() <= 42
    assert not 25 <= peak(**{"cue_amplitude" if model == "reservoir" else "learning_rate": 0}) <= 45


@pytest.mark.parametrize("model", MODELS)
def test_it_earns_its_food(model):
    given = {"contingent": True, "trials": 200, "replicates": 4}
    assert simulate(model, "fixed_interval", **given).food_step.max() < 70
    assert simulate(model, "fixed_interval", response_scale=0, **given).food_step.min() > 100


def test_a_rate_net_that_runs_away_in_long_probes_stays_finite():
    runs = simulate("rate_net", "peak", trials=20, probe_length=20, initial_weight=3)
    assert not runs.diverged.any()


@pytest.mark.parametrize("model", MODELS)
def test_it_has_every_procedure_and_lists_both_sets_of_parameters(model):
    assert set(registry.names("procedure")) < set(find_model(model).protocols)
    listed = {table.title: {row[0] for row in table.rows} for table in tables.parameters(model)}
    assert "clock_rate" in listed.pop(f"Parameters of {model} in any procedure")
    assert {"step_ms", "dt_ms"} & set().union(*listed.values())
    with pytest.raises(InputError, match=r"clock_rate.* too fast"):
        simulate(model, "peak", clock_rate=1e6)

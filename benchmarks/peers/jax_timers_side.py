"""The classic timers as jitted float32 scans over steps, with the runs as a batch.

A trial's random numbers are drawn beforehand, and are not timed; a step's are.
"""

import json
import sys
import time
from types import SimpleNamespace

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import gammaln

work = np.load(sys.argv[1])
stimuli, random = work["stimuli"], np.random.default_rng(0)
runs, trials = stimuli.shape[1], int((stimuli & 8 > 0).sum(axis=0).max())
each, zeros, where = jnp.arange(runs), jnp.zeros(runs), jnp.where


def normals(count):
    return random.standard_normal((count, trials + 1, runs))


def clock(p, now, reading, pace):
    return where(now.marker, where(now.start, 0, reading) + pace, p.gap_retention * reading)


def scalar_expectancy(p):
    def step(state, now):
        n, low, high, stored, memory = state
        speed, early, late, factor, pick = now.draws
        m = memory[each, (pick * jnp.minimum(stored, p.memory_size)).astype(int)]
        low = where(now.start, m * (1 - p.threshold * (1 + p.threshold_spread * early)), low)
        high = where(now.start, m * (1 + p.threshold * (1 + p.threshold_spread * late)), high)
        n = clock(p, now, n, 1 + p.clock_spread * speed)
        slot = where(now.food, stored % p.memory_size, p.memory_size)
        kept = p.memory_bias * (1 + p.memory_spread * factor) * n
        memory = memory.at[each, slot].set(kept, mode="drop")
        return (n, low, high, stored + now.food, memory), (low < n) & (n < high)

    start = zeros, zeros, zeros, jnp.zeros(runs, int), jnp.zeros((runs, p.memory_size))
    return step, start, [*normals(4), random.random((trials + 1, runs))], None


def behavioural_theory(p):
    def step(state, now):
        x, waited, usual, foods = state
        x, waited = clock(p, now, x, p.states_per_food / usual), waited + now.marker
        foods += now.food
        moved = usual + jnp.maximum(p.learning_rate, 1 / foods) * (waited - usual)
        state = x, where(now.food, 0, waited), where(now.food, moved, usual), foods
        return state, (now.draws[0] < x) & (x <= now.draws[1])

    waits = [random.gamma(k, size=(trials + 1, runs)) for k in (p.first_state, p.responding_states)]
    return step, (zeros, zeros, zeros + 1000, zeros), np.cumsum(waits, axis=0), None


def learning_to_time(p):
    n = jnp.arange(int(np.ceil(4 * p.states_per_food)) + 25.0)[:, None]
    log_factorials = gammaln(n + 1)

    def step(state, now):
        x, elapsed, usual, w = state
        pace = p.states_per_food / usual
        x, elapsed = clock(p, now, x, pace), where(now.start, 0, elapsed) + now.marker
        active = now.marker * jnp.exp(n * jnp.log(x + 1e-20) - x - log_factorials)
        strength = (active * w).sum(0)
        w -= jnp.minimum(1, p.extinction_ratio * p.learning_rate * pace) * active * w
        w += now.food * (1 - jnp.exp(-p.learning_rate * active)) * (1 - w)
        return (x, elapsed, usual + now.food * p.clock_learning * (elapsed - usual), w), strength

    start = zeros, zeros, zeros + p.initial_interval, jnp.full((len(n), runs), p.initial_link)
    return step, start, [], None


def hybrid_let(p):
    states = jnp.arange(320)[:, None]  # no more than these probes reach

    def step(state, now):
        x, w = state
        x = clock(p, now, x, p.clock_rate * (1 + p.clock_spread * now.draws[0]))
        n = jnp.clip(jnp.ceil(x), 1, len(states) - 1).astype(int)
        responds = w[n, each] > p.threshold
        w *= where(now.end & (states < n), 1 - p.extinction_rate / n, 1)
        w += where(now.food & (states == n), p.learning_rate * (1 - w), 0)
        return (x, w), responds

    return step, (zeros, jnp.full((len(states), runs), p.initial_link)), normals(1), None


def spectral(p):
    table = jnp.asarray(work["signals"], jnp.float32)

    def step(state, now):
        ms, greatest, usual, z = state
        ms = where(now.start, 0, ms) + p.clock_rate
        signal = now.marker[:, None] * table[jnp.minimum(ms + 0.5, len(table) - 1).astype(int)]
        total = (signal * z).sum(1)
        z += p.learning_rate * p.clock_rate * signal * (10 * now.food[:, None] - z)
        greatest = jnp.maximum(where(now.start, 0, greatest), total)
        state = ms, greatest, usual + now.end * 0.1 * (greatest - usual), z
        return state, jnp.maximum(0, total - p.threshold * usual)

    return step, (zeros, zeros, zeros, jnp.zeros((runs, table.shape[1]))), [], None


def oscillators(p):
    bits, apart = jnp.arange(p.periods)[:, None], 1 - jnp.eye(p.periods)[..., None]

    def step(state, now):
        x, m = state
        pace = 2 / p.shortest_period * (1 + p.clock_spread * now.draws[0])
        x = clock(p, now, x, pace)
        s = 1.0 - 2 * ((x - pace * now.noise).astype(int) >> bits & 1)
        recalled = (m * s).sum(1)
        least = p.threshold * (1 + p.threshold_spread * now.draws[1])
        responds = (recalled * s).sum(0) > least * jnp.sqrt(p.periods * (recalled**2).sum(0))
        return (x, m + now.food * p.learning_rate * (apart * s[:, None] * s - m)), responds

    start = zeros, jnp.zeros((p.periods, p.periods, runs))
    return step, start, normals(2), jax.random.uniform


def diffusion(p):
    def step(state, now):
        level, highest, drift = state
        level = clock(p, now, level, drift + p.noise * jnp.sqrt(drift) * now.noise)
        level = jnp.maximum(level, p.floor)
        highest = jnp.maximum(where(now.start, 0, highest), level)
        drift *= 1 + now.food * p.learning_rate * (1 - level) / jnp.maximum(level, 0.1)
        passed = highest / (1 + p.threshold_spread * now.draws[0])
        return (level, highest, drift), (passed >= p.start_threshold) & (passed < p.stop_threshold)

    start = zeros, zeros, zeros + 1 / p.initial_interval
    return step, start, normals(1), jax.random.normal


def timed(build, p, unroll):
    step, start, draws, draw_noise = build(p)
    draws = jnp.asarray(draws, jnp.float32).reshape(-1, trials + 1, runs)

    def whole_step(carried, row):
        (trial, state), (stimulus, noise) = carried, row
        flags = {"marker": 1, "food": 2, "start": 8, "end": 16}
        now = SimpleNamespace(**{name: stimulus & bit > 0 for name, bit in flags.items()})
        trial += now.start
        now.draws, now.noise = [own[trial, each] for own in draws], noise
        state, response = step(state, now)
        return (trial, state), response.astype(jnp.float32)

    def session(first, rows, key):
        noise = draw_noise and draw_noise(key, rows.shape)
        return jax.lax.scan(whole_step, first, (rows, noise), unroll=unroll)

    given = (jnp.zeros(runs, int), start), jnp.asarray(stimuli), jax.random.key(0)
    scan = jax.jit(session).lower(*given).compile()
    began = time.process_time()
    _, responses = jax.block_until_ready(scan(*given))
    seconds = time.process_time() - began
    steps = work["probe_steps"]  # 0 outside the late probes
    sums = np.bincount(steps.ravel(), np.asarray(responses).ravel())
    return seconds, (sums / np.bincount(steps.ravel()))[1:].tolist()


TIMERS = {
    "set": scalar_expectancy,
    "bet": behavioural_theory,
    "let": learning_to_time,
    "hybrid_let": hybrid_let,
    "spectral": spectral,
    "oscillators": oscillators,
    "diffusion": diffusion,
}
results = {
    name: min(timed(TIMERS[name], SimpleNamespace(**values), unroll) for unroll in (1, 4))
    for name, values in json.loads(sys.argv[2]).items()
}
print(json.dumps(results))

"""The timing net on DRL, as a jitted float32 scan over steps with the runs as a batch.

The random numbers behind responses are drawn all at once, which is quicker than in each step.
"""

import json
import sys
import time
from types import SimpleNamespace

import jax
import jax.numpy as jnp
import numpy as np

weights, p = (
    jnp.asarray(np.load(sys.argv[1]), "float32"),
    SimpleNamespace(**json.loads(sys.argv[2])),
)
runs, where = weights.shape[-1], jnp.where
OPEN = 2**30  # as a trial's last step, until a response


def step(state, draw):
    """`t` counts from 1 at the cue's onset, and the trial ends at step `last`."""
    a, w_marker, w_background, v, y, t, last, fed, trial, late, waited = state
    marker, food = t > 0, fed & (last < OPEN)
    x = marker * p.marker_strength
    s = w_marker * x + w_background
    a = jnp.clip(where(marker, a, p.decay * a) + (1 - a) * s, 1e-20, 1)
    h = jnp.tanh(p.hidden_gain * (a - p.midpoint))
    y = jax.nn.sigmoid(p.decay * y + p.output_gain * (v * h).sum(0) - p.output_threshold)
    e = where(food, p.food_rate * (1 - y), -p.extinction_rate * y)
    change = p.input_learning * (e * v * (1 - h * h) - p.centring * jnp.abs(e) * h)
    v = v + e * h - p.weight_decay * jnp.abs(e) * v

    responds = marker & (last == OPEN) & (draw < p.response_scale * y + p.operant_level)
    fed = where(responds, t >= p.interval, fed)
    last = where(responds, t + where(fed, p.food_duration, 1), last)
    counted = responds & (trial >= p.trials // 2)
    late, waited, ends = late + counted, waited + counted * t, t == last
    box = where(ends, 1 - p.pause, t + 1), where(ends, OPEN, last), fed, trial + ends, late, waited
    return (a, w_marker + change * x, w_background + change, v, y, *box), None


def timed(unroll, generator):
    none = jnp.zeros(runs, "int32")
    box = none + 1 - p.pause, none + OPEN, none > 0, none, none, none
    start = jnp.zeros_like(weights[0]), *weights, jnp.zeros(runs), *box

    def session(state, key):
        return jax.lax.scan(step, state, jax.random.uniform(key, (p.steps, runs)), unroll=unroll)

    key = jax.random.key(0, impl=generator)
    scan, times = jax.jit(session).lower(start, key).compile(), []
    for _ in range(2):
        began = time.process_time()
        end, _ = jax.block_until_ready(scan(start, key))
        times.append(time.process_time() - began)
    return min(times), float((end[-1] / end[-2]).mean())


print(json.dumps(min(timed(unroll, kind) for unroll in (1, 4) for kind in ("threefry2x32", "rbg"))))

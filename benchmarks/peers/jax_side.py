"""The timing net, in any reading, as a jitted scan over steps with the runs as a batch."""

import json
import sys
import time
from types import SimpleNamespace

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)
work = np.load(sys.argv[1])
p = SimpleNamespace(**json.loads(work["parameters"].item()))


def error(stimulus, y):
    e = jnp.where(stimulus & 2, p.food_rate * (1 - y), -p.extinction_rate * y)
    return jnp.where(stimulus & 4, e, 0)


def integrating(state, stimulus):
    a, w_marker, w_background, v, y = state
    marker = (stimulus & 1).astype(y.dtype)
    x, kept = p.marker_strength * marker, p.decay + (1 - p.decay) * marker
    a = jnp.clip(kept * a + (1 - a) * (w_marker * x + w_background), 0, 1)
    h = jnp.tanh(p.hidden_gain * (a - p.midpoint))
    y = jax.nn.sigmoid(p.decay * y + p.output_gain * (v * h).sum(0) - p.output_threshold)
    e = error(stimulus, y)
    change = p.input_learning * (e * v * (1 - h * h) - p.centring * jnp.abs(e) * h)
    v = v + e * h - p.weight_decay * jnp.abs(e) * v
    return (a, w_marker + change * x, w_background + change, v, y), y


def leaky(state, stimulus):
    a, w_marker, w_background, v, y, m_marker, m_background = state
    marker = (stimulus & 1).astype(y.dtype)
    a = p.decay * a + w_marker * marker + w_background
    h = jnp.clip(p.hidden_gain * a, 0, 1)
    y = jnp.tanh(p.decay * y + p.output_gain * (v * h).sum(0))
    m_marker = p.decay * m_marker + (1 - p.decay) * marker
    m_background = p.decay * m_background + (1 - p.decay)
    e = error(stimulus, y)
    w_marker, w_background = (
        w_marker + e * m_marker * v * h,
        w_background + e * m_background * v * h,
    )
    return (a, w_marker, w_background, v + e * h, y, m_marker, m_background), jnp.maximum(y, 0)


def critical(state, stimulus):
    h, w_marker, w_background, v, y = state
    marker, kept = (stimulus & 1).astype(y.dtype), p.decay * (stimulus & 8 == 0).astype(y.dtype)
    h = jnp.tanh(p.loop_gain * (kept * h + p.hidden_gain * (w_marker * marker + w_background)))
    y = jnp.maximum(jnp.tanh(kept * y + p.output_gain * (v * h).sum(0)), 0)
    e = error(stimulus, y)
    change = p.input_learning * e * v * jnp.abs(h) * (1 - h * h)
    return (h, w_marker + change * marker, w_background + change, v + e * h, y), y


def timed(dtype, unroll):
    weights = jnp.asarray(work["weights"], dtype)  # (3, node, run)
    steps = {"integrating": (integrating, 1), "leaky": (leaky, 3), "critical": (critical, 1)}
    step, traces = steps[p.nodes]
    start = (jnp.zeros_like(weights[0]), *weights, *[jnp.zeros(weights.shape[-1], dtype)] * traces)
    stimuli = jnp.asarray(work["stimuli"])
    scan = jax.jit(lambda state, rows: jax.lax.scan(step, state, rows, unroll=unroll))
    scan = scan.lower(start, stimuli).compile()
    times = []
    for _ in range(2):
        began = time.process_time()
        end, _ = jax.block_until_ready(scan(start, stimuli))
        times.append(time.process_time() - began)
    return min(times), np.asarray(end[3]).T.tolist()


print(json.dumps({name: min(timed(name, unroll) for unroll in (1, 4)) for name in sys.argv[2:]}))

"""The timing net, in either reading, as a jitted scan over steps with the runs as a batch."""

import json
import sys
import time

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)
work = np.load(sys.argv[1])
decay, hidden_gain, output_gain, food_rate, extinction_rate, loop_gain, input_learning = work[
    "settings"
].tolist()


def error(stimulus, y):
    e = jnp.where(stimulus & 2, food_rate * (1 - y), -extinction_rate * y)
    return jnp.where(stimulus & 4, e, 0)


def leaky(state, stimulus):
    a, w_marker, w_background, v, y, m_marker, m_background = state
    marker = (stimulus & 1).astype(y.dtype)
    a = decay * a + w_marker * marker + w_background
    h = jnp.clip(hidden_gain * a, 0, 1)
    y = jnp.tanh(decay * y + output_gain * (v * h).sum(0))
    m_marker = decay * m_marker + (1 - decay) * marker
    m_background = decay * m_background + (1 - decay)
    e = error(stimulus, y)
    w_marker, w_background = (
        w_marker + e * m_marker * v * h,
        w_background + e * m_background * v * h,
    )
    return (a, w_marker, w_background, v + e * h, y, m_marker, m_background), jnp.maximum(y, 0)


def critical(state, stimulus):
    h, w_marker, w_background, v, y = state
    marker, kept = (stimulus & 1).astype(y.dtype), decay * (stimulus & 8 == 0).astype(y.dtype)
    h = jnp.tanh(loop_gain * (kept * h + hidden_gain * (w_marker * marker + w_background)))
    y = jnp.maximum(jnp.tanh(kept * y + output_gain * (v * h).sum(0)), 0)
    e = error(stimulus, y)
    change = input_learning * e * v * jnp.abs(h) * (1 - h * h)
    return (h, w_marker + change * marker, w_background + change, v + e * h, y), y


def timed(dtype, unroll):
    weights = jnp.asarray(work["weights"], dtype)  # (3, node, run)
    step, traces = (critical, 1) if work["critical"] else (leaky, 3)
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

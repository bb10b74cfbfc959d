"""The remedies' equations, a step at a time in NumPy, to test and time the kernels against.

Each takes parameters, initial weights and (marker, food, learning) for each step, and returns the
responses and the final output weights.
"""

import numpy as np


def peak_steps(p, is_probe):
    """The stimuli of the peak procedure, and which of them are inside a trial."""
    stimuli, inside = [], []
    for probe in is_probe:
        length = p.probe_length * p.interval if probe else p.interval + p.food_duration - 1
        for step in range(1 - p.pause, length + 1):
            learning = p.learn_in_probes or not probe or step < 1
            stimuli.append((step >= 1, not probe and step >= p.interval, learning))
            inside.append(step >= 1)
    return stimuli, np.array(inside)


def learned_rates(p, w, v, stimuli):
    s = np.append(1, np.geomspace(0.25, 2, len(v)))
    q, r, u = 1 - np.exp(-s), -s * np.log(p.decay), np.zeros(len(s))
    w_marker, w_background, z, was_fed, responses = 1 + w[0], w[1], 0.0, False, []
    for marker, food, learning in stimuli:
        u = u + (1 - np.exp(-r)) * (1 - u) if marker else p.decay * u
        a = w_marker * u[1:] + w_background * p.background
        h = np.clip(0.5 + p.hidden_gain * (a - 0.5), 0, 1)
        pace = r[0] if marker else -np.log(p.decay)
        k = {"none": 0, "fixed": p.decay, "learned": np.exp(-p.output_speed * pace)}[p.output_leak]
        z = k * z + (1 - k) * p.output_gain * (v @ h)
        responses.append(y := min(max(z, 0), 1))
        pace = pace if p.scaled_extinction else -np.log(p.decay)
        e = learning * (p.food_rate * (1 - y) if food else -p.extinction_rate * pace * y)
        if p.frozen_layer not in ("input", "both"):
            w_marker = w_marker + p.input_learning * e * v * h * u[1:]
            w_background = w_background + p.input_learning * e * v * h * p.background
        if p.frozen_layer not in ("output", "both"):
            v = v + e * h
        if food and not was_fed and marker and learning:
            r = r * np.exp(p.rate_learning * (q - u) / np.sqrt(q * (1 - q)))
        was_fed = food
    return np.array(responses), v


def multi_rate(p, w, v, stimuli):
    r, u, responses = np.geomspace(1, 1 / p.longest_time_constant, len(v)), np.zeros(len(v)), []
    for marker, food, learning in stimuli:
        u = u + (1 - np.exp(-r)) * (1 - u) if marker else p.decay * u
        h = marker * np.maximum(0, 1 - p.hidden_gain * abs(u - 0.5))
        responses.append(y := min(max(p.output_gain * (v @ h), 0), 1))
        if learning and p.frozen_layer not in ("output", "both"):
            v = v + (p.food_rate * (1 - y) if food else -p.extinction_rate * r * y) * h
    return np.array(responses), v

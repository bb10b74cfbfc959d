"""The net's equations in each reading, a step at a time, to test and time kernels against."""

import numpy as np


def input_constant(p, summed):
    """That of each node's input weights, given its summed input with the marker on."""
    proportional = p.scaling == "proportional_learning"
    return p.input_learning * (abs(summed) + p.weight_floor if proportional else 1)


def integrating_net(p, w, v, steps):
    """Each step's output, and the final weights. A step is (which cues are on, food, learning)."""
    w, v = w.copy(), v.copy()
    a, y, outputs = np.zeros(len(v)), 0.0, []
    last_on = np.zeros(len(w))
    for cues, food, learning in steps:
        x = np.append(p.marker_strength * np.array(cues), float(p.background))
        last_on = x if any(cues) else last_on
        if x[:-1].any():
            a = np.clip(a + (1 - a) * p.clock_speed * (x @ w), 0, 1)
        else:
            a = np.clip(p.decay * a + (1 - a) * (x @ w), 0, 1)
        h = np.tanh(p.hidden_gain * (a - p.midpoint))
        y = 1 / (1 + np.exp(p.output_threshold - p.decay * y - p.output_gain * (v @ h)))
        e = learning * (p.food_rate * (1 - y) if food else -p.extinction_rate * y)
        if p.scaling == "proportional_learning" and not food:
            e = e * abs(last_on @ w) / (abs(last_on @ w) + p.extinction_input)
        if p.frozen_layer not in ("input", "both"):
            change = e * v * (1 - h**2) - p.centring * abs(e) * h
            w += np.outer(x, input_constant(p, last_on @ w) * change)
        if p.frozen_layer not in ("output", "both"):
            v += e * h - p.weight_decay * abs(e) * v
        outputs.append(y)
    return np.array(outputs), w, v


def peak_procedure(p, w, v, is_probe):
    """Each trial's responses, and the final weights. `w` is (input, node) and `v` is (node)."""
    w, v = w.copy(), v.copy()
    a, m, y = np.zeros(len(v)), np.zeros(2), 0.0
    responses = []
    for probe in is_probe:
        length = p.probe_length * p.interval if probe else p.interval + p.food_duration - 1
        responses.append([])
        for step in range(1 - p.pause, length + 1):
            x = np.array([p.marker_strength * (step >= 1), float(p.background)])
            a = p.decay * a + x @ w
            h = np.clip(p.hidden_gain * a, 0, 1)
            y = np.tanh(p.decay * y + p.output_gain * (v @ h))
            m = p.decay * m + (1 - p.decay) * x
            food = not probe and step >= p.interval
            e = p.food_rate * (1 - y) if food else -p.extinction_rate * y
            if probe and step >= 1 and not p.learn_in_probes:
                e = 0.0
            if p.frozen_layer not in ("input", "both"):
                w += e * np.outer(m, v * h * input_constant(p, [p.marker_strength, x[1]] @ w))
            if p.frozen_layer not in ("output", "both"):
                v += e * h
            if step >= 1:
                responses[-1].append(max(y, 0.0))
    return responses, w, v


CREDIT = {
    "slope": lambda h: abs(h) * (1 - h**2),
    "tent": lambda h: abs(h) * (1 - abs(h)),
    "signed": lambda h: h,
}


def critical_net(p, w, v, trials):
    """The same for critical nodes. A trial is a list of (marker, food, learning), one a step."""
    w, v = w.copy(), v.copy()
    h, y, responses = np.zeros(len(v)), 0.0, []
    for trial in trials:
        if p.reset:
            h, y = np.zeros(len(v)), 0.0
        pause = [] if p.reset else [(False, False, True)] * p.pause
        outputs = []
        for marker, food, learning in pause + trial:
            x = np.array([p.marker_strength * marker, float(p.background)])
            gain = p.loop_gain if x[0] or p.reset else 1
            h = np.tanh(gain * (p.decay * h + p.hidden_gain * (x @ w)))
            y = max(0, np.tanh(p.output_memory * p.decay * y + p.output_gain * (v @ h)))
            e = learning * (p.food_rate * (1 - y) if food else -p.extinction_rate * y)
            if p.frozen_layer not in ("input", "both"):
                constant = input_constant(p, [p.marker_strength, x[1]] @ w)
                w += e * np.outer(x, constant * v * CREDIT[p.credit](h))
            if p.frozen_layer not in ("output", "both"):
                v += e * h
            outputs.append(y)
        responses.append(outputs[len(pause) :])
    return responses, w, v


def peak_steps(p, is_probe):
    """The steps of the peak procedure, as `integrating_net` takes them."""
    pause = [((0,), False, True)] * p.pause
    trials = ([((1,), *step[1:]) for step in trial] for trial in peak_trials(p, is_probe))
    return [step for trial in trials for step in pause + trial]


def peak_trials(p, is_probe):
    probe = [(True, False, p.learn_in_probes)] * (p.probe_length * p.interval)
    fed = [(True, False, True)] * (p.interval - 1) + [(True, True, True)] * p.food_duration
    return [probe if one else fed for one in is_probe]

"""Both nets as their equations are written: every synapse in every step, and no short cut."""

import numpy as np


def rate_trial(p, weights, drive, steps, noise=None):
    """V at steps 0 to `steps`, and the weight change after the last."""
    states, change = [np.zeros(len(weights))], np.zeros_like(weights)
    for step in range(steps):
        v, cue = states[-1], drive * (step < round(p.cue_ms / p.dt_ms))
        v = v + p.dt_ms / p.unit_ms * (-v + weights.T @ v + cue)
        if noise is not None:
            v = v + p.noise * np.sqrt(2 * p.dt_ms / p.unit_ms) * noise[step]
        change += p.dt_ms / p.trace_ms * (np.outer(v, v) - change)
        states.append(v)
    return np.array(states), change


def spiking_trial(p, weights, inputs, steps):
    """The spikes as (step, neuron), and the activity and the weight change after `steps`."""
    size, dt = len(weights), p.dt_ms
    v, last_spike = np.full(size, p.rest_mv), np.full(size, -np.inf)
    s, e, a = np.zeros((3, size))
    change, spikes = np.zeros((size, size)), []
    for step in range(steps):
        g = weights.T @ s + p.input_ns * e
        current = p.leak_ns * (p.rest_mv - v) + g * (p.excitatory_mv - v)
        free = step - last_spike >= round(p.refractory_ms / dt)
        v = v + free * dt * current / p.capacitance_pf
        s, e, a = s - dt * s / p.synapse_ms, e - dt * e / p.input_ms, a - dt * a / p.activity_ms
        change += dt / p.trace_ms * (np.outer(a, a) - change)
        for neuron in np.flatnonzero(v > p.threshold_mv):
            spikes.append((step, neuron))
            v[neuron], last_spike[neuron] = p.reset_mv, step
            s[neuron] += p.release * (1 - s[neuron])
            a[neuron] += 1000 / p.activity_ms
        for firsts, release in zip(inputs.firsts, inputs.releases, strict=True):
            first, last = firsts.take([step, step + 1], mode="clip")
            for neuron in inputs.neurons[first:last]:
                e[neuron] += release * (1 - e[neuron])
    np.fill_diagonal(change, 0)
    return spikes, a, change


def follower_spikes(p, spikes, weights, start):
    """Each group's count of spikes in each step."""
    dt, s, u, h = p.dt_ms, np.zeros(p.size), 0.0, np.zeros(p.follower_size)
    v, last_spike, counts = start.copy(), np.full(start.shape, -np.inf), []
    for step in range(p.steps(p.trial_ms)):
        pooled = s.sum() / p.population_size
        g_e = weights * [[pooled], [1], [u]]
        g_i = p.inhibition_ns * h.mean() * np.array([[0], [1], [1]])
        pull = p.leak_ns * p.rest_mv + g_e * p.excitatory_mv + g_i * p.inhibitory_mv
        moved = (p.capacitance_pf * v + dt * pull) / (
            p.capacitance_pf + dt * (p.leak_ns + g_e + g_i)
        )
        v = np.where(step - last_spike >= round(p.refractory_ms / dt), moved, v)
        s, h = s - dt * s / p.follower_ms, h - dt * h / p.inhibition_ms
        u += dt * (pooled - u) / p.driven_ms
        fired = v > p.threshold_mv
        v[fired], last_spike[fired] = p.reset_mv, step
        h += fired[0] * p.release * (1 - h)
        for neuron in spikes.neurons[spikes.steps == step]:
            s[neuron] += p.release * (1 - s[neuron])
        counts.append(fired.sum(axis=1))
    return np.transpose(counts)


def decoded_time(p, spike_times):
    """The first window with too few spikes, sliding by 1 ms; its centre, with no interpolation."""
    half = p.readout_window_ms / 2
    for last in range(int(p.trial_ms) + 1):
        count = ((spike_times >= last - 2 * half) & (spike_times < last)).sum()
        if last - half >= p.cue_ms and count < p.readout_hz * 2 * half / 1000:
            return last - half
    return np.inf


def after_reward(p, weights, activity, change, rate, floor=-np.inf):
    signal = max(1 - activity.sum() / p.population_size / p.cancelling_activity, floor)
    return np.maximum(weights + rate * signal * change / p.population_size, 0)

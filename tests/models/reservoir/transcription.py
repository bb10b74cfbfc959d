"""The reservoir's equations as written: one trial at a time, dense, and in float64."""

import numpy as np

from timingnets.models.reservoir.network import draw_network
from timingnets.procedures.discrimination.pulses import draw_trials


def trial_draws(run, phase, trial):
    """A trial's initial state and each step's noise, both of unit variance."""
    p, lane = run.parameters, trial % 32
    random = run.random(f"{phase} noise from trial {trial - lane}")
    start = random.standard_normal((p.size, 32), np.float32)[:, lane].astype(float)
    draws = random.bit_generator.random_raw(4 * p.steps * p.size).view(np.uint8)
    levels = np.arange(256)
    return start, (draws.reshape(p.steps, p.size, 32)[..., lane] - levels.mean()) / levels.std()


def session(run):
    """The readout, training errors, aligned test states (trial, step, x) and the decisions."""
    p, net = run.parameters, draw_network(run)
    recurrent, dt, tau, seen = net.matrix(), p.step_ms, p.time_constant_ms, p.readout_size
    constant, jittered = [1.0] * p.readout_bias, p.task == "jittered_onset"
    w = np.zeros(seen + p.readout_bias)
    inverse = np.eye(len(w)) / p.regularisation
    errors, states, decisions = [], [], []
    for phase in "training", "test":
        trials = draw_trials(run, phase)
        for trial, (interval, delay) in enumerate(
            zip(trials.intervals_ms, trials.delays_ms, strict=True)
        ):
            start, noise = trial_draws(run, phase, trial)
            x, since_update, squares = p.initial_spread * start, 0, []
            path, heard = [x], []
            for step in range(p.steps):
                t = step * dt - p.lead_in_ms - delay
                on = p.first_pulse and 0 <= t < p.pulse_ms
                on |= p.second_pulse and 0 <= t - interval < p.pulse_ms
                drive = recurrent @ np.tanh(x) + net.input_weights[:, 0] * p.pulse_amplitude * on
                drive += net.feedback_weights * (w[:seen] @ np.tanh(x[:seen]))
                x = x + dt / tau * (drive - x) + p.noise * np.sqrt(2 * dt / tau) * noise[step]
                path.append(x)
                in_window = 0 < t + dt - jittered * interval - p.window_start_ms <= p.window_ms
                r = np.append(np.tanh(x[:seen]), constant)
                if jittered or in_window:
                    heard.append(w @ r)
                since_update += in_window or p.training_span == "trial"
                if phase == "training" and since_update == p.update_every:
                    since_update = 0
                    error = in_window * np.sign(interval - p.boundary_ms) - w @ r
                    inverse -= np.outer(inverse @ r, r @ inverse) / (1 + r @ inverse @ r)
                    w = w + error * inverse @ r
                    squares.append(error**2)
            if phase == "training":
                errors.append(np.mean(squares))
            else:
                states.append(
                    path[round(delay / dt) :][: round((p.lead_in_ms + p.trial_ms) / dt) + 1]
                )
                decisions.append(np.mean(heard))
    return w, np.array(errors), np.array(states), np.array(decisions)

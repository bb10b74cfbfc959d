"""The diffusion timer's equations, one trial at a time."""

import math


def peak_procedure(p, run, is_probe):
    """Each trial's responses, and the final drift."""
    noise, thresholds = run.random("noise"), run.random("thresholds")
    drift, trials = 1 / p.initial_interval, []
    for probe in is_probe:
        factor = 1 + p.threshold_spread * thresholds.standard_normal()
        level, started, stopped, responses = 0.0, factor <= 0, factor <= 0, []
        steps = p.probe_length * p.interval if probe else p.interval + p.food_duration - 1
        for step in range(1, steps + 1):
            level += drift + p.noise * math.sqrt(drift) * noise.standard_normal()
            level = max(level, p.floor)
            started |= level >= factor * p.start_threshold
            stopped |= level >= factor * p.stop_threshold
            responses.append(1.0 if started and not stopped else p.baseline)
            if step == p.interval and not probe:
                drift += p.learning_rate * drift * (1 - level) / max(level, 0.1)
        trials.append(responses)
    return trials, drift

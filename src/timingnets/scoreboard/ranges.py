"""What the scoreboard searches for each built-in model. Any other gives its `default_search`.

Those ranges suit one steady curve. These add what governs learning, up to ten numbers.
"""

RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "descriptive": {
        "clock_spread": (0.05, 0.5),
        "centre": (0.9, 1.5),
        "width": (0.1, 0.8),
        "width_spread": (0.0, 1.0),
        "late_height": (0.0, 1.0),
        "learning_rate": (0.003, 0.5),
        "initial_chance": (0.0, 1.0),
        "initial_interval": (1.0, 300.0),
    },
    "modular": {
        "learning_rate": (0.003, 0.3),
        "initial_noise": (10.0, 3000.0),
        "threshold": (0.1, 0.7),
        "threshold_spread": (0.0, 1.2),
        "strength_gain": (0.01, 1.0),
        "strength_decay": (5e-5, 0.05),
    },
    "set": {
        "clock_spread": (0.0, 0.4),
        "memory_bias": (0.9, 1.5),
        "memory_spread": (0.0, 0.4),
        "threshold": (0.1, 0.8),
        "threshold_spread": (0.0, 1.0),
    },
    "bet": {
        "states_per_food": (4.0, 60.0),
        "first_state": (1.0, 40.0),
        "responding_states": (1.0, 60.0),
        "learning_rate": (0.002, 0.5),
    },
    "let": {
        "states_per_food": (2.0, 36.0),
        "extinction_ratio": (0.1, 30.0),
        "learning_rate": (0.005, 1.0),
        "initial_link": (0.0, 1.0),
        "clock_learning": (0.003, 1.0),
        "initial_interval": (1.0, 300.0),
    },
    "hybrid_let": {
        "clock_rate": (0.05, 2.0),
        "clock_spread": (0.05, 0.5),
        "threshold": (0.02, 0.9),
        "learning_rate": (0.01, 1.0),
        "extinction_rate": (0.03, 10.0),
        "initial_link": (0.0, 1.0),
    },
    "spectral": {
        "clock_rate": (0.3, 10.0),
        "depletion": (0.03, 10.0),
        "recovery": (1e-5, 0.1),
        "learning_rate": (1e-4, 1.0),
        "threshold": (0.0, 0.8),
    },
    "oscillators": {
        "shortest_period": (0.05, 2.0),
        "clock_spread": (0.02, 0.5),
        "threshold": (0.05, 0.9),
        "threshold_spread": (0.0, 1.0),
        "learning_rate": (0.001, 0.5),
    },
    "diffusion": {
        "noise": (0.02, 0.6),
        "learning_rate": (0.003, 1.0),
        "start_threshold": (0.3, 1.0),
        "stop_threshold": (1.05, 2.5),
        "threshold_spread": (0.0, 0.5),
        "initial_interval": (1.0, 300.0),
    },
}

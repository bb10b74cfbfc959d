"""Small versions of the default Lens experiments."""

from pathlib import Path

from timingnets import simulate

EXAMPLES = Path(__file__).parents[3] / "config" / "examples"
RECURRENT = {
    "type": "continuous",
    "intervals": 7,
    "ticks_per_interval": 4,
    "groups": [
        {"name": "in", "size": 2, "kind": "input"},
        {"name": "hid", "size": 3},
        {"name": "out", "size": 2, "kind": "output"},
    ],
    "projections": ["in -> hid", "hid -> hid", "hid -> out"],
    "examples": EXAMPLES / "steps.ex",
    "updates": 0,
}
FOLLOWER = {
    "type": "continuous",
    "intervals": 12,
    "ticks_per_interval": 8,
    "groups": [
        {"name": "in", "size": 1, "kind": "input"},
        {"name": "out", "size": 1, "kind": "output", "biases": [-4]},
    ],
    "projections": [{"sender": "in", "receiver": "out", "weights": [[8]]}],
    "examples": EXAMPLES / "follow.ex",
    "test_group_crit": 0.2,
    "updates": 0,
}
MACHINE = {
    "type": "boltzmann",
    "ticks_per_interval": 4,
    "groups": [
        {"name": "in", "size": 2, "kind": "input"},
        {"name": "hid", "size": 8},
        {"name": "out", "size": 1, "kind": "output"},
    ],
    "projections": ["in -> hid", "hid -> out", "out -> hid"],
    "examples": EXAMPLES / "xor.ex",
    "clamp_strength": 1,
    "init_gain": 0.2,
    "train_group_crit": 0.002,
}
DELAY = {
    "type": "srbptt",
    "groups": [
        {"name": "in", "size": 4, "kind": "input"},
        {"name": "context", "size": 16, "kind": "elman", "source": "hid"},
        {"name": "hid", "size": 16},
        {"name": "out", "size": 1, "kind": "output"},
    ],
    "projections": ["in -> hid", "context -> hid", "hid -> out"],
    "examples": EXAMPLES / "delay.ex",
}
_EXPERIMENTS = {
    "lens_sequence": ("examples", FOLLOWER),
    "lens_grace": (
        "examples",
        FOLLOWER | {"grid": {"grace_time": [0.5, 2], "group_crit_required": [False, True]}},
    ),
    "lens_grain": (
        "examples",
        {name: value for name, value in RECURRENT.items() if name != "ticks_per_interval"}
        | {"grid": {"ticks_per_interval": [1, 3, 10, 20, 200]}, "replicates": 8},
    ),
    "lens_rates": (
        "examples",
        FOLLOWER
        | {"grid": {"dt": [0.1, 0.2], "group_dt_scale": [1, 2], "unit_dt_scale": [0.5, 1]}},
    ),
    "lens_history": (
        "gradient",
        RECURRENT | {"grid": {"history_length": [1, 9, 29]}, "replicates": 8},
    ),
    "lens_phases": ("examples", MACHINE | {"mode": "train", "updates": 20}),
    "lens_settling": (
        "examples",
        {name: value for name, value in MACHINE.items() if name != "ticks_per_interval"}
        | {"grid": {"ticks_per_interval": [4, 32]}, "replicates": 8, "max_time": 60, "updates": 0},
    ),
    "lens_boltzmann": (
        "examples",
        MACHINE | {"learning_rate": 0.2, "updates": 1000, "replicates": 24},
    ),
    "lens_delay": ("examples", DELAY | {"updates": 3000, "replicates": 36}),
    "lens_discrimination": ("discrimination", {"test_trials": 500, "replicates": 8}),
}


def small(name, **changes):
    protocol, settings = _EXPERIMENTS[name]
    return simulate("lens_net", protocol, **settings | changes)


def groups(**changes):
    return {"groups": [FOLLOWER["groups"][0], FOLLOWER["groups"][1] | changes]}


MISHAPS = Path(__file__).parents[2] / "ticks" / "mishaps"
IN, OUT = {"name": "in", "size": 2, "kind": "input"}, {"name": "out", "size": 1, "kind": "output"}
NET = {"groups": [IN, OUT], "projections": ["in -> out"]}

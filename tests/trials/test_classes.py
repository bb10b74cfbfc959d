"""The docs' class and step procedure, and slips in a user's class."""

import re
from pathlib import Path

import numpy as np
import pytest

import timingnets
from timingnets import InputError, ModelParameters, Real, parameter, simulate
from timingnets.core import registry
from timingnets.trials.recording import Recording

PAGE = (Path(__file__).parents[2] / "docs/plugins.md").read_text()
FILES = dict(re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", PAGE, re.M | re.S))
DRUG = {
    "trial_types": {"a": {"length": 2}},
    "phases": [
        {"name": "before", "trials": 1, "types": "a"},
        {"name": "drug", "trials": 1, "types": "a", "set": {"level": 2}},
    ],
}


@pytest.fixture(autouse=True)
def unregistered_afterwards():
    yield
    registry.remove({__name__, "saved_net"})


def test_the_docs_class_follows_its_saved_weights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "saved_net.py", "weights.txt":
        Path(name).write_text(FILES[name])
    timingnets.load_plugins("saved_net.py")
    weights, layer, course = np.loadtxt("weights.txt"), np.zeros(3), []
    for _ in range(30):
        course.append(layer := np.tanh(weights @ [*layer[:2], 1]))
    runs = simulate("saved_net", "fixed_interval", interval=30, trials=1, record_activations=True)
    np.testing.assert_allclose(runs.response[0], np.array(course)[:, 2].clip(0))
    np.testing.assert_allclose(runs.unit_activity[0].T, np.array(course)[:, :2])
    waits = {"trials": 40, "operant_level": 0, "response_limit": 50, "pause": 5}
    assert simulate("saved_net", "drl", **waits).timed_out < 5
    np.savetxt("weights.txt", 0 * weights)
    assert simulate("saved_net", "drl", **waits).timed_out == 40


class Level(ModelParameters):
    level: Real = parameter(1.0, "1", "Its output")


class Steady:
    def __init__(self, runs):
        self.levels = [run.parameters.level for run in runs]

    def advance(self, stimuli, outputs):
        outputs[:, : len(self.levels)] = self.levels


def test_a_class_changes_its_parameters_only_if_it_says_how():
    class Changing(Steady):
        def set_parameters(self, lane, p):
            self.levels[lane] = p.level

    timingnets.model("changing", Level)(Changing)
    timingnets.model("unchanging", Level)(Steady)
    assert simulate("changing", "schedule", schedule=DRUG).response.values.ravel().tolist() == [
        1,
        1,
        2,
        2,
    ]
    with pytest.raises(InputError, match=r"unchanging cannot do .* no `set_parameters`"):
        simulate("unchanging", "schedule", schedule=DRUG)


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"advance": None}, r"needs a method advance\(self, stimuli, outputs\)"),
        ({"advance": lambda self, now: 0}, "needs a method advance"),
        ({"__init__": lambda self: None}, r"needs a method __init__\(self, runs\)"),
        ({"advance": lambda self, stimuli, outputs: stimuli}, r"classes.py:\d+: .* in place"),
        ({"advance": lambda self, stimuli, outputs: self.nothing}, r"classes.py:\d+: Attribute"),
        ({"units": lambda self: np.zeros(5)}, r"must return \(unit, 1 runs\), not \(5,\)"),
        ({"state": lambda self, lane: {}}, "must return a timingnets.trials.recording.State"),
    ],
)
def test_a_slip_in_a_class_is_named(methods, cause):
    recorded = {"record_activations": True} if "units" in methods else {}
    with pytest.raises(InputError, match=cause):
        timingnets.model("slip", Level)(type("Slip", (Steady,), methods))
        simulate("slip", "fixed_interval", trials=2, **recorded)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda p, state, now, random: 0, "takes two arguments"),
        (lambda runs, sessions: None, "must return a list with a Recording"),
        (lambda runs, sessions: [Recording(np.ones(3), np.ones(3), [], [])], "must be arrays"),
    ],
)
def test_a_slip_with_whole_sessions_is_named(function, cause):
    with pytest.raises(InputError, match=cause):
        timingnets.model("slip", Level, whole_sessions=True)(function)
        simulate("slip", "fixed_interval", trials=2)

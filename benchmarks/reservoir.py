"""The reservoir beside ReservoirPy, and its memory, compile time and cost estimates."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.estimates import against_estimate
from benchmarks.harness import Row, compile_seconds, cpu_seconds, run_peer, usage_of_python
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.reservoir.network import draw_network
from timingnets.models.reservoir.parameters import DiscriminationParameters
from timingnets.procedures.discrimination.pulses import draw_trials, pulses

# 200 trials of 500 steps with an update at every step, then 400 test trials. There is no noise
# and no initial state, since the peer has neither.
WORK = {
    "task": "fixed_onset",
    "training_trials": 200,
    "test_trials": 400,
    "lead_in_ms": 0,
    "trial_ms": 500,
    "window_start_ms": 450,
    "training_span": "trial",
    "update_every": 1,
    "noise": 0,
    "initial_spread": 0,
    "analysed_trials": 0,
    "record_weights": True,
}
_RLS_TRIALS = {300: 8, 1000: 1}  # the peer's RLS is timed on these, and scaled to 200
_UNTUNED = (
    ("discrimination", {}),
    ("discrimination", {"size": 37, "test_trials": 333}),
    ("discrimination", {"size": 713, "density": 0.23, "test_trials": 90, "training_trials": 70}),
    ("discrimination", {"size": 211, "feedback": 0.1, "training_trials": 50, "step_ms": 0.5}),
    ("periodic", {"size": 555}),
)


def in_battery() -> Row:
    simulate("reservoir", "fixed_interval", trials=2)  # compiles it
    seconds, _ = cpu_seconds(lambda: simulate("reservoir", "battery", size=100), 1)
    return Row("The whole battery, with 100 neurons", "", seconds, "CPU s", at_most=30)


def run() -> Iterator[Row]:
    yield in_battery()
    for size in _RLS_TRIALS:
        yield from beside_peer(size)
    for protocol, changes in _UNTUNED:
        yield against_estimate("reservoir", protocol, changes)
    few, many = (_megabytes(size=100, training_trials=count) for count in (200, 20_000))
    work, measured = "Memory, 20,000 / 200 training trials", f"{many:.0f} / {few:.0f} MB"
    yield Row(work, measured, many / few, at_most=1.05)
    large = _megabytes(size=3000, training_trials=64, test_trials=400)
    yield Row(
        "Peak memory, N = 3000", "64 training trials, 400 analysed", large, "MB", at_most=1000
    )
    yield Row("Compile time", "once", compile_seconds(_code(size=10)), "s")


def beside_peer(size: int) -> Iterator[Row]:
    work = WORK | {"size": size}
    run = Run(DiscriminationParameters(**work), seed=1, replicate=0)
    peer = _peer(run)
    peer_accuracy = np.mean(peer["chose_long"] == draw_trials(run, "test").is_long)
    short = _simulate(**work | {"training_trials": _RLS_TRIALS[size], "test_trials": 2})
    _weight_gap(short, peer["rls_weights"])
    simulator, simulation = min(peer["simulation_seconds"].items(), key=lambda item: item[1])
    fitter, ridge = min(peer["ridge_seconds"].items(), key=lambda item: item[1])
    for solver, name, fitting, target in (
        ("block", "RLS", peer["rls_seconds"], 20),
        ("direct", f"{fitter} Ridge", ridge, 5),
    ):
        seconds, result = cpu_seconds(lambda solver=solver: _simulate(**work, solver=solver))
        accuracy, gap = result["accuracy"].item(), _weight_gap(result, peer["ridge_weights"])
        assert abs(accuracy - peer_accuracy) <= 1 / work["test_trials"], (accuracy, peer_accuracy)
        yield Row(
            f"N = {size}: `{solver}` against ReservoirPy ({simulator}, {name})",
            f"{seconds:.2f} s against {simulation + fitting:.1f} s, scaled from fewer trials; "
            f"accuracy {accuracy:.2%} and {peer_accuracy:.2%}; weights within {gap:.0e}",
            (simulation + fitting) / seconds,
            at_least=target,
        )


def _weight_gap(ours: Any, theirs: list[float]) -> float:
    gap = np.linalg.norm(ours["readout_weights"][0] - theirs) / np.linalg.norm(theirs)
    assert gap < 1e-3, f"the readout differs from ReservoirPy's by {gap}"
    return gap


def _peer(run: Run[DiscriminationParameters]) -> Any:
    p, network = run.parameters, draw_network(run)
    training, test = draw_trials(run, "training"), draw_trials(run, "test")
    intervals = np.concatenate([training.intervals_ms, test.intervals_ms])
    window = np.arange(p.steps) >= p.steps - p.window_length
    with tempfile.TemporaryDirectory() as folder:
        np.savez(
            path := Path(folder) / "work.npz",
            weights=network.matrix(),
            input_weights=network.input_weights[:, 0],
            inputs=p.pulse_amplitude * pulses(p, intervals, p.step_ms, p.steps).T,
            targets=np.outer(np.where(training.is_long, 1.0, -1.0), window),
            window=window,
            share=p.step_ms / p.time_constant_ms,
            alpha=p.regularisation,
            trained=p.training_trials,
            rls_trials=_RLS_TRIALS[p.size],
        )
        return run_peer("reservoirpy", path)


def _simulate(**parameters: Any) -> Any:
    return simulate("reservoir", "discrimination", **parameters)


def _code(**parameters: Any) -> str:
    return f"import timingnets; timingnets.simulate('reservoir', 'discrimination', **{parameters})"


def _megabytes(**parameters: Any) -> float:
    return usage_of_python(_code(**parameters)).peak_megabytes

"""The spiking net beside Brian2 on the same input spikes, and both nets through `simulate`."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, compile_seconds, cpu_seconds, run_peer, usage_of_python
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.consolidation.inputs import InputSpikes
from timingnets.models.consolidation.parameters import SpikingParameters
from timingnets.models.consolidation.spiking import SpikingNet, SpikingTrial

TRIAL_MS = 1200
# Summed weights (nS) within and between two populations. Activity lasts the whole trial, and every
# neuron is stepped, so neither of our short cuts for silence counts here.
WITHIN, BETWEEN = 20.0, 0.5
PEERS = {
    "events": ("the same event-driven algebra", 7, 4),
    "as_written": ("the equations as written", 1, 200),
}


def run() -> Iterator[Row]:
    for size in 200, 1000:
        yield from beside_brian2(size)
    for model in "rate_net", "spiking_net":
        yield from whole_runs(model)


def one_trial(size: int) -> tuple[SpikingNet, np.ndarray, np.ndarray]:
    """The net, and the step and neuron of each input spike."""
    # A share that is not 0 joins the populations, and these inputs replace the net's own.
    p = SpikingParameters(population_size=size // 2, uncued_share=0.05)
    net, random = SpikingNet(Run(p, 0, 0)), np.random.default_rng(size)
    sums = np.kron([[WITHIN, BETWEEN], [BETWEEN, WITHIN]], np.ones((size // 2, size // 2)))
    weights = sums / (size // 2 - 1) * random.uniform(0.9, 1.1, sums.shape) * (1 - np.eye(size))
    net.neurons[0].weights[:, :size] = weights
    # Brian2 takes at most one input spike for a neuron in a step.
    reached = random.random((p.steps(p.cue_ms), size // 2)) < p.cue_hz * p.dt_ms / 1000
    steps, neurons = np.nonzero(reached)
    return net, steps, np.ascontiguousarray(neurons)


def ours(net: SpikingNet, steps: np.ndarray, neurons: np.ndarray) -> tuple[np.ndarray, ...]:
    """Unlike the peer's time, this includes the start and the weight change's last step."""
    firsts = steps.searchsorted([np.arange(steps[-1] + 2)])
    trial = SpikingTrial(net, 0, "test", InputSpikes(firsts, neurons, np.array([net.p.release])))
    _, change = trial.plasticity(TRIAL_MS)
    return *trial.neurons.spikes(net.p.steps(TRIAL_MS)), change


def beside_brian2(size: int) -> Iterator[Row]:
    net, input_steps, input_neurons = trial = one_trial(size)
    p = net.p
    for form, (words, repeats, target) in PEERS.items():
        with tempfile.TemporaryDirectory() as folder:
            np.savez(
                path := Path(folder, "trial.npz"),
                parameters=p.model_dump_json(),
                weights=net.weights,
                steps=p.steps(TRIAL_MS),
                input_steps=input_steps,
                input_neurons=input_neurons,
            )
            peer_seconds = run_peer("brian2", path, form, repeats)
            peer = dict(np.load(path.with_name("result.npz")))
        seconds, (steps, neurons, change) = cpu_seconds(partial(ours, *trial), 7)
        assert steps[-1] * p.dt_ms > TRIAL_MS - 5
        np.testing.assert_array_equal(np.bincount(neurons, minlength=size), peer["counts"])
        np.testing.assert_allclose(change, peer["change"], rtol=1e-9, atol=1e-9)
        yield Row(
            f"Spiking net, {size} neurons, a {TRIAL_MS} ms trial, against Brian2 with {words}",
            f"{seconds * 1e3:.2f} ms against {peer_seconds * 1e3:,.1f} ms; "
            f"the same {len(steps):,} spikes by neuron, and weight change to 1e-9",
            peer_seconds / seconds,
            at_least=target,
        )


def whole_runs(model: str) -> Iterator[Row]:
    def code(trials: int) -> str:
        return (
            f"import timingnets; timingnets.simulate('{model}', 'reward_timing', trials={trials})"
        )

    seconds, _ = cpu_seconds(lambda: simulate(model, "reward_timing"))
    yield Row(f"`{model}`, a default run through `simulate`", "training and tests", seconds, "s")
    yield Row(f"`{model}`, compiling", "once for each edit", compile_seconds(code(1)), "s")
    few, many = (usage_of_python(code(trials)).peak_megabytes for trials in (250, 5000))
    yield Row(
        f"`{model}`, peak memory with 20 times the trials",
        f"{many:.0f} MB against {few:.0f} MB",
        many / few,
        at_most=1.05,
    )

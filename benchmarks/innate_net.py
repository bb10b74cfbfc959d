"""Innate training beside a plain NumPy transcription, and its memory and cost estimates."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.estimates import against_estimate
from benchmarks.harness import Row, compile_seconds, cpu_seconds, usage_of_python
from tests.models.innate_net import transcription
from timingnets.core.runs import Run
from timingnets.models.innate_net.parameters import TimingParameters
from timingnets.models.innate_net.plasticity import PlasticNetwork
from timingnets.models.innate_net.session import draw_network, pulse

_UNTUNED = (
    ("timing", {}),
    ("timing", {"size": 333, "density": 0.17, "interval_ms": 777, "lyapunov": True}),
    ("motor", {"size": 555, "recurrent_trials": 7}),
)


def run() -> Iterator[Row]:
    yield _beside_transcription()
    for protocol, changes in _UNTUNED:
        yield against_estimate("innate_net", protocol, changes)
    longest = usage_of_python(_code(interval_ms=8000, recurrent_trials=1)).peak_megabytes
    yield Row("Peak memory", "800 units, an interval of 8 s", longest, "MB", at_most=400)
    yield Row("Compile time", "once", compile_seconds(_code(size=10)), "s")


def _beside_transcription() -> Row:
    p, random = TimingParameters(), np.random.default_rng(1)
    network, window = draw_network(Run(p, 1, 0)), p.update_steps(p.window_ms)
    inputs, (first, start) = pulse(p, p.steps), random.uniform(-1, 1, (2, p.size))
    fast, plain = PlasticNetwork(network, p.plastic, 1), transcription.Net(network, p.plastic)
    lesson = fast.record(first, inputs, window)
    innate = plain.trial(first, inputs, np.zeros(p.steps))
    currents = p.noise * random.standard_normal((p.steps, p.size))
    ours, _ = cpu_seconds(lambda: fast.train(start, lesson, p.noise * network.share, random), 10)
    theirs, _ = cpu_seconds(lambda: plain.trial(start, inputs, currents, innate, window), 2)
    work = f"One training trial ({p.steps:,} steps, {len(window):,} updates) against NumPy"
    return Row(work, f"{ours:.3f} s against {theirs:.1f} s", theirs / ours, at_least=40)


def _code(**parameters: Any) -> str:
    return f"import timingnets; timingnets.simulate('innate_net', 'timing', **{parameters})"

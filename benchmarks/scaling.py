"""The remedies' kernels against NumPy loops, and the longest runs against short ones."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.harness import Row, compile_seconds, cpu_seconds, usage_of_python
from tests.models.timing_net import remedy_transcriptions, transcription
from tests.typed import InPeak
from timingnets import simulate
from timingnets.core.runs import Run
from timingnets.models.timing_net.weights import initial_weights
from timingnets.procedures.peak import session_of

_CODE = "import timingnets; timingnets.simulate('timing_net', 'relative_peak', {})"


def run() -> Iterator[Row]:
    for scaling in ("learned_rates", "multi_rate", "proportional_learning"):
        loop, kernel = _loop_ns(scaling), _kernel_ns(scaling, 173, 64)
        measured = f"{loop:,.0f} ns a step, from 4 trials, against {kernel:.1f} ns"
        yield Row(f"`{scaling}` against a NumPy loop", measured, loop / kernel, at_least=1000)
    short, long = _kernel_ns("learned_rates", 173, 64), _kernel_ns("learned_rates", 60_000, 16)
    measured = f"{long:.1f} ns at 60,000 steps, {short:.1f} ns at 173"
    yield Row(
        "`learned_rates`, a step at the longest interval", measured, long / short, at_most=1.2
    )
    given = "scaling='learned_rates', interval=6000, replicates=16, trials="
    few, many = (usage_of_python(_CODE.format(f"{given}{n}")).peak_megabytes for n in (200, 4000))
    measured = f"{many:.0f} MB for 4000 trials, {few:.0f} MB for 200"
    yield Row("`learned_rates`, peak memory at 6000 steps", measured, many / few, at_most=1.05)
    every = "trials=2, grid={'scaling': ['learned_rates', 'multi_rate', 'proportional_learning']}"
    seconds = compile_seconds(_CODE.format(every))
    yield Row("Compiling the engine and the remedies", "once, then cached", seconds, "s")


def _kernel_ns(scaling: str, interval: int, replicates: int) -> float:
    """Through `simulate`, for one step of one net."""
    p = InPeak(scaling=scaling, interval=interval)
    steps = sum(session_of(Run(p.task, 1, replicate)).steps for replicate in range(replicates))
    given = {"scaling": scaling, "interval": interval, "replicates": replicates}
    seconds, _ = cpu_seconds(partial(simulate, "timing_net", "relative_peak", **given), 2)
    return 1e9 * seconds / steps


def _loop_ns(scaling: str) -> float:
    given = {"scaling": scaling, "trials": 4}
    ours = simulate("timing_net", "peak", record_trials=True, **given).isel(replicate=0)
    p = InPeak(**given)
    if scaling == "proportional_learning":
        stimuli = transcription.peak_steps(p, ours.trial_is_probe.values)
        equations, tolerance = transcription.integrating_net, 1e-4  # its kernel has float32
    else:
        stimuli, _ = remedy_transcriptions.peak_steps(p, ours.trial_is_probe.values)
        equations, tolerance = getattr(remedy_transcriptions, scaling), 1e-8
    weights = initial_weights(Run(InPeak(hidden_size=p.hidden_size), 1, 0))
    seconds, (*_, v) = cpu_seconds(partial(equations, p, *weights, stimuli))
    np.testing.assert_allclose(ours.output_weights, v, atol=tolerance)
    return 1e9 * seconds / len(stimuli)

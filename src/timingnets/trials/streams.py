"""Random numbers inside kernels: a NumPy generator for each lane."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numba.core import cgutils
from numba.typed import List

from timingnets.core.runs import Run
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import instruction, kernel
from timingnets.trials.tape import Stimuli

Streams: TypeAlias = Any  # numba's list, which a kernel takes far more quickly than generators


def streams_of(runs: Sequence[Run[Any]], purpose: str) -> Streams:
    """In a kernel, `streams[lane]` is `runs[lane].random(purpose)`."""
    streams = _list_of(runs[0].random(purpose))
    for run in runs[1:]:
        _append(streams, run.random(purpose))
    return streams


@instruction
def borrowed(_: Any, stream: Any) -> Any:
    """The generator, with no count of references to it: counting costs more than a cheap step.

    Its list must outlive it.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        generator = cgutils.create_struct_proxy(stream)(context, builder, value=arguments[0])
        generator.meminfo = generator.meminfo.type(None)
        return generator._getvalue()

    return stream(stream), emit


@kernel
def draw_normals(streams: Streams, stimuli: Stimuli, flag: int, draws: Floats) -> None:
    """Write a standard normal draw at each (step, lane) whose stimulus has `flag`."""
    for lane in range(len(streams)):
        stream = streams[lane]
        for t in range(len(stimuli)):
            if stimuli[t, lane] & flag:
                draws[t, lane] = stream.standard_normal()


# The list's own methods would be compiled afresh in every process.
@kernel
def _list_of(stream: np.random.Generator) -> Streams:
    streams = List()
    streams.append(stream)
    return streams


@kernel
def _append(streams: Streams, stream: np.random.Generator) -> None:
    streams.append(stream)

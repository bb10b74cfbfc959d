"""One step of the chapter's nodes in either reading, for the remedies that build on both."""

from collections.abc import Sequence

from timingnets.core.runs import Run
from timingnets.models.timing_net.critical import CREDIT_TERMS, CriticalNets, credit_of
from timingnets.models.timing_net.leaky import (
    DECAY,
    EXTINCTION_RATE,
    FOOD_RATE,
    HIDDEN_GAIN,
    OUTPUT_GAIN,
    W_BACKGROUND,
    W_MARKER,
    LeakyNets,
)
from timingnets.models.timing_net.parameters import RemedyParameters
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import inlined
from timingnets.numerics.functions import clip, flushed, tanh
from timingnets.numerics.lanes import LANES, Lanes, aligned_zeros, has_flag, load, store, where
from timingnets.trials.kernels import Compiled
from timingnets.trials.session import FOOD, LEARNING, MARKER, START

# The rows of a net's settings, after those of `leaky`.
_GAIN_ON, _GAIN_OFF, _OUTPUT_DECAY, _CARRIES, _TRACE_DECAY, _CREDIT = range(8, 14)


def chapters_nets(
    runs: Sequence[Run[RemedyParameters]], weights: Sequence[tuple[Floats, Floats]] | None = None
) -> Compiled:
    """The chapter's nets as they are, with the runs' nodes."""
    return (CriticalNets if runs[0].parameters.critical else LeakyNets)(runs, weights)


class EitherNets(LeakyNets):
    """Nets whose nodes are all leaky, or all critical. A critical node's `A` is its h."""

    def __init__(self, runs: Sequence[Run[RemedyParameters]]) -> None:
        super().__init__(runs)
        self.critical = runs[0].parameters.critical
        shared, self.settings = self.settings, aligned_zeros((_CREDIT + 3, LANES))
        self.settings[:_GAIN_ON] = shared
        for lane, run in enumerate(runs):
            p = run.parameters
            self.settings[_GAIN_ON:, lane] = (
                p.loop_gain,
                p.loop_gain if p.reset else 1,
                p.decay * (p.output_memory if p.critical else 1),
                not p.rests_in_pauses,
                0 if p.critical else p.decay,
                *CREDIT_TERMS[p.credit],
            )


@inlined
def carried_over(settings: Floats, stimulus: Lanes) -> Lanes:
    """0 on a step that starts from rest, and 1 on any other."""
    return where(has_flag(stimulus, START), load(settings, _CARRIES), 1.0)


@inlined
def activated(
    critical: bool, settings: Floats, stimulus: Lanes, nodes: Floats, j: int, a: Lanes, x: Lanes
) -> tuple[Lanes, Lanes]:
    """Node j's next activation and output, from its activation and the pair of inputs `x`."""
    inputs = x[0] * load(nodes, (j, W_MARKER)), x[1] * load(nodes, (j, W_BACKGROUND))
    decay, gain = load(settings, DECAY), load(settings, HIDDEN_GAIN)
    if critical:
        on, off = load(settings, _GAIN_ON), load(settings, _GAIN_OFF)
        received = inputs[0] + inputs[1]
        h = tanh(where(has_flag(stimulus, MARKER), on, off) * (decay * a + gain * received))
        return h, h
    a = decay * a + inputs[0] + inputs[1]
    return a, clip(gain * a, 0.0, 1.0)


@inlined
def output_of(critical: bool, settings: Floats, y: Lanes, drive: Lanes) -> Lanes:
    y = tanh(flushed(load(settings, _OUTPUT_DECAY) * y) + load(settings, OUTPUT_GAIN) * drive)
    return where(y < 0.0, 0.0, y) if critical else y


@inlined
def error_of(settings: Floats, stimulus: Lanes, y: Lanes) -> Lanes:
    fed, unfed = load(settings, FOOD_RATE) * (1.0 - y), -load(settings, EXTINCTION_RATE) * y
    return where(has_flag(stimulus, LEARNING), where(has_flag(stimulus, FOOD), fed, unfed), 0.0)


@inlined
def traced(settings: Floats, m: Lanes, x: Lanes) -> Lanes:
    """What the input weights learn from: a leaky node's trace of x, or x itself."""
    decay = load(settings, _TRACE_DECAY)
    return flushed(decay * m + (1.0 - decay) * x)


@inlined
def learn_input_weights(nodes: Floats, j: int, change: Lanes, traces: tuple[Lanes, Lanes]) -> None:
    """Move node j's two input weights by `change` times its own traces of those inputs."""
    store(nodes, (j, W_MARKER), load(nodes, (j, W_MARKER)) + change * traces[0])
    store(nodes, (j, W_BACKGROUND), load(nodes, (j, W_BACKGROUND)) + change * traces[1])


@inlined
def node_credit(critical: bool, settings: Floats, h: Lanes) -> Lanes:
    """A hidden node's own factor in the rule for its input weights."""
    terms = load(settings, _CREDIT), load(settings, _CREDIT + 1), load(settings, _CREDIT + 2)
    return credit_of(h, terms) if critical else h

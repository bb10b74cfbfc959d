"""Weight changes in proportion to the weights (Hopson 2003, section 2.4.3.4).

The activations a, h and y and the input traces m are the chapter's net's. Each weight is an
excitatory part less an inhibitory one, w = P - N, and each part changes in proportion to itself:

    P += P g        N -= N g        with g clipped to +/-1/2
    g = e h_j for V_j
    g = input_learning e V_j m_i for W_ij, times background_learning for the background's
    e = food_rate (1 - y) with food, else -extinction_rate y, times negative_extinction if y < 0
    e /= 1 + step_normalisation sum_j |V_j h_j|

With critical nodes m is the input itself, and W's g has their factor f(h_j) too.
At the start both parts hold a reserve, beyond the usual initial weight. With no reserve,
a weight keeps its sign and learns in its logarithm.

>>> import timingnets
>>> runs = timingnets.simulate(
...     "timing_net", "peak", scaling="proportional_learning", interval=4, replicates=16
... )
>>> int(runs.response.mean("replicate").idxmax("step"))
4
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from timingnets.core.declarations import Model
from timingnets.core.runs import Run
from timingnets.models.timing_net import readings
from timingnets.models.timing_net.leaky import (
    BACKGROUND,
    EXTINCTION_RATE,
    FOOD_RATE,
    M_BACKGROUND,
    M_MARKER,
    V_LEARNS,
    W_BACKGROUND,
    W_LEARNS,
    W_MARKER,
    A,
    H,
    V,
    Y,
)
from timingnets.models.timing_net.parameters import (
    CRITICAL_DEFAULTS,
    REPORTS,
    LayeredParameters,
    NetParameters,
    Nodes,
    RemedyParameters,
)
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import inlined
from timingnets.numerics.functions import clip
from timingnets.numerics.lanes import (
    LANES,
    Lanes,
    aligned_zeros,
    filled,
    has_flag,
    load,
    store,
    where,
)
from timingnets.parameters import Real, parameter, redeclared
from timingnets.trials.kernels import Stimuli, lane_kernel
from timingnets.trials.session import FOOD, LEARNING, MARKER
from timingnets.trials.trial_models import model

_NORMALISATION, _BACKGROUND_LEARNS, _NEGATIVE = range(3)


class ProportionalLearningParameters(RemedyParameters):
    by_nodes: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "critical": CRITICAL_DEFAULTS
        | {
            "trials": 1500,
            "food_rate": 0.1,
            "extinction_rate": 0.01,
            "input_learning": 1.0,
            "input_reserve": 0.01,
            "output_reserve": 0.3,
            "step_normalisation": 0.0,
            "background_learning": 1.0,
        }
    }
    procedure_defaults: ClassVar[Mapping[str, Any]] = {"trials": 800, "food_duration": 1}

    nodes: Nodes = redeclared(RemedyParameters, "nodes", "leaky")
    hidden_gain: Real = redeclared(NetParameters, "hidden_gain", 6e4)
    output_gain: Real = redeclared(NetParameters, "output_gain", 2e5)
    food_rate: Real = redeclared(NetParameters, "food_rate", 0.31)
    extinction_rate: Real = redeclared(NetParameters, "extinction_rate", 0.0045)
    input_learning: Real = redeclared(LayeredParameters, "input_learning", 1.3)
    input_reserve: Real = parameter(
        0.35, "1", "For proportional_learning: what an input weight's two parts share", "ours", ge=0
    )
    output_reserve: Real = parameter(
        4e-7, "1", "For proportional_learning: the same for an output weight", "ours", ge=0
    )
    step_normalisation: Real = parameter(
        0.36, "1", "For proportional_learning: how much activity shrinks a step", "ours", ge=0
    )
    background_learning: Real = parameter(
        12.0,
        "1",
        "For proportional_learning: a further factor for background weights",
        "ours",
        ge=0,
    )
    negative_extinction: Real = parameter(
        0.07, "1", "For proportional_learning: factor on extinction of a negative y", "ours", ge=0
    )

    def unused(self) -> dict[str, str]:
        unused = super().unused()
        if not self.background:
            unused["background_learning"] = "the background is off"
        if not self.input_plasticity:
            names = ("input_reserve", "background_learning")
            unused |= dict.fromkeys(names, "the input weights do not learn")
        if not self.output_plasticity:
            unused["output_reserve"] = "the output weights do not learn"
        if not self.extinction_rate:
            unused["negative_extinction"] = "extinction_rate is 0"
        if self.critical:
            unused["negative_extinction"] = "a critical output is never negative"
        if not self.weights_learn:
            unused |= dict.fromkeys(
                ("step_normalisation", "negative_extinction"), "no weight learns"
            )
        return unused


_ABOUT = Model(
    "timing_net_proportional_learning",
    "Hopson's net, with changes in proportion to the weights",
    label="Proportional learning",
)


@model(_ABOUT.name, ProportionalLearningParameters, about=_ABOUT, reports=REPORTS)
class ProportionalNets(readings.EitherNets):
    """Beside each of the plain net's weights, P - N, is kept the total P + N."""

    def __init__(self, runs: Sequence[Run[ProportionalLearningParameters]]) -> None:
        super().__init__(runs)
        self.totals, self.rule = aligned_zeros(self.nodes.shape), aligned_zeros((3, LANES))
        for lane, run in enumerate(runs):
            p = run.parameters
            weights = np.s_[: p.hidden_size, W_MARKER:, lane]
            reserves = np.array([p.input_reserve, p.input_reserve, p.output_reserve])
            self.totals[weights] = abs(self.nodes[weights]) + 2 * reserves
            self.rule[:, lane] = p.step_normalisation, p.background_learning, p.negative_extinction
        arrays = self.nodes, self.totals, self.traces, self.settings, self.rule
        self.step, self.arrays = _advance, (self.critical, *arrays)


@lane_kernel
def _advance(
    critical: bool,
    nodes: Floats,
    totals: Floats,
    traces: Floats,
    settings: Floats,
    rule: Floats,
    stimuli: Stimuli,
    outputs: Floats,
) -> None:
    background = load(settings, BACKGROUND)
    y, m_marker = load(traces, Y), load(traces, M_MARKER)
    m_background = load(traces, M_BACKGROUND)
    for t in range(len(stimuli)):
        stimulus = load(stimuli, t)
        marker = where(has_flag(stimulus, MARKER), filled(y, 1.0), 0.0)
        drive, activity = filled(y, 0.0), filled(y, 0.0)
        carried = readings.carried_over(settings, stimulus)
        for j in range(len(nodes)):
            a = carried * load(nodes, (j, A))
            a, h = readings.activated(
                critical, settings, stimulus, nodes, j, a, (marker, background)
            )
            sent = load(nodes, (j, V)) * h
            drive, activity = drive + sent, activity + abs(sent)
            store(nodes, (j, A), a)
            store(nodes, (j, H), h)
        y = readings.output_of(critical, settings, carried * y, drive)
        store(outputs, t, where(y < 0.0, 0.0, y))
        m_marker = readings.traced(settings, m_marker, marker)
        m_background = readings.traced(settings, m_background, background)
        rewarded = load(settings, FOOD_RATE) * (1.0 - y)
        unrewarded = -load(settings, EXTINCTION_RATE) * where(y < 0.0, load(rule, _NEGATIVE) * y, y)
        error = where(has_flag(stimulus, FOOD), rewarded, unrewarded)
        error /= 1.0 + load(rule, _NORMALISATION) * activity
        error = where(has_flag(stimulus, LEARNING), error, 0.0)
        w_error, v_error = error * load(settings, W_LEARNS), error * load(settings, V_LEARNS)
        marker_error = w_error * m_marker
        background_error = w_error * m_background * load(rule, _BACKGROUND_LEARNS)
        for j in range(len(nodes)):
            v, h = load(nodes, (j, V)), load(nodes, (j, H))
            if critical:
                v *= readings.node_credit(critical, settings, h)
            _grow(nodes, totals, j, W_MARKER, v * marker_error)
            _grow(nodes, totals, j, W_BACKGROUND, v * background_error)
            _grow(nodes, totals, j, V, v_error * h)
    store(traces, Y, y)
    store(traces, M_MARKER, m_marker)
    store(traces, M_BACKGROUND, m_background)


@inlined
def _grow(nodes: Floats, totals: Floats, j: int, weight: int, growth: Lanes) -> None:
    growth = clip(growth, -0.5, 0.5)
    difference, total = load(nodes, (j, weight)), load(totals, (j, weight))
    store(nodes, (j, weight), difference + total * growth)
    store(totals, (j, weight), total + difference * growth)

"""The extended net: banks of learned rates, with noise, and an expectation of the trial's end.

Each bank is a net of learned_rates.py without input weights: traces u_j with rates r_j, hidden
nodes h_j, weights V_j, and an output y of its own (j = 0). With decay d, and the rate in force
p = r_0 with the marker on, else -ln d:

    u_j += (1 - exp(-f r_j)) (1 - u_j) with the marker on, else u_j *= d
    h_j = clip(1/2 + hidden_gain (u_j - 1/2), 0, 1)
    g_j += (1 - exp(-r_0 / eligibility)) (h_j - g_j)
    z   = k z + (1 - k) output_gain sum_j V_j h_j        k = exp(-output_speed p)
    y   = clip(z, 0, 1)
    response = c clip(response_gain (sum of the banks' y - threshold), 0, 1)

c, the chance of food, is a running mean of whether trials were fed. Each trial draws one
f = exp(rate_noise N(0, 1)) and one threshold, from N(response_threshold, threshold_noise), and its
end clears every u, g and z. A bank is overdue once u_0 is past its level q_0, and its lateness is
then l = (u_0 - q_0) / (1 - q_0).

    with a reward R:  V_j += R max(0, 1 - late_discount l) food_rate (1 - y) g_j
    without:          V_j -= extinction_rate c p y h_j, and c times that once overdue

Food is a reward of 1 for one bank. A bank expects it if -ln(1 - u_0) is within a factor of
`bank_reach` of 1. The most used bank that expects it takes it, or else the least used. An end with
food overdue is a reward of end_reward c^2 for the end's bank. As a reward begins, its bank learns

    ln r_j += rate_learning (q_j - u_j) / sqrt(q_j (1 - q_j))

If it did not expect the reward, all its rates instead take five times the step of r_0.

Without `end_bank`, the end rewards the bank that was last fed, and no rate learns from it. In a
session with choices, each response has a net of its own, and their summed y are compared. The end
is then worth nothing, since it comes whichever is chosen, and c stays at 1.

>>> import timingnets
>>> runs = timingnets.simulate("timing_net", "peak", variant="extended", interval=2000,
...                            replicates=8)
>>> 1800 <= int(runs.response.mean("replicate").idxmax("step")) <= 2400
True
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from timingnets.core.declarations import Model
from timingnets.core.runs import Run
from timingnets.models.timing_net.learned_rates import LearnedRateParameters, levels_of, moved_rate
from timingnets.models.timing_net.parameters import (
    FADING_IN_GAPS,
    FAST_LEARNER,
    REPORTS,
    NetParameters,
    Ranges,
)
from timingnets.models.timing_net.weights import weight_draws, within
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import inlined
from timingnets.numerics.functions import TRACE_FLOOR, clip, exp, expm1, flushed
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
from timingnets.numerics.masks import lane_bits
from timingnets.parameters import Count, Real, parameter, redeclared
from timingnets.trials.engine import run_sessions
from timingnets.trials.kernels import BLOCK_STEPS, Compiled, Stimuli, lane_kernel
from timingnets.trials.recording import Recording, State
from timingnets.trials.session import END, FOOD, LEARNING, MARKER, START, Session
from timingnets.trials.streams import Streams, draw_normals, streams_of
from timingnets.trials.trial_models import model

# What each node, each bank and each net holds. Node 0 is the output, and bank 0 is the end's.
_U, _H, _G, _V, _SHARE, _RATE, _LEVEL, _RATE_STEP = range(8)
_Z, _KEPT, _FOLLOWED, _USE, _EXISTS = range(5)
_FED, _TRIAL_FED, _CHANCE, _CHOSEN, _KEPT_OFF = range(5)
_DECAY, _RESTING_RATE, _HIDDEN_GAIN, _OUTPUT_GAIN, _OUTPUT_SPEED = range(5, 10)
_FOOD_RATE, _EXTINCTION_RATE, _NOISE, _CLEARS, _END_REWARD = range(10, 15)
_CHANCE_LEARNING, _EARLIEST, _LATEST, _ELIGIBILITY, _RESPONSE_GAIN = range(15, 20)
_USUAL_THRESHOLD, _THRESHOLD_NOISE, _DISCOUNT, _THRESHOLD = range(20, 24)
_IN_CHOICES = {
    "end_reward": 0.0,
    "end_bank": False,
    "chance_learning": 0.0,
    "response_gain": 1.0,
    "response_threshold": 0.0,
    "threshold_noise": 0.0,
}
_SURPRISE = 5.0
_USE_RATE = 0.05  # of the running share of foods that a bank has taken


class ExtendedParameters(NetParameters):
    usual_response_scale: ClassVar[float] = 2.2
    procedure_defaults: ClassVar[Mapping[str, Any]] = FAST_LEARNER
    default_search: ClassVar[Ranges] = {
        "end_reward": (0.2, 0.9),
        "eligibility": (0.0, 0.35),
        "response_threshold": (0.05, 0.3),
    }

    hidden_gain: Real = redeclared(NetParameters, "hidden_gain", 5.0)
    output_gain: Real = redeclared(NetParameters, "output_gain", 0.2)
    extinction_rate: Real = redeclared(NetParameters, "extinction_rate", 1.0)
    food_rate: Real = redeclared(NetParameters, "food_rate", 0.19)
    rate_learning: Real = redeclared(LearnedRateParameters, "rate_learning", 0.2)
    output_speed: Real = redeclared(LearnedRateParameters, "output_speed", 3.6)
    rate_noise: Real = parameter(
        0.265, "1", "For extended: the s.d. of a trial's log factor on all rates", ge=0, le=2
    )
    eligibility: Real = parameter(
        0.15, "intervals", "For extended: how far back a reward credits the nodes", ge=0, le=100
    )
    response_gain: Real = parameter(
        5.6, "1", "For extended: the gain on the banks' summed output", gt=0, le=1000
    )
    response_threshold: Real = parameter(
        0.16, "1", "For extended: the summed output below which it does not respond", ge=0, le=1
    )
    threshold_noise: Real = parameter(
        0.1, "1", "For extended: the s.d. of that threshold over trials", ge=0, le=5
    )
    late_discount: Real = parameter(
        1.0, "1", "For extended: how fast a reward loses worth once it is overdue", ge=0, le=100
    )
    clears: bool = parameter(True, "1", "For extended: whether a trial's end clears the traces")
    end_reward: Real = parameter(
        0.5, "1", "For extended: the worth of an end without food, as a share of food's", ge=0
    )
    end_bank: bool = parameter(
        True, "1", "For extended: whether a bank of its own learns when trials end without food"
    )
    chance_learning: Real = parameter(
        0.05, "1", "For extended: the learning constant of the chance of food", ge=0, le=1
    )
    food_banks: Count = parameter(
        2, "1", "For extended: how many times of food it can learn", ge=1, le=8
    )
    bank_reach: Real = parameter(
        2.5, "1", "For extended: the greatest ratio of times that one bank takes as its own", gt=1
    )

    @model_validator(mode="after")
    def _has_rates(self) -> Self:
        self._check_logarithm_of_decay()
        return self

    @property
    def step_seconds(self) -> float:
        return super().step_seconds * (self.food_banks + self.end_bank)

    def unused(self) -> dict[str, str]:
        unused = super().unused()
        if self.food_banks == 1:
            unused["bank_reach"] = "there is one bank for food"
        return unused

    def built_in(self) -> dict[str, str]:
        scaled = ("superposition", "scalar_spread", "weber_law")
        return dict.fromkeys(scaled, "its rates and their noise scale with time") | FADING_IN_GAPS


_ABOUT = Model(
    "timing_net_extended",
    "Banks of learned rates, with noise and an expectation of the trial's end",
    label="Extended net",
)


@model(_ABOUT.name, ExtendedParameters, about=_ABOUT, reports=REPORTS, whole_sessions=True)
def extended(runs: Sequence[Run[Any]], sessions: Sequence[Session]) -> list[Recording]:
    """A net is told only whether its session has choices."""
    return run_sessions(runs, sessions, ExtendedNets)


class ExtendedNets(Compiled):
    """Smaller nets are padded with nodes and banks that stay silent."""

    def __init__(
        self, runs: Sequence[Run[ExtendedParameters]], sessions: Sequence[Session]
    ) -> None:
        self.sizes = [run.parameters.hidden_size for run in runs]
        banks = 1 + max(run.parameters.food_banks for run in runs)
        self.nodes = aligned_zeros((banks, max(self.sizes) + 1, 8, LANES))
        self.banks, self.nets = aligned_zeros((banks, 5, LANES)), aligned_zeros((24, LANES))
        self.present = aligned_zeros((max(self.sizes) + 1, LANES))
        for lane, run in enumerate(runs):
            p = run.parameters
            if sessions[lane].responses:
                p = p.model_copy(update=_IN_CHOICES)
            resting, own = -np.log(p.decay), slice(not p.end_bank, 1 + p.food_banks)
            nodes = self.nodes[own, : p.hidden_size + 1, :, lane]
            speed, nodes[..., _LEVEL], spread = levels_of(p.hidden_size)
            nodes[..., _RATE], nodes[..., _RATE_STEP] = resting * speed, p.rate_learning / spread
            nodes[:, 1:, _V] = within(p.output_weight_range, weight_draws(run)[2])
            self.banks[own, _EXISTS, lane] = self.present[: p.hidden_size + 1, lane] = 1
            self.nets[_CHANCE:, lane] = (
                1,
                1,
                np.exp(-p.output_speed * resting),
                p.decay,
                resting,
                p.hidden_gain,
                p.output_gain,
                p.output_speed,
                p.food_rate * p.output_plasticity,
                p.extinction_rate * p.output_plasticity,
                p.rate_noise,
                p.clears,
                p.end_reward,
                p.chance_learning,
                -np.expm1(-1 / p.bank_reach),
                -np.expm1(-p.bank_reach),
                p.eligibility,
                p.response_gain,
                p.response_threshold,
                p.threshold_noise,
                p.late_discount,
                0,
            )
        arrays = (
            self.nodes,
            self.banks,
            self.nets,
            self.present,
            aligned_zeros((BLOCK_STEPS, LANES)),
        )
        super().__init__(
            _advance, streams_of(runs, "rate noise"), streams_of(runs, "thresholds"), *arrays
        )

    def units(self) -> Floats:
        return self.nodes[1, 1:, _H]

    def state(self, lane: int) -> State:
        """Of the food's bank that is used most."""
        bank = 1 + self.banks[1:, _USE, lane].argmax()
        nodes = self.nodes[bank, 1 : self.sizes[lane] + 1, :, lane].T.copy()
        activity = {"hidden_activation": nodes[_H], "output_activation": self.banks[bank, _Z, lane]}
        return State({"output_weights": nodes[_V]}, activity)


@lane_kernel
def _advance(
    noise: Streams,
    thresholds: Streams,
    nodes: Floats,
    banks: Floats,
    nets: Floats,
    present: Floats,
    draws: Floats,
    stimuli: Stimuli,
    outputs: Floats,
) -> None:
    draw_normals(noise, stimuli, START, draws)
    # A trial's draw waits in `outputs`, until its first response replaces it.
    draw_normals(thresholds, stimuli, START, outputs)
    gain, fed = load(nets, _HIDDEN_GAIN), load(nets, _FED)
    one, lost = filled(gain, 1.0), 1.0 - load(nets, _DECAY)
    for t in range(len(stimuli)):
        stimulus = load(stimuli, t)
        starts, marker = has_flag(stimulus, START), has_flag(stimulus, MARKER)
        if lane_bits(starts):
            _start_trial(nodes, banks, nets, starts, load(draws, t))
            drawn = load(nets, _USUAL_THRESHOLD) + load(nets, _THRESHOLD_NOISE) * load(outputs, t)
            store(nets, _THRESHOLD, where(starts, drawn, load(nets, _THRESHOLD)))
            fed = where(starts, 0.0, fed)
        goal, response = where(marker, one, TRACE_FLOOR), filled(one, 0.0)
        for b in range(len(banks)):
            drive = filled(one, 0.0)
            for j in range(len(present)):
                u = load(nodes, (b, j, _U))
                u += where(marker, load(nodes, (b, j, _SHARE)), lost) * (goal - u)
                h = clip(0.5 + gain * (u - 0.5), 0.0, load(present, j))
                drive += load(nodes, (b, j, _V)) * h
                store(nodes, (b, j, _U), u)
                store(nodes, (b, j, _H), h)
            kept = where(marker, load(banks, (b, _KEPT)), load(nets, _KEPT_OFF))
            z = flushed(kept * load(banks, (b, _Z)))
            z += (1.0 - kept) * load(nets, _OUTPUT_GAIN) * drive
            store(banks, (b, _Z), z)
            response += clip(z, 0.0, 1.0)
        response = load(nets, _RESPONSE_GAIN) * (response - load(nets, _THRESHOLD))
        store(outputs, t, load(nets, _CHANCE) * clip(response, 0.0, 1.0))

        learning = where(has_flag(stimulus, LEARNING), one, 0.0)
        was_fed, fed = fed, where(has_flag(stimulus, FOOD), one, 0.0)
        if lane_bits(fed > was_fed):
            store(nets, _TRIAL_FED, where(fed > 0.0, one, load(nets, _TRIAL_FED)))
            _give_food(nodes, banks, nets, learning * goal * (fed - was_fed) > 0.5)
        ends = where(has_flag(stimulus, END), one, 0.0)
        unfed_end, has_bank = ends * (1.0 - load(nets, _TRIAL_FED)), load(banks, (0, _EXISTS))
        for b in range(1, len(banks) if lane_bits(unfed_end > 0.0) else 0):
            was_last_fed = abs(load(nets, _CHOSEN) - b) < 0.5
            unfed_end = where(_is_overdue(nodes, b), unfed_end, where(was_last_fed, 0.0, unfed_end))
        chance = load(nets, _CHANCE)
        worth = unfed_end * load(nets, _END_REWARD) * chance * chance
        for b in range(len(banks)):
            reward = where(abs(load(nets, _CHOSEN) - b) < 0.5, fed + worth * (1.0 - has_bank), 0.0)
            if b == 0:
                reward = worth * has_bank
            y = clip(load(banks, (b, _Z)), 0.0, 1.0)
            pace = where(marker, load(nodes, (b, 0, _RATE)), load(nets, _RESTING_RATE))
            pace *= chance * where(_is_overdue(nodes, b), chance, 1.0)
            loss = where(reward > 0.0, 0.0, learning * load(nets, _EXTINCTION_RATE) * pace * y)
            lateness = 1.0 - math.e * (1.0 - load(nodes, (b, 0, _U)))
            left = clip(1.0 - load(nets, _DISCOUNT) * lateness, 0.0, 1.0)
            profit = learning * reward * left * load(nets, _FOOD_RATE) * (1.0 - y)
            followed = load(banks, (b, _FOLLOWED))
            for j in range(1, len(present)):
                h, g = load(nodes, (b, j, _H)), load(nodes, (b, j, _G))
                g += followed * (h + TRACE_FLOOR - g)
                store(nodes, (b, j, _G), g)
                store(nodes, (b, j, _V), load(nodes, (b, j, _V)) + profit * g - loss * h)
        if lane_bits(ends > 0.0):
            _learn_rates(nodes, nets, 0, learning * goal * unfed_end > 0.5)
            _end_trial(nodes, banks, nets, ends, learning)
    store(nets, _FED, fed)


@inlined
def _start_trial(nodes: Floats, banks: Floats, nets: Floats, starts: Lanes, draw: Lanes) -> None:
    factor = exp(load(nets, _NOISE) * draw)
    store(nets, _TRIAL_FED, where(starts, 0.0, load(nets, _TRIAL_FED)))
    for b in range(len(banks)):
        kept = exp(-load(nets, _OUTPUT_SPEED) * load(nodes, (b, 0, _RATE)))
        store(banks, (b, _KEPT), where(starts, kept, load(banks, (b, _KEPT))))
        lag = load(nets, _ELIGIBILITY)
        followed = where(lag > 0.0, -expm1(-load(nodes, (b, 0, _RATE)) / lag), 1.0)
        store(banks, (b, _FOLLOWED), where(starts, followed, load(banks, (b, _FOLLOWED))))
        for j in range(nodes.shape[1]):
            share = -expm1(-factor * load(nodes, (b, j, _RATE)))
            store(nodes, (b, j, _SHARE), where(starts, share, load(nodes, (b, j, _SHARE))))


@inlined
def _give_food(nodes: Floats, banks: Floats, nets: Floats, taught: Lanes) -> None:
    chosen = load(nets, _CHOSEN)
    best = filled(chosen, -1.0)
    for b in range(1, len(banks)):
        use = load(banks, (b, _USE))
        claim = where(_expects(nodes, nets, b), 2.0 + use, 1.0 - use)
        claim = where(taught, where(load(banks, (b, _EXISTS)) > 0.0, claim, -1.0), -1.0)
        chosen, best = where(claim > best, b, chosen), where(claim > best, claim, best)
    store(nets, _CHOSEN, chosen)
    for b in range(1, len(banks)):
        takes = where(taught, where(abs(chosen - b) < 0.5, filled(best, 1.0), 0.0), 0.0)
        use = load(banks, (b, _USE))
        store(banks, (b, _USE), where(taught, flushed(use + _USE_RATE * (takes - use)), use))
        _learn_rates(nodes, nets, b, takes > 0.0)


@inlined
def _is_overdue(nodes: Floats, b: int) -> Lanes:
    return load(nodes, (b, 0, _U)) > load(nodes, (b, 0, _LEVEL))


@inlined
def _expects(nodes: Floats, nets: Floats, b: int) -> Lanes:
    u = load(nodes, (b, 0, _U))
    return (u - load(nets, _EARLIEST)) * (load(nets, _LATEST) - u) > 0.0


@inlined
def _learn_rates(nodes: Floats, nets: Floats, b: int, taught: Lanes) -> None:
    expects = _expects(nodes, nets, b)
    leap = load(nodes, (b, 0, _LEVEL)) - load(nodes, (b, 0, _U))
    leap *= _SURPRISE * load(nodes, (b, 0, _RATE_STEP))
    for j in range(nodes.shape[1] if lane_bits(taught) else 0):
        old = load(nodes, (b, j, _RATE))
        miss = load(nodes, (b, j, _LEVEL)) - load(nodes, (b, j, _U))
        rate = moved_rate(old, where(expects, load(nodes, (b, j, _RATE_STEP)) * miss, leap))
        store(nodes, (b, j, _RATE), where(taught, rate, old))


@inlined
def _end_trial(nodes: Floats, banks: Floats, nets: Floats, ends: Lanes, learning: Lanes) -> None:
    chance, rate = load(nets, _CHANCE), ends * learning * load(nets, _CHANCE_LEARNING)
    store(nets, _CHANCE, flushed(chance + rate * (load(nets, _TRIAL_FED) - chance)))
    cleared = ends * load(nets, _CLEARS) > 0.0
    for b in range(len(banks)):
        store(banks, (b, _Z), where(cleared, 0.0, load(banks, (b, _Z))))
        for j in range(nodes.shape[1]):
            store(nodes, (b, j, _U), where(cleared, 0.0, load(nodes, (b, j, _U))))
            store(nodes, (b, j, _G), where(cleared, 0.0, load(nodes, (b, j, _G))))

"""The learning rule of both nets.

    τp dP/dt = -P + a aᵀ                        coincident activity makes a change, which decays
    R = max(1 - ā(T) / θ, floor)                the net's activity inhibits the reward at time T
    L ← max(L + η R min(P(T), limit) / N, 0)    what is left of the reward consolidates the change

P does not act within a trial, so each net works out only P(T), in its own closed form.
"""

import math

import numpy as np

from timingnets.models.consolidation.parameters import RewardTiming
from timingnets.numerics.arrays import Floats

_AGE_UNDONE = 2  # trials of age, by each trial that prolongs a long run of one sign


def reward_signal(p: RewardTiming, activity: float) -> float:
    """R, for a reward that arrives when the net's activity is ā."""
    if not p.reward:
        return 0.0
    if not p.reward_inhibition:
        return 1.0
    return max(1 - activity / p.cancelling_activity, p.reward_floor)


class LearningRate:
    """One cue's η. It knows the signs of that cue's reward signals, and nothing else.

    It falls with the cue's age, a count of trials. A long run of one sign shows that the weights
    are far from rest, and then the age runs backwards (after Kesten 1958, Ann. Math.
    Stat. 29:41).
    """

    def __init__(self, p: RewardTiming) -> None:
        self.p, self.age, self.same_signs, self.was_positive = p, 0.0, 0, False
        # Past this age η has all but settled, so there is no more to undo.
        self.settled_age = -p.settling_trials * math.log(p.settled_share or math.ulp(0))

    @property
    def value(self) -> float:
        p, unsettled = self.p, math.exp(-self.age / self.p.settling_trials)
        return p.learning_rate * (p.settled_share + (1 - p.settled_share) * unsettled)

    def follow(self, signal: float) -> None:
        """Take note of a trial's reward signal."""
        self.same_signs = self.same_signs + 1 if (signal > 0) == self.was_positive else 1
        self.was_positive = signal > 0
        if 0 < self.p.patience_trials <= self.same_signs:
            self.age = max(min(self.age, self.settled_age) - _AGE_UNDONE, 0)
        else:
            self.age += 1


def consolidated(
    p: RewardTiming, weights: Floats, change: Floats, signal: float, rate: float
) -> Floats:
    """L after a reward signal R meets the weight change P, at the learning rate η."""
    if p.change_limit:
        change = np.minimum(change, p.change_limit)
    updated = change * (rate * signal / p.population_size)
    updated += weights
    return np.maximum(updated, 0, out=updated)

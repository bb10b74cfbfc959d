"""The learning rule of both nets.

    τp dP/dt = -P + a aᵀ              coincident activity makes a change, which decays
    R = 1 - ā(T) / θ                  the net's activity inhibits the reward at time T
    L ← max(L + η R P(T) / N, 0)      what is left of the reward consolidates the change

P does not act within a trial, so each net works out only P(T), in its own closed form. The rate
net's parameters add a floor under R, and let η fall.
"""

import math

from timingnets.models.consolidation.parameters import RewardTiming
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import borrowing_kernel


def reward_signal(p: RewardTiming, activity: float) -> float:
    """R, for a reward that arrives when the net's activity is ā."""
    if not p.reward:
        return 0.0
    if not p.reward_inhibition:
        return 1.0
    return max(1 - activity / p.cancelling_activity, p.lowest_signal())


def consolidated_share(p: RewardTiming, signal: float, earlier_trials: int) -> float:
    """η R / N, for a cue that has had `earlier_trials`."""
    return p.learning_rate_after(earlier_trials) * signal / p.population_size


@borrowing_kernel
def consolidate(weights: Floats, change: Floats, share: float) -> bool:
    """Add `share` of P to L, in place, unless a weight would overflow. Says whether it did.

    The rows of `weights` may be padded beyond those of `change`.
    """
    size, finite = len(change), True
    for pre in range(size):
        for post in range(size):
            finite &= weights[pre, post] + share * change[pre, post] < math.inf
    if finite:
        for pre in range(size):
            for post in range(size):
                weights[pre, post] = max(weights[pre, post] + share * change[pre, post], 0.0)
    return finite

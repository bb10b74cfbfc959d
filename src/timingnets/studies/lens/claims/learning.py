"""What networks learn on Lens's clock."""

import xarray as xr

from timingnets.claims.base import Check, at, claim, having
from timingnets.measures.runs import sound
from timingnets.measures.uncertainty import Estimate, bootstrap

_LEARNED, _NOT_LEARNED = 0.9, 0.75  # the second is halfway from chance to perfect


def _mean(runs: xr.Dataset, variable: str = "accuracy") -> Estimate:
    return bootstrap(sound(having(runs, variable), variable))


@claim
def lens_learns_interval_discrimination(runs: xr.Dataset, *, least: float = 0.9575) -> list[Check]:
    """Accuracy is high on new trials, and on those of them that repeat no training trial."""
    return [
        Check("accuracy", _mean(runs), low=least),
        Check("accuracy on trials never trained", _mean(runs, "unseen_accuracy"), low=least),
    ]


@claim
def lens_learns_its_examples(runs: xr.Dataset, *, least: float = _LEARNED) -> list[Check]:
    """Most examples are correct after training."""
    return [Check("share correct", _mean(runs), low=least)]


@claim
def lens_learns_only_a_short_delay(runs: xr.Dataset, *, short: float, long: float) -> list[Check]:
    """Most examples are correct at the short delay, and many are wrong at the long one."""
    return [
        Check("share correct at the short delay", _mean(at(runs, max_time=short)), low=_LEARNED),
        Check("share correct at the long delay", _mean(at(runs, max_time=long)), high=_NOT_LEARNED),
    ]


@claim
def lens_test_leaks(runs: xr.Dataset, *, least: float = 0.1) -> list[Check]:
    """The same machines score higher when their test starts from its targets."""
    accuracy = sound(having(runs, "accuracy"), "accuracy")
    gain = bootstrap(
        accuracy, lambda mean: at(mean, test_sees_targets=True) - at(mean, test_sees_targets=False)
    )
    return [Check("share correct gained by the leak", gain, low=least)]

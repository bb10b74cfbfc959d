"""What innate training does to timing, chaos, motor patterns and discrimination."""

import xarray as xr

from timingnets.claims.base import Check, at, claim, enough, having, varying
from timingnets.measures.growth import exponent
from timingnets.measures.runs import sound
from timingnets.measures.uncertainty import bootstrap, exact

_PEAK_SLACK_MS = 15


def _recorded(
    runs: xr.Dataset, variable: str, setting: str = "the protocol timing"
) -> xr.DataArray:
    return sound(having(runs, variable, setting), variable)


def _fit(runs: xr.Dataset) -> xr.DataArray:
    """A run that diverged explains nothing."""
    return _recorded(runs, "r_squared").fillna(0)


def _exponent(runs: xr.Dataset, trajectory: str) -> xr.DataArray:
    exponents = _recorded(runs, "lyapunov_exponent", "lyapunov: true")
    return exponents.sel(trajectory=trajectory, drop=True)


@claim
def innate_net_times_two_seconds(runs: xr.Dataset) -> list[Check]:
    """The output follows the target closely."""
    return [Check("mean R²", bootstrap(_fit(runs)), low=0.95)]


@claim
def innate_net_needs_recurrent_training(runs: xr.Dataset) -> list[Check]:
    """The output follows the target poorly."""
    return [Check("mean R²", bootstrap(_recorded(runs, "r_squared")), high=0.7, strict=True)]


@claim
def innate_net_has_limited_capacity(runs: xr.Dataset) -> list[Check]:
    """The mean R² falls through 0.5 between intervals of 4 and 6 s."""
    return [
        Check("mean R² at 4 s", bootstrap(_fit(at(runs, interval_ms=4000))), low=0.5),
        Check("at 6 s", bootstrap(_recorded(at(runs, interval_ms=6000), "r_squared")), high=0.5),
    ]


@claim
def innate_net_tames_chaos(before: xr.Dataset, after: xr.Dataset) -> list[Check]:
    """The Lyapunov exponent along the trajectory falls from above 4 to under 1 a second."""
    first, last = (bootstrap(_exponent(runs, "trained input")) for runs in (before, after))
    return [
        Check("exponent before (1/s)", first, low=4, strict=True),
        Check("after (1/s)", last, high=1, strict=True),
    ]


@claim
def innate_net_stays_chaotic_elsewhere(runs: xr.Dataset) -> list[Check]:
    """Kicks grow after an untrained input, and hardly do after the trained one."""
    trained, other = (bootstrap(_exponent(runs, f"{k} input")) for k in ("trained", "untrained"))
    return [
        Check("exponent after another input (1/s)", other, low=0, strict=True),
        Check("after the trained one (1/s)", trained, high=1, strict=True),
    ]


@claim
def innate_net_recovers(runs: xr.Dataset) -> list[Check]:
    """Four networks in five still peak on time after a perturbation."""
    count = enough(runs)
    share = (_recorded(runs, "perturbed_peak_error") <= _PEAK_SLACK_MS).mean("replicate")
    return [Check(f"share of networks within {_PEAK_SLACK_MS} ms", exact(share, count), low=0.8)]


@claim
def innate_net_withstands_noise(runs: xr.Dataset) -> list[Check]:
    """The output still follows the target at a noise of 0.1."""
    scores = at(_recorded(runs, "noisy_r_squared", "test_noises"), test_noise=0.1).fillna(0)
    return [Check("mean R² at a noise of 0.1", bootstrap(scores), low=0.5)]


@claim
def draws_its_curves(runs: xr.Dataset, *, condition: str = "unperturbed") -> list[Check]:
    """In the last third of each curve, the pen is within a fifth of the curve's radius."""
    errors = _recorded(runs, "final_error", "the protocol motor").sel(condition=condition).fillna(1)
    return [Check("error / radius", bootstrap(errors), high=0.2)]


@claim
def peak_spread_grows(runs: xr.Dataset, *, least: float, most: float | None = None) -> list[Check]:
    """Most peaks are on time, and their spread grows as a power of time within these limits."""
    spread = varying(_recorded(runs, "peak_spread", "peak_times_ms"), "peak", 3)
    powers = exponent(spread, "peak")
    hits = sound(runs, "peak_hits").fillna(0).mean("peak")
    # A network with no exponent has missed a peak in nearly every trial.
    return [
        Check("exponent of the spread", bootstrap(powers.fillna(0)), least, most),
        Check("share of peaks within 100 ms", bootstrap(hits), low=0.8),
    ]


@claim
def innate_training_helps_discrimination(before: xr.Dataset, after: xr.Dataset) -> list[Check]:
    """The same networks gain at least one point of accuracy."""
    first, last = (
        _recorded(runs, "accuracy", "the protocol discrimination").reset_coords(drop=True)
        for runs in (before, after)
    )
    pair = xr.Dataset({"before": first, "after": last.fillna(0.5)})
    gain = bootstrap(pair, lambda mean: mean["after"] - mean["before"])
    return [Check("gain in accuracy", gain, low=0.01)]

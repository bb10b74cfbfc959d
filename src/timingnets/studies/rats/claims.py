"""What two studies' rats do, asked of any fit. The limits are ours, and not the authors'.

Every interval comes from resampling the rats, with each model's runs paired to its own rat.
"""

import xarray as xr

from timingnets.claims.base import Check, Unjudgeable, claim, having, varying
from timingnets.measures.comparison import peak_measures, superposition
from timingnets.measures.uncertainty import bootstrap

_SINGLE_TRIALS = [
    *("start", "stop", "start_sd", "stop_sd"),
    *("start_stop_correlation", "start_spread_correlation", "middle_spread_correlation"),
]


def _paired(model: xr.DataArray, animals: xr.DataArray) -> xr.Dataset:
    """Without the subjects and intervals that only another dataset of the grid has."""
    pair = xr.Dataset({"model": model, "animals": animals}).mean("replicate")
    for dim in {"subject", "interval_s"} & set(pair.dims):
        pair = pair.isel({dim: pair["animals"].count(set(pair["animals"].dims) - {dim}) > 0})
    if not pair["animals"].count():
        raise Unjudgeable("the fit has no such measure of the animals")
    return pair


def _of(runs: xr.Dataset, name: str) -> xr.DataArray:
    for variable in "observed", name:
        having(runs, variable, "animal_fit's protocol fit")
    return runs[name].reset_coords(drop=True)


def _probes(runs: xr.Dataset, until: float) -> xr.Dataset:
    curves = _paired(_of(runs, "response"), _of(runs, "observed"))
    if not curves["animals"].where(curves["relative_time"] > until - 0.1).count():
        raise Unjudgeable(f"it takes probes of {until:g} intervals")
    return curves


@claim
def peaks_with_the_animals(runs: xr.Dataset) -> list[Check]:
    """The model's mean curve peaks within 12% of the animals' peak time, and then halves."""

    def ratio(mean: xr.Dataset) -> xr.DataArray:
        model, animals = (peak_measures(mean[name])["peak_time"] for name in ("model", "animals"))
        return model / animals

    def later_level(mean: xr.DataArray) -> xr.DataArray:
        later = mean.sel(relative_time=slice(2, 2.5)).mean("relative_time")
        return later / mean.max("relative_time")

    curves = _probes(runs, 2.5)
    level = bootstrap(curves["model"], later_level, "subject")
    return [
        Check("peak time / the rats'", bootstrap(curves, ratio, "subject"), low=0.88, high=1.12),
        # A plateau has a highest point too.
        Check("level from 2 to 2.5 intervals / peak", level, high=0.5),
    ]


@claim
def near_the_ceiling(runs: xr.Dataset, *, most: float = 1.1) -> list[Check]:
    """The error for a held-out animal is at most `most` times that of the other animals' mean."""
    errors = _paired(_of(runs, "held_out_error"), _of(runs, "others_error"))
    ratio = bootstrap(errors, lambda mean: mean["model"] / mean["animals"], "subject")
    return [Check("error / that of the other rats' mean", ratio, high=most)]


@claim
def predicts_better(better: xr.Dataset, worse: xr.Dataset) -> list[Check]:
    """On the same held-out animals, the first fit's error is lower by more than 0.02."""
    errors = _paired(_of(better, "held_out_error"), _of(worse, "held_out_error"))
    gain = bootstrap(errors, lambda mean: mean["animals"] - mean["model"], "subject")
    return [Check("fall in held-out error", gain, low=0.02)]


@claim
def rises_late_in_probes(runs: xr.Dataset) -> list[Check]:
    """The curve rises by 0.03 of its peak between the last two half intervals of a probe."""
    curves = _probes(runs, 3)
    peak, earlier, later = (
        curves.sel(relative_time=slice(start, start + 0.5)).mean("relative_time")
        for start in (0.9, 2, 2.5)
    )
    fall, rise = (peak - earlier)["model"], later - earlier
    return [
        # A curve that climbs throughout has not started again.
        Check("fall of the nets after the peak", bootstrap(fall, dim="subject"), low=0.25),
        Check("rise of the nets", bootstrap(rise["model"], dim="subject"), low=0.03),
        Check("rise of the rats", bootstrap(rise["animals"], dim="subject"), low=0.03),
    ]


@claim
def single_trials_are_the_animals(runs: xr.Dataset) -> list[Check]:
    """Each of the seven single-trial measures has its mean within the animals' range."""
    measures = _paired(
        *(_of(runs, n).sel(measure=_SINGLE_TRIALS) for n in ("timing", "observed_timing"))
    )
    checks = []
    for name in _SINGLE_TRIALS:
        own = measures.sel(measure=name, drop=True)
        low, high = float(own["animals"].min()), float(own["animals"].max())
        estimate = bootstrap(own["model"], dim="subject")
        checks.append(Check(name.replace("_", " "), estimate, round(low, 2), round(high, 2)))
    return checks


@claim
def superposes_like_the_animals(runs: xr.Dataset) -> list[Check]:
    """Across intervals, the model's superposition error is at most 0.02 above the animals'."""
    curves = varying(_paired(_of(runs, "response"), _of(runs, "observed")), "interval_s")

    def excess(mean: xr.Dataset) -> xr.DataArray:
        return superposition(mean["model"]) - superposition(mean["animals"])

    def growth(mean: xr.Dataset) -> xr.DataArray:
        curve = mean["model"].sel(relative_time=slice(0, 1))
        return (curve.isel(relative_time=-1) - curve.isel(relative_time=0)).min(
            "interval_s", skipna=False
        )

    return [
        Check("superposition less the rats'", bootstrap(curves, excess, "subject"), high=0.02),
        # Flat curves superpose too.
        Check("least growth over an interval", bootstrap(curves, growth, "subject"), low=0.5),
    ]

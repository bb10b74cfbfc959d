"""Tests of any trial model in the study's five experiments."""

import xarray as xr

from timingnets.claims.base import Check, at, claim, having, varying
from timingnets.measures import growth
from timingnets.measures.runs import parameter_of, sound
from timingnets.measures.uncertainty import Estimate, bootstrap
from timingnets.studies.operant.measures import peak_centre, relative_peaks


@claim
def waits_scale(runs: xr.Dataset) -> list[Check]:
    """In `drl`, waits cluster near the interval, and their spread is in proportion to it."""
    runs = varying(having(runs, "waits", "the procedure drl"), "interval", 3)
    spread = bootstrap(sound(runs, "wait_sd"), lambda sd: growth.exponent(sd, "interval"))
    median = bootstrap(sound(runs, "median_wait") / runs["interval"])
    return [
        Check("median wait / interval", median, 0.8, 1.5),
        Check("exponent of the waits' s.d. in the interval", spread, 0.7, 1.3),
    ]


@claim
def switches_between(runs: xr.Dataset) -> list[Check]:
    """In `switch`, switches fall between the two times, and later if short trials are likelier."""
    runs = varying(having(runs, "switches", "the procedure switch"), "short_fraction")
    short, long = (parameter_of(runs, name) for name in ("short", "long"))
    place = (sound(runs, "median_switch") - short) / (long - short)
    moved = place.isel(short_fraction=-1, drop=True) - place.isel(short_fraction=0, drop=True)
    # A model that responds at random also leaves the first lever before the trial's end.
    fed = bootstrap(sound(runs, "rewarded_share"))
    return [
        Check("median switch, from short (0) to long (1)", bootstrap(place), 0, 1, strict=True),
        Check("share of trials that were fed", fed, low=0.8),
        Check("its move as short trials become likelier", bootstrap(moved), low=0.025),
    ]


@claim
def richer_lever_is_favoured(runs: xr.Dataset, *, rich: float, lean: float) -> list[Check]:
    """In `free_operant`, the right lever takes over, and does so later if the left is richer."""
    having(runs, "right_share", "the procedure free_operant")
    length = parameter_of(runs, "trial_length")
    points = {"left": (rich, lean), "right": (lean, rich)}
    each = [at(runs, left_interval=left, right_interval=right) for left, right in points.values()]
    both = xr.concat([point.reset_coords(drop=True) for point in each], "richer")
    both = both.assign_coords(richer=list(points))
    share, crossing = sound(both, "right_share"), sound(both, "crossing_step") / length
    early, late = share["step"] <= length / 4, share["step"] > 3 * length / 4
    rise = share.isel(step=late).mean("step") - share.isel(step=early).mean("step")
    shift = crossing.sel(richer="left", drop=True) - crossing.sel(richer="right", drop=True)
    return [
        Check("rise of the right lever's share, first to last quarter", bootstrap(rise), low=0.5),
        Check("shift of the crossing / the trial's length", bootstrap(shift), low=0.05),
    ]


@claim
def blocks(runs: xr.Dataset, control: xr.Dataset) -> list[Check]:
    """Cue B gains less than half as much in `runs` as in `control`, where it gains something."""

    def gain(own: xr.Dataset, kind: str) -> xr.DataArray:
        """Over the response to a cue that has never been met."""
        tested = at(sound(own, "response"), phase="test", trial_type=[kind, "novel"]).mean("step")
        lead = tested.sel(trial_type=kind, drop=True) - tested.sel(trial_type="novel", drop=True)
        return lead.reset_coords(drop=True)

    gains = xr.Dataset(
        {"b": gain(runs, "b"), "usual": gain(control, "b"), "both": gain(control, "ab")}
    )

    def ratio(part: str, whole: str) -> Estimate:
        return bootstrap(gains, lambda mean: mean[part] / mean[whole].where(mean[whole] > 0))

    return [
        Check("B's gain / its gain in the control group", ratio("b", "usual"), high=0.5),
        Check("B's gain / the compound's, in the control group", ratio("usual", "both"), low=0.1),
    ]


@claim
def drug_shift_fades_and_rebounds(runs: xr.Dataset, *, interval: int) -> list[Check]:
    """A clock 1.2 times as fast brings the peak forward for a while, and its end puts it back."""
    limits = {
        "drug 1": ("the first drugged block", 0.75, 0.93),
        "drug 4": ("the last drugged block", 0.95, 1.05),
        "after 1": ("the first block after", 1.07, 1.3),
    }
    probes = at(sound(runs, "response"), trial_type="probe", phase=["baseline", *limits])
    probes = probes.reset_coords(drop=True)

    def peak(phase: str) -> Estimate:
        pair = probes.sel(phase=["baseline", phase])
        return bootstrap(pair, lambda mean: relative_peaks(mean).sel(phase=phase, drop=True))

    learned = bootstrap(
        probes.sel(phase="baseline", drop=True), lambda m: peak_centre(m) / interval
    )
    return [
        Check("peak before the drug / interval", learned, 0.8, 1.3),
        *(
            Check(f"peak in {words} / before", peak(k), low, high)
            for k, (words, low, high) in limits.items()
        ),
    ]

"""Whether the experiments of a claim or a caption are still those that it was written about."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from timingnets.config.claim import ClaimSettings, RoleRuns, bind, experiments_of
from timingnets.config.experiment import Experiment
from timingnets.config.labels import labels_meant
from timingnets.config.merging import Merged
from timingnets.config.reading import Keys
from timingnets.config.schema import Blame, validated
from timingnets.errors import InputError, unknown

Expand = Callable[[Merged, str], Experiment]


@dataclass(frozen=True)
class Claim:
    settings: ClaimSettings
    change: str = ""  # why it cannot be judged, if an overlay has changed its experiments
    control_change: str = ""


class Standing:
    def __init__(self, merged: Merged, experiments: Mapping[str, Experiment], expand: Expand):
        self._merged, self._experiments, self._expand = merged, experiments, expand
        self._change = cache(self._find_change)

    def claim(self, name: str, blame: Blame) -> Claim:
        entry = self._merged.sections["claims"][name]
        written = validated(ClaimSettings, entry, blame)
        written = written.model_copy(update={"reads": self._with_datasets(written.reads)})
        if control := written.control:
            control = control.model_copy(update={"reads": self._with_datasets(control.reads)})
            written = written.model_copy(update={"control": control})
        settings = bind(name, written, blame, self._has_axis)
        then = self._merged.as_claimed.get(name, self._merged)
        change = self._check(settings.reads, then, ("reads",), blame)
        if not change:
            self._check_range(written, blame)
        if not settings.control:
            return Claim(settings, change)
        keys = ("control", "reads")
        return Claim(settings, change, self._check(settings.control.reads, then, keys, blame))

    def figure_change(self, name: str, experiments: Iterable[str]) -> str:
        """How the experiments that a figure draws have changed since it got its caption."""
        then = self._merged.as_captioned[name]
        known = [drawn for drawn in experiments if drawn in then.sections["experiments"]]
        try:
            return "; ".join(filter(None, (self._change(then, drawn) for drawn in known)))
        except InputError:  # they needed the later file to be whole, so nothing came before
            return ""

    def _with_datasets(self, reads: dict[str, RoleRuns]) -> dict[str, RoleRuns]:
        """A bare name may be a dataset's."""
        sections = self._merged.sections
        names = sections["datasets"].keys() - sections["experiments"].keys()
        return {
            role: RoleRuns(dataset=own.experiment, at=own.at) if own.experiment in names else own
            for role, own in reads.items()
        }

    def _has_axis(self, experiment: str, axis: str) -> bool:
        return experiment in self._experiments and axis in self._experiments[experiment].axes

    def _check_range(self, claim: ClaimSettings, blame: Blame) -> None:
        """Values that all read the same runs would give one verdict under several names."""
        for axis, values in claim.over.items():
            if isinstance(values, dict) and any("reads" in (own or {}) for own in values.values()):
                continue
            free = {
                name
                for reading in claim.reads.values()
                if reading.experiment
                for name in self._experiments[reading.experiment].axes.keys() - reading.at.keys()
            }
            if axis not in free:
                cause = f"{unknown('axis', axis, sorted(free))} (`at` must leave it out)"
                raise blame(("over", axis), cause)

    def _check(self, reads: dict[str, RoleRuns], then: Merged, keys: Keys, blame: Blame) -> str:
        datasets = self._merged.sections["datasets"]
        for name in {reading.dataset for reading in reads.values()} - {"", *datasets}:
            raise blame(keys, unknown("dataset", name, datasets))
        for name in experiments_of(reads):
            if name not in then.sections["experiments"]:
                raise blame(keys, unknown("experiment", name, self._experiments))
        if changes := [c for name in experiments_of(reads) if (c := self._change(then, name))]:
            return "; ".join(changes)
        for reading in (own for own in reads.values() if own.experiment):
            axes = self._experiments[reading.experiment].axes
            for axis in reading.at.keys() & axes.keys():
                try:
                    labels_meant(axes[axis], reading.at[axis])
                except LookupError as error:
                    raise blame(keys, f"{reading.experiment} has no {axis} of {error}") from None
        return ""

    def _find_change(self, then: Merged, name: str) -> str:
        """Another seed, or more runs, asks the same question. Anything else may not."""
        before, now = then.sections, self._merged.sections
        if name not in self._experiments:
            return f"the experiment {name} is left out"
        same_entry = before["experiments"][name] == now["experiments"][name]
        same_data = all(now["datasets"].get(k) == v for k, v in before["datasets"].items())
        if same_entry and same_data and _shared(then) == _shared(self._merged):
            return ""
        old, new = self._expand(then, name), self._experiments[name]
        if (old.model, old.protocol_name) != (new.model, new.protocol_name):
            return f"the experiment {name} has another model or protocol"
        if changed := _changed_parameters(old, new):
            return f"the experiment {name} was changed ({', '.join(changed)})"
        if new.replicates < old.replicates:
            return f"the experiment {name} was cut from {old.replicates} to {new.replicates} runs"
        return ""


def _shared(merged: Merged) -> dict[str, object]:
    return {model: values for model, values in merged.sections["models"].items() if values}


def _changed_parameters(old: Experiment, new: Experiment) -> list[str]:
    def values(experiment: Experiment, name: str) -> set[str]:
        return {repr(point.get(name)) for point in experiment.points}

    names = dict.fromkeys(name for point in (*old.points, *new.points) for name in point)
    changed = [name for name in names if values(old, name) != values(new, name)]
    return changed or sorted(old.axes.keys() ^ new.axes.keys())

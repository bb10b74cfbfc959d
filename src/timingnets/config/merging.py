"""Lay studies and overlays over one another, in order."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

from timingnets.config.ranging import ValueClaim, at_each_value
from timingnets.config.reading import Keys, Layer, as_list
from timingnets.config.regridding import following
from timingnets.config.schema import Blame, includes
from timingnets.errors import InputError, unknown

SECTIONS = ("models", "datasets", "experiments", "figures", "claims")
# Read by `config.studies`, since they decide which layers there are.
FILE_KEYS = ("studies", "study", "plugins")

# An entry with all the keys of one of these is whole, and inherits nothing.
_WHOLE = {
    "experiments": [{"model", "protocol"}],
    "figures": [{"kind", "experiment"}, {"kind", "dataset"}, {"kind", "layout"}],
    "claims": [{"says", "reads"}],
}
# Changing just one of these makes the entry a different thing, which keeps only the others.
_IDENTITY = ("model", "protocol", "kind")
# Where an entry of one section names entries of another.
_NEEDS = (
    ("experiments", ("set", "dataset"), "datasets"),
    ("experiments", ("grid", "dataset"), "datasets"),
    ("experiments", ("values_from",), "experiments"),
    ("experiments", ("set", "values_from"), "experiments"),
    ("figures", ("experiment",), "experiments"),
    ("figures", ("dataset",), "datasets"),
    ("figures", ("layout",), "figures"),
    ("figures", ("panels",), "experiments"),
    ("figures", ("panels",), "datasets"),
    ("claims", ("reads",), "experiments"),
    ("claims", ("reads",), "datasets"),
)
_SKIP = "skip"


class Merged:
    """The layers as one config, which can still say which file gave a key."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers: list[Layer] = []
        self.seed: Any = 1
        self.quick = False
        self.style: dict[str, Any] = {}
        self.sections: dict[str, dict[str, dict[str, Any]]] = {name: {} for name in SECTIONS}
        self.defined_in: dict[Keys, Layer] = {}  # the last layer to give each entry whole
        self.as_claimed: dict[str, Merged] = {}  # the config as it stood when each claim was made
        self.as_captioned: dict[str, Merged] = {}  # and when each figure got its caption
        self.value_claims: dict[str, ValueClaim] = {}  # those that a claim's `over` made
        self.notes: list[str] = []
        self._quick_edits: dict[Keys, tuple[Layer, Any]] = {}
        for layer in layers:
            self.layers = [*self.layers, layer]  # a new list, since snapshots keep the old one
            self._apply(layer)
            self._note_new_statements()
            if self.quick:
                self._shrink()

    def layer_of(self, keys: Keys) -> Layer:
        keys = self._as_written(keys)
        return max(reversed(self.layers), key=lambda layer: layer.depth_of(keys))

    def folder_of(self, keys: Keys) -> Path:
        return self.layer_of(keys).folder

    def error(self, keys: Keys, cause: str) -> InputError:
        return self.layer_of(keys).error(self._as_written(keys), cause)

    def blame(self, *entry: str) -> Blame:
        """For errors at keys that start within an entry."""
        return lambda keys, cause: self.error((*entry, *keys), cause)

    def is_newer(self, entry: Keys, other: Keys) -> bool:
        places = [id(layer) for layer in self.layers]
        first, second = (places.index(id(self.defined_in[keys])) for keys in (entry, other))
        return first > second

    def drop(self, section: str, name: str, reason: str) -> None:
        """Remove an entry, and all that needs it, with a note that says so."""
        gone = self._remove(Layer("", {}), {(section, name)})
        self.notes.append(f"{_listed({(section, name), *gone})} left out: {reason}")

    def _as_written(self, keys: Keys) -> Keys:
        """A key of one value's claim is in a later edit, under that value, or else is shared."""
        if len(keys) < 2 or keys[0] != "claims" or keys[1] not in self.value_claims:
            return keys
        made, within = self.value_claims[keys[1]], keys[2:]
        written = self.layers.index(self.defined_in[keys[:2]])
        if any(layer.depth_of(keys) > 2 for layer in self.layers[written + 1 :]):
            return keys
        own = (*made.own_keys, *within)
        is_own = self.layers[written].depth_of(own) > len(made.own_keys)
        return own if is_own else (*made.shared_keys, *within)

    def _apply(self, layer: Layer) -> None:
        removed: set[Keys] = set()
        before = {name: dict(self.sections[name]) for name in ("experiments", "figures")}
        for section, entries in layer.data.items():
            if section == "seed":
                self.seed = entries
            elif section == "quick":
                self.quick = includes(layer).quick
            elif section == "style":
                self.style = self.style | _mapping(layer, (section,), entries)
            elif section in SECTIONS:
                for name, entry in _mapping(layer, (section,), entries).items():
                    if entry is None and section != "models":
                        self._check_known(layer, section, name)
                        removed.add((section, name))
                    elif section == "claims" and "over" in _mapping(layer, (section, name), entry):
                        self._range(layer, name, entry)
                    else:
                        self._update(layer, section, name, _mapping(layer, (section, name), entry))
            elif section not in FILE_KEYS:
                known = ("seed", "quick", "style", *FILE_KEYS, *SECTIONS)
                raise layer.error((section,), unknown("section", section, known))
        self._follow_grids(layer, **before)
        if gone := self._remove(layer, removed):
            self.notes.append(f"{layer.name} removes {_listed(removed)}, and so {_listed(gone)}")

    def _follow_grids(
        self, layer: Layer, experiments: dict[str, Any], figures: dict[str, Any]
    ) -> None:
        """Fit the earlier figures to the grids that `layer` gives. What it says itself stands."""
        now, entries = self.sections["experiments"], self.sections["figures"]
        if all(now[name].get("grid") == old.get("grid") for name, old in experiments.items()):
            return
        for name in (name for name in figures if self.defined_in["figures", name] is not layer):
            own = layer.data.get("figures", {}).get(name) or {}
            entry = following(figures[name], entries[name].get("experiment"), experiments, now)
            with suppress(AttributeError, KeyError, TypeError):  # no panels, or malformed ones
                entry["panels"] = {
                    part: following(
                        panel, (figures.get(part, {}) | panel).get("experiment"), experiments, now
                    )
                    for part, panel in entry["panels"].items()
                }
            # An edit that changed the figure's kind has dropped keys, which must stay dropped.
            entries[name] = {
                key: value if key in own else entry[key]
                for key, value in entries[name].items()
                if key in own or key in entry
            }

    def _check_known(self, layer: Layer, section: str, name: str) -> None:
        if (section, name) not in self.defined_in:
            cause = unknown(section.removesuffix("s"), name, self.sections[section])
            raise layer.error((section, name), f"null removes an entry, but this is an {cause}")

    def _range(self, layer: Layer, name: str, entry: dict[str, Any]) -> None:
        if missing := _WHOLE["claims"][0] - entry.keys():
            cause = "is missing; a claim with `over` is written whole"
            raise layer.error(("claims", name, min(missing)), cause)
        for made in at_each_value(layer, name, entry):
            self._update(layer, "claims", made.name, made.entry)
            self.value_claims[made.name] = made

    def _update(self, layer: Layer, section: str, name: str, entry: dict[str, Any]) -> None:
        keys, old = (section, name), self.sections[section].get(name, {})
        if not old or any(entry.keys() >= needed for needed in _WHOLE.get(section, ())):
            old, self.defined_in[keys] = {}, layer
            self._quick_edits.pop(keys, None)
            if section == "claims":
                self.as_claimed.pop(name, None)
                self.value_claims.pop(name, None)
        elif any(key in entry and key in old and entry[key] != old[key] for key in _IDENTITY):
            old = {key: old[key] for key in (*_IDENTITY, "experiment") if key in old}
            self._quick_edits.pop(keys, None)
        if section == "figures" and (not old or entry.keys() & {"caption", "experiment", "kind"}):
            self.as_captioned.pop(name, None)
        if section in ("experiments", "figures") and "quick" in entry:
            entry = dict(entry)
            self._quick_edits[keys] = layer, entry.pop("quick")
        self.sections[section][name] = _edited(layer, keys, old, entry)

    def _shrink(self) -> None:
        skipped: set[Keys] = set()
        for (section, name), (layer, edit) in self._quick_edits.items():
            if edit == _SKIP:
                skipped.add((section, name))
            elif name in self.sections[section]:
                edit = _mapping(layer, (section, name, "quick"), edit)
                old = self.sections[section][name]
                self.sections[section][name] = _edited(layer, (section, name), old, edit)
        self._quick_edits = {}
        claims = dict(self.sections["claims"])  # they stay, and are reported as not judged
        self._remove(Layer("", {}), skipped)
        self.sections["claims"] = claims

    def _note_new_statements(self) -> None:
        snapshot = copy(self)
        snapshot.sections = {name: dict(entries) for name, entries in self.sections.items()}
        self.as_captioned = dict.fromkeys(self.sections["figures"], snapshot) | self.as_captioned
        for name, claim in self.sections["claims"].items():
            if name in self.as_claimed:
                continue
            control = claim.get("control")
            reads = [
                claim.get("reads"),
                control.get("reads") if isinstance(control, dict) else None,
            ]
            if self.sections["experiments"].keys() >= set(_names_in(reads)):
                self.as_claimed[name] = snapshot

    def _remove(self, layer: Layer, entries: set[Keys]) -> set[Keys]:
        """Remove entries, and return those that went too, because earlier layers built on them."""
        gone, fresh = set(entries), entries
        while fresh:
            for section, name in fresh:
                self.sections[section].pop(name, None)
            fresh = set(self._needing(layer, fresh))
            gone |= fresh
        return gone - entries

    def _needing(self, layer: Layer, removed: set[Keys]) -> Iterator[Keys]:
        for section, where, needed_section in _NEEDS:
            for name, entry in self.sections[section].items():
                for key in where:
                    entry = entry.get(key, {})
                needed = {(needed_section, item) for item in _names_in(entry)}
                keys = (section, name, *where)
                if needed & removed and layer.depth_of(keys) < len(keys):
                    yield section, name


def _edited(layer: Layer, keys: Keys, old: dict[str, Any], edit: dict[str, Any]) -> dict[str, Any]:
    new = old | edit
    if keys[0] == "experiments":
        grid = _mapping(layer, (*keys, "grid"), edit.get("grid", {}))
        inherited = {key: value for key, value in old.get("set", {}).items() if key not in grid}
        fixed = _mapping(layer, (*keys, "set"), edit.get("set", {}))
        new["set"] = inherited | fixed
        if "grid" in old and "grid" not in edit:
            new["grid"] = {axis: given for axis, given in old["grid"].items() if axis not in fixed}
    return new


def _names_in(value: Any) -> Iterator[str]:
    """The entries that a name, a list of them or a claim's `reads` refers to."""
    if isinstance(value, dict):
        value = as_list(value["experiment"]) if "experiment" in value else list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _names_in(item)
    elif value is not None:
        yield str(value)


def _listed(entries: set[Keys]) -> str:
    parts = []
    for section in SECTIONS:
        if names := sorted(name for of_section, name in entries if of_section == section):
            parts.append(f"the {section if len(names) > 1 else section[:-1]} {', '.join(names)}")
    return " and ".join(parts)


def _mapping(layer: Layer, keys: Keys, value: Any) -> dict[str, Any]:
    if value is None:
        raise layer.error(keys, "is empty (null); write {} for no entries, or leave it out")
    if not isinstance(value, dict):
        raise layer.error(keys, "must be a mapping of `name: value` entries")
    return value

"""The YAML that makes one figure: a whole study file, cut from the config as it was written."""

import re
from typing import Any

import yaml

from timingnets.config.reading import as_list
from timingnets.report.claims import Row

_Base: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_PROSE = ("caption",)  # it stands beside the YAML


class _Dumper(_Base):  # type: ignore[misc]
    """Our reader takes every scalar but a null as text, so `60` needs no quotes."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:null", re.compile(r"^(?:~|null|Null|NULL|)$"), ["~", "n", "N", ""]
)


def recipe_of(figure: Row, outline: dict[str, Any]) -> str:
    written = outline["written"]
    methods = [outline["methods"][name] for name in figure["experiments"]]
    entry = written["figures"][figure["name"]]
    cells = (cell for row in entry.get("layout", ()) for cell in as_list(row))
    parts = [n for n in cells if n in written["figures"] and "kind" not in _edit(entry, n)]
    figures = {name: written["figures"][name] for name in (*parts, figure["name"])}
    # A panel may draw other runs than the figure that it is made from, which still needs its own.
    experiments = [*figure["experiments"], *_named(figures, "experiment")]
    methods += (outline["methods"][name] for name in _named(figures, "experiment"))
    datasets = [*figure["datasets"], *_named(figures, "dataset")]
    for name in experiments:  # the list grows by the fits whose values they take
        own = written["experiments"][name]
        if fit := own.get("values_from", own["set"].get("values_from")):
            experiments.append(fit := fit if isinstance(fit, str) else fit["experiment"])
            methods.append(outline["methods"][fit])
    recipe = {
        "seed": written["seed"],
        "plugins": written["plugins"],
        "style": written["style"],
        "models": _only(written["models"], [name for own in methods for name in own["models"]]),
        "datasets": _only(
            written["datasets"], datasets + [n for m in methods for n in m["datasets"]]
        ),
        "experiments": {
            name: {key: value for key, value in own.items() if value != {}}
            for name, own in _only(written["experiments"], experiments).items()
        },
        "figures": {
            name: {key: value for key, value in own.items() if key not in _PROSE}
            for name, own in figures.items()
        },
    }
    stated = {section: _as_text(value) for section, value in recipe.items() if value or value == 0}
    options: Row = {"sort_keys": False, "allow_unicode": True, "width": 88}
    return str(yaml.dump(stated, Dumper=_Dumper, default_flow_style=None, **options))


def _edit(composite: Row, name: str) -> Row:
    return dict(composite.get("panels", {}).get(name, {}))


def _named(figures: dict[str, Row], key: str) -> list[str]:
    return [name for entry in figures.values() for name in as_list(entry.get(key, []))]


def _only(entries: dict[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: entries[name] for name in names if entries.get(name)}


def _as_text(value: Any) -> Any:
    """`--config` gives typed values, where a file gives text."""
    if isinstance(value, dict):
        return {key: _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    return value if value is None or isinstance(value, str) else str(value).lower()

"""Read one YAML file, remembering where each key stood.

Scalars stay text, so that the declared type decides what `1e-3`, `010` or `no` means.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from timingnets.core.text import read_bytes
from timingnets.errors import InputError

MAX_BYTES = 5_000_000
MAX_VALUES = 500_000  # with aliases expanded
MAX_DEPTH = 32

Keys = tuple[str, ...]
_NULLS = ("", "~", "null", "Null", "NULL")
_HINTS = {
    "\t": "; YAML is indented with spaces, not tabs",
    "\xa0": "; the line has a no-break space, as text copied from a web page does",
    "```": "; remove the Markdown fence",
}
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True)
class Layer:
    """One source of config: the defaults, an overlay, or `--config`."""

    name: str
    data: dict[str, Any]
    folder: Path = field(default_factory=Path.cwd)
    lines: dict[Keys, int] = field(default_factory=dict)

    def depth_of(self, keys: Keys) -> int:
        """How many of `keys`, from the first, this layer spells out."""
        node: Any = self.data
        for depth, key in enumerate(keys):
            if not isinstance(node, dict) or key not in node:
                return depth
            node = node[key]
        return len(keys)

    def error(self, keys: Keys, cause: str) -> InputError:
        line = self.lines.get(keys[: self.depth_of(keys)])
        place = f"{self.name}:{line}" if line else self.name
        return InputError(": ".join(filter(None, (place, ".".join(keys), cause))))


def read_layer(path: Path, may_be_empty: bool = True) -> Layer:
    try:
        text = read_bytes(path, MAX_BYTES).decode("utf-8-sig")
        builder = _Builder(path, yaml.parse(text, _Loader))
        data = builder.document()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8") from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(path, text, error) from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: this is not YAML: {str(error).splitlines()[0]}") from None
    if data is None and not may_be_empty:
        raise InputError(f"{path}: the file is empty, or has only comments")
    if not isinstance(data, dict | None):
        raise InputError(f"{path}: must hold sections such as `experiments:`, not a bare value")
    return Layer(str(path), data or {}, path.absolute().parent, builder.lines)


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> InputError:
    line = error.problem_mark.line if error.problem_mark else 0
    # A no-break space after a colon is noticed only on the next line.
    faulty = "".join(text.splitlines()[max(0, line - 1) : line + 1])
    hint = "".join(advice for character, advice in _HINTS.items() if character in faulty)
    if not hint and "mapping values are not allowed" in str(error.problem):
        hint = '; check the indent, and put quotes around text that has ": " in it'
    return InputError(f"{path}:{line + 1}: broken YAML: {error.problem}{hint}")


class _Builder:
    """Builds plain data from parser events, so that size and depth are checked as they grow."""

    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self.path, self.events = path, events
        self.lines: dict[Keys, int] = {}
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = 0

    def document(self) -> Any:
        documents = []
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                documents.append(self.node(event, ()))
                if sum(document is not None for document in documents) > 1:
                    raise self.error(event, "a config file holds one document; remove the `---`")
        return next((document for document in documents if document is not None), None)

    def node(self, event: Any, keys: Keys) -> Any:
        if len(keys) > MAX_DEPTH:
            raise self.error(event, f"nested more than {MAX_DEPTH} deep")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(event, f"the alias *{event.anchor} has no anchor before it")
            value, size = self.anchors[event.anchor]
            self.grow(event, size)
            return value
        size_before = self.size
        self.grow(event, 1)
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.node(item, (*keys, str(i))) for i, item in enumerate(self.members())]
        else:
            value = self.mapping(keys)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - size_before
        return value

    def members(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, keys: Keys) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for event in self.members():
            if not isinstance(event, yaml.ScalarEvent):
                raise self.error(event, "a key must be a plain name")
            key = (*keys, event.value)
            if event.value in own:
                cause = f"duplicate key; it is also on line {self.lines[key]}"
                raise self.error(event, f"{'.'.join(key)}: {cause}")
            self.lines[key] = _line(event)
            own[event.value] = value = self.node(next(self.events), key)
            if event.value == "<<" and not all(isinstance(m, dict) for m in as_list(value)):
                raise self.error(event, "`<<` merges mappings only")
        inherited = reversed(as_list(own.pop("<<", [])))
        return {key: value for mapping in (*inherited, own) for key, value in mapping.items()}

    def grow(self, event: Any, values: int) -> None:
        self.size += values
        if self.size > MAX_VALUES:
            size = f"with aliases expanded, the file has {self.size:,} values by this line"
            raise self.error(event, f"{size}; the limit is {MAX_VALUES:,}")

    def error(self, event: Any, cause: str) -> InputError:
        return InputError(f"{self.path}:{_line(event)}: {cause}")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def as_written(value: Any) -> Any:
    """Arrays, NumPy's scalars, ranges and tuples, as the lists and numbers that YAML would have."""
    if isinstance(value, Mapping):
        return {key: as_written(item) for key, item in value.items()}
    if hasattr(value, "dims"):  # a DataArray, known without importing xarray
        value = value.values
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(as_written, value)) if isinstance(value, list | tuple | range) else value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]

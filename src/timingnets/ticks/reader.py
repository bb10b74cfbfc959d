"""Lens's text example files. docs/lens-examples.md gives the format.

These further rules are Lens's. A header ends at `;` or at the first thing that is not a setting. A
setting may have the word NaN, in any case. A set's `min:-` or `max:-` is never reached, so the
second needs a limit of `intervals`. A range's two parts in brackets are optional, in either order.
The active value is the one that the entry's first event has at that point in the file, and `B:` and
`b:` use `actI:` for both sides. A unit that the network lacks is an error once it is presented.
A name may stand inside {}, (), [] or "". Commas separate nothing.

Lens discards up to two whole numbers at the very start of a file. Where the last could be the first
example's event count, we refuse the file, as we do a bare name that ends in `;`, unless `as_lens`.
"""

import gzip
import re
import zlib
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path

from timingnets.core.cycle_collector import collection_paused
from timingnets.core.text import HAS_NUL, decode
from timingnets.errors import InputError
from timingnets.ticks import limits
from timingnets.ticks.examples import Edit, Event, Example, ExampleSet, Source, Times, UnitRange
from timingnets.ticks.scanner import Scanner, token

_FIELDS = {
    "min": "min_time",
    "max": "max_time",
    "grace": "grace_time",
    "defI": "default_input",
    "actI": "active_input",
    "defT": "default_target",
    "actT": "active_target",
}
_SIDES = dict(zip("ITBitb", [("inputs",), ("targets",), ("inputs", "targets")] * 2, strict=True))
_SETTING = token(f"({'|'.join(_FIELDS)}|proc):")
_LABEL = token("(name|freq|proc):")
_PART = token(r"([ITBitb]):|[\[;]")
_SHORT_ENTRY = token(r"[-.\d\s]{0,80}+(?=[ITBitb]:|[\[;])")
_ENTRIES_KEPT = 100_000
_RANGE_START = token("[({]")
_END, _STAR, _LIST_END = token(";"), token(r"\*"), token(r"\]")
_RANGE_ENDS = {"(": token(r"\)"), "{": token("}")}
_NUMBER_START = re.compile(r"[-+.0-9]")
_COMMENT = re.compile(r"^#.*", re.MULTILINE)
_TOO_MANY_EXAMPLES = re.compile(rf"(?:[^;]*+;){{{limits.MAX_EXAMPLES + 2}}}+")
_GZIP_START, _BINARY_START = b"\x1f\x8b", b"\xaa" * 4


def read_examples(path: str | PathLike[str], *, as_lens: bool = False) -> ExampleSet:
    """Read a text example file. Any fault in it raises `InputError`.

    Args:
        path: A file in UTF-8, UTF-16 or Windows-1252, gzipped or not.
        as_lens: Read as Lens does what is otherwise refused as ambiguous: an event count that
            opens the file, and a bare name that ends in `;`.
    """
    try:
        with Path(path).open("rb") as file:
            opener = gzip.open if file.read(2) == _GZIP_START else open
        with opener(path, "rb") as file:  # measured first, so that too much is never held
            size = 0
            for piece in iter(partial(file.read, 2**20), b""):
                if (size := size + len(piece)) > limits.MAX_FILE_BYTES:
                    limit = f"{limits.MAX_FILE_BYTES / 1e6:.0f} MB"
                    raise InputError(f"{path}: too large; the limit is {limit} once unpacked")
            file.seek(0)
            data = file.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', 0) or error}") from None
    if data.startswith(_BINARY_START):
        raise InputError(f"{path}: Lens's binary example files are not supported; save it as text")
    return parse_examples(decode(data, Path(path)), str(path), as_lens=as_lens)


def parse_examples(text: str, name: str = "<text>", *, as_lens: bool = False) -> ExampleSet:
    """Read examples from text, as `read_examples` does from a file; errors call it `name`.

    >>> examples = parse_examples("max:2; name:pair 2 I: 1 0 T: 1 [1 grace:0.5] i: 1;")
    >>> examples[0].name, len(examples[0].events), examples[0].events[1].grace_time
    ('pair', 2, 0.5)
    """
    source = Source(name, _COMMENT.sub("", text).replace("\xa0", " "))  # as pasted from a web page
    if (null := source.text.find("\0")) >= 0:
        raise source.error(null, HAS_NUL)
    if excess := _TOO_MANY_EXAMPLES.match(source.text):
        cause = f"too many examples; the limit is {limits.MAX_EXAMPLES:,}"
        raise source.error(excess.end() - 1, cause)
    with collection_paused():
        return _FileReader(source, as_lens).read()


class _FileReader(Scanner):
    def __init__(self, source: Source, as_lens: bool) -> None:
        super().__init__(source)
        self.as_lens = as_lens
        self.events_read = self.events_listed = 0
        self.entries: dict[tuple[str, str, float], tuple[UnitRange, ...]] = {}

    def read(self) -> ExampleSet:
        opening = None
        for _ in range(2):  # old files open with the numbers of units, which Lens discards
            start = self.place
            if (number := self.whole()) is not None:
                opening = start, number
        settings = self.settings()
        if self.take(_END) or settings or self.as_lens:
            opening = None
        has_max_time = "max_time" in settings
        times = Times(**{name: settings.pop(name) for name in Times._fields if name in settings})
        inherited = Event()._replace(**settings)  # type: ignore[arg-type]
        if self.finished:
            raise self.expected("an example")
        examples: list[Example] = []
        while not self.finished:
            examples.append(self.example(inherited, None if examples else opening))
        return ExampleSet(tuple(examples), times, self.source, has_max_time)

    def key(self, pattern: re.Pattern[str]) -> str | None:
        found = self.take(pattern)
        if found and found[1] == "proc":
            cause = "proc: blocks hold Tcl code, which is never run here; remove this one"
            raise self.source.error(found.start(), cause)
        return found[1] if found else None

    def settings(self) -> dict[str, float]:
        settings = {}
        while key := self.key(_SETTING):
            settings[_FIELDS[key]] = self.real_after(key)
        return settings

    def example(self, inherited: Event, opening: tuple[int, int] | None) -> Example:
        """`opening` is the place and value of a discarded number that may be its event count."""
        name, frequency, count, offset, counted_at = None, 1.0, 1, self.place, self.place
        while True:
            start = self.place
            if (key := self.key(_LABEL)) == "name":
                name = self.example_name()
            elif key == "freq":
                frequency = self.real_after(key)
            elif (number := self.whole()) is not None:
                count, counted_at, opening = number, start, None
            else:
                break
        if opening and opening[1] != count:
            raise self.source.error(
                opening[0],
                f"Lens discards a number that opens the file, so this {opening[1]} is ambiguous; "
                "add a ; before it if it counts the first example's events, or after it if not",
            )
        self.events_read += count
        if not 1 <= count <= limits.MAX_EVENTS:
            cause = f"an example needs at least 1 event, and the limit is {limits.MAX_EVENTS:,}"
            raise self.source.error(counted_at, f"{cause} (got {count:,})")
        if self.events_read > limits.MAX_FILE_EVENTS:
            cause = f"too many events; the limit is {limits.MAX_FILE_EVENTS:,} in a file"
            raise self.source.error(counted_at, cause)
        edits = _Body(self, count, inherited).read()
        return Example(name, frequency, count, inherited, edits, offset)

    def example_name(self) -> str:
        start, name = self.place, self.name("a name after name:")
        if name.endswith(";") and self.text.startswith(name, start) and not self.as_lens:
            cause = f"the ; is part of the name {name[:24]!r}, and so would not end the example"
            raise self.source.error(start, f"{cause}; add a space before it, or quote the name")
        return name

    def event_list(self, count: int) -> tuple[range, ...]:
        """The listed events, as spans in order that do not overlap."""
        opened, spans = self.place, set()
        while True:
            start = self.place
            if not (span := range(count) if self.take(_STAR) else self.span(least_rise=1)):
                break
            if span.stop > count:
                raise self.past_the_end(start, span[-1], count)
            spans.add(span)
        merged: list[range] = []
        for span in sorted(spans or [range(count)], key=lambda span: span.start):
            if merged and span.start <= merged[-1].stop:
                merged[-1] = range(merged[-1].start, max(span.stop, merged[-1].stop))
            else:
                merged.append(span)
        self.events_listed += sum(map(len, merged))
        if self.events_listed > limits.MAX_LISTED_EVENTS:
            cause = f"lists name too many events; the limit is {limits.MAX_LISTED_EVENTS:,} in all"
            raise self.source.error(opened, cause)
        return tuple(merged)

    def past_the_end(self, place: int, event: int, count: int) -> InputError:
        cause = f"there is no event {event}: this example has {count}, counted from 0"
        return self.source.error(place, cause)

    def entry(self, letter: str, active: float) -> tuple[UnitRange, ...]:
        """An entry's ranges. Files repeat short entries, which are read once and then shared."""
        short = _SHORT_ENTRY.match(self.text, self.place)
        if short and (known := self.entries.get((letter, short[0], active))):
            self.place = short.end()
            return known
        ranges = self.ranges(letter.islower(), active)
        if short and len(self.entries) < _ENTRIES_KEPT:
            self.entries[letter, short[0], active] = ranges
        return ranges

    def ranges(self, sparse: bool, active: float) -> tuple[UnitRange, ...]:
        ranges: list[UnitRange] = []
        group, number, start = None, None, self.place
        while True:
            if sparse:
                units, values = self.sparse_units(), (active if number is None else number,)
                if units != ():
                    ranges.append(UnitRange(group, units, values, start))
            elif dense := self.reals():
                first = int(number or 0)
                span = self.within_limit(range(first, first + len(dense)), start)
                ranges.append(UnitRange(group, (span,), dense, start))
            if not (opening := self.take(_RANGE_START)):
                return tuple(ranges)
            start, sparse = opening.start(), opening[0][0] == "{"
            group, number = self.range_head(opening[0][0])

    def range_head(self, bracket: str) -> tuple[str | None, float | None]:
        """The group, and the first unit or the value, in either order."""
        group, number = None, None
        wanted = "a group, a value or }" if bracket == "{" else "a group, a unit number or )"
        while not self.take(_RANGE_ENDS[bracket]):
            numeric = _NUMBER_START.match(self.text, self.place)
            if (number if numeric else group) is not None:
                raise self.expected("}" if bracket == "{" else ")")
            if not numeric:
                group = self.name(wanted)
            elif (number := self.real() if bracket == "{" else self.whole()) is None:
                raise self.expected(wanted)
        return group or None, number

    def sparse_units(self) -> tuple[range, ...] | None:
        everything, start = self.take(_STAR), self.place
        units = []
        while not everything and (span := self.span(least_rise=0)):
            units.append(self.within_limit(span, start))
            start = self.place
        if self.text.startswith("*", start) or _NUMBER_START.match(self.text, start):
            raise self.expected("whole unit numbers, spans such as 2-5, or * on its own")
        return None if everything else tuple(units)

    def within_limit(self, units: range, place: int) -> range:
        if units.stop > limits.MAX_UNITS:
            cause = f"unit {units[-1]:,} is too high; the limit is {limits.MAX_UNITS:,} units"
            raise self.source.error(place, cause)
        return units


class _Body:
    """The lists and data of one example, and the cursors that say which events get the data."""

    def __init__(self, file: _FileReader, count: int, inherited: Event) -> None:
        self.file, self.count, self.inherited = file, count, inherited
        self.edits: list[Edit] = []
        self.cursors = {"inputs": 0, "targets": 0}
        self.given = {"inputs": bytearray(count), "targets": bytearray(count)}
        self.listed: dict[str, tuple[range, ...]] = {}  # for each side that has not yet used them
        self.active: dict[str, list[float]] = {}  # actI and actT by event, once a list sets them

    def read(self) -> tuple[Edit, ...]:
        while part := self.file.take(_PART):
            if part[1]:
                self.data(part[1], part.start())
            elif part[0][0] == "[":
                self.event_list()
            else:
                return tuple(self.edits)
        raise self.file.expected("I:, T:, B:, i:, t:, b:, a [list] or the ; that ends the example")

    def event_list(self) -> None:
        events = self.file.event_list(self.count)
        for name, value in self.file.settings().items():
            self.edits.append((events, name, value))
            if name in ("active_input", "active_target"):
                if name not in self.active:
                    self.active[name] = [getattr(self.inherited, name)] * self.count
                for span in events:
                    self.active[name][span.start : span.stop] = [value] * len(span)
        if not self.file.take(_LIST_END):
            raise self.file.expected(f"{':, '.join(_FIELDS)}: or ]")
        self.listed = {"inputs": events, "targets": events}

    def data(self, letter: str, place: int) -> None:
        ranges = None
        for side in _SIDES[letter]:
            listed = self.listed.pop(side, None)
            events = self.all_listed(listed, side, place) if listed else self.next_one(side, place)
            if ranges is None:  # both sides of B: take the active value of the first
                name = "active_input" if side == "inputs" else "active_target"
                by_event = self.active.get(name)
                active = by_event[events[0].start] if by_event else getattr(self.inherited, name)
                ranges = self.file.entry(letter, active)
            if ranges:
                self.edits.append((events, side, ranges))
                for span in events:
                    self.given[side][span.start : span.stop] = b"\1" * len(span)

    def next_one(self, side: str, place: int) -> tuple[range, ...]:
        if (cursor := self.cursors[side]) == self.count:
            raise self.file.past_the_end(place, cursor, self.count)
        self.cursors[side] = cursor + 1
        return _only(cursor)

    def all_listed(self, events: tuple[range, ...], side: str, place: int) -> tuple[range, ...]:
        for span in events:
            if (twice := self.given[side].find(1, span.start, span.stop)) >= 0:
                raise self.file.source.error(place, f"event {twice} is given {side} twice")
        self.cursors[side] = max(self.cursors[side], events[-1].stop)
        return events


@lru_cache(maxsize=1024)  # shared, to save memory
def _only(event: int) -> tuple[range, ...]:
    return (range(event, event + 1),)

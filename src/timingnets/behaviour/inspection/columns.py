"""Describe tables, and guess what their columns are."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from timingnets.behaviour.event_tables import headerless
from timingnets.behaviour.inspection.wording import MOST_CODES, ROLES, as_yaml, counted, listed
from timingnets.behaviour.layouts import plain_word
from timingnets.behaviour.patterns import natural_key
from timingnets.behaviour.sheets import Sheet, all_cells, filled_rows, find_header, key_of
from timingnets.behaviour.source import COLUMNS, TIME_COLUMNS
from timingnets.behaviour.table import LAST_RESPONSE, OTHER_UNIT

_MOST_DISTINCT = 100_000  # values of a column that are counted
# Words that labs' names for each column contain, the likeliest first.
_GUESSES = {
    "subject": "subject participant animal rat mouse pigeon bird sujeto subj id",
    "session": "session sesion sess day date",
    "trial_type": "trial_type type is_fi is_probe is_peak",
    "trial": "trial trial_number trial_no cycle probe",
    "code": "code event evento",
    "long": "long choice",
    "side": "side response lever key",
    "interval_s": "interval_s interval fi_s fi",
    "duration_s": "duration_s duration length trial_s",
    "time_s": "time_s response_time response_times time times t rt press poke peck lick ms",
}
_TOO_SHORT = ("id", "fi", "t", "rt")  # to be looked for within a name
_NEVER_CONSTANT = ("trial", "time_s", "side", "long")
_NEEDED = {
    "events": ("subject", "session", "time", "code"),
    "bisection": ("subject", "duration_s", "long"),
    "switch": ("subject", "trial", "interval_s", "time_s", "side"),
    "peak": COLUMNS,
}


def sheet_of(place: str, text: str) -> Sheet:
    words = [word for own in _GUESSES.values() for word in own.split()]
    sheet = find_header(place, text, words)
    if not set(map(key_of, sheet.header)) & set(words):
        plain = headerless(place, text)
        if plain and plain.first_line <= sheet.first_line:
            return plain
    return sheet


class Table:
    """The values in the columns of tables that have one header."""

    def __init__(self, header: Sequence[str], has_header: bool) -> None:
        self.places = {name.strip(): place for place, name in enumerate(header) if name.strip()}
        self.counts: dict[str, Counter[str]] = {name: Counter() for name in self.places}
        self.has_header, self.rows = has_header, 0

    def add(self, sheet: Sheet) -> None:
        for columns in all_cells(sheet):
            kept = filled_rows(columns)
            kept &= (columns[0].lines > sheet.first_line) | (not self.has_header)
            self.rows += int(kept.sum())
            for name, place in self.places.items():
                cells, counts = columns[place], self.counts[name]
                found = np.bincount(cells.codes[kept], minlength=len(cells.texts)).tolist()
                for text, count in zip(cells.texts, found, strict=True):
                    if count and (text in counts or len(counts) < _MOST_DISTINCT):
                        counts[text] += count

    def described(self) -> tuple[list[str], list[str]]:
        lines = [f"A {'table' if self.has_header else 'list with no header'}; rows: {self.rows:,}"]
        guessed = self._guessed() if self.has_header else {"time_s": "1", "code": "2"}
        for name, counts in self.counts.items():
            texts = sorted(filter(None, counts), key=natural_key)
            many = len(counts) > (MOST_CODES if name == guessed.get("code") else 12) and texts
            shown = (
                f"{len(texts):,} values, such as {listed(text[:30] for text in texts[:3])}"
                if many
                else counted(counts, MOST_CODES)
            )
            lines.append(f"Column {listed([name])}: {shown}")
        return lines, self._entry(guessed)

    def _guessed(self) -> dict[str, str]:
        """A name that is one of a column's words comes before any that only contains one."""
        guessed: dict[str, str] = {}
        for fits, (column, words) in product((str.__eq__, _contains), _GUESSES.items()):
            for word, name in product(words.split(), self.places):
                if column in ("long", "side") and len(self.counts[name].keys() - {""}) > 2:
                    continue
                if fits(key_of(name), word) and name not in guessed.values():
                    guessed.setdefault(column, name)
        return guessed

    def _entry(self, guessed: dict[str, str]) -> list[str]:
        task = "peak"
        if "trial_type" not in guessed:
            marks = {
                "events": {"code", "time_s"},
                "switch": {"side", "time_s"},
                "bisection": {"long"},
            }
            task = next((task for task, needs in marks.items() if needs <= guessed.keys()), task)
        if task == "events":
            guessed["time"] = guessed.pop("time_s")
        used = {key: guessed[key] for key in (*_NEEDED[task], "session") if key in guessed}
        entry = [f"task: {task}"] * (task in ("bisection", "switch"))
        entry += _whereabouts(used, [key for key in _NEEDED[task] if key not in used], task)
        if "trial" in used and self.counts[used["trial"]][""]:
            entry.append(f"skip_rows_without: {as_yaml(used['trial'])}")
        if "time_s" in used and any(
            re.search(r"\d,? \d|^\[", text) for text in self.counts[used["time_s"]]
        ):
            entry.append("time_lists: true")
        for column, option, meanings in (
            ("trial_type", "trial_types", ("food", "probe")),
            ("side", "sides", ("short", "long")),
            ("long", "sides", ("short", "long")),
        ):
            words = [word for word in self.counts.get(used.get(column, ""), ()) if word]
            usual = {*meanings, *["0", "1", "true", "false"] * (column == "long")}
            if not set(map(plain_word, words)) <= usual:
                entry.append(f"{option}:   # the words are {listed(words)}")
                entry += [f"  {meaning}: []" for meaning in meanings]
        if task == "events":
            codes = f"  # codes: {counted(self.counts[used['code']], MOST_CODES)}"
            entry += [
                "events:",
                codes,
                "  seconds_per_tick:   # 1 if the times are seconds",
                *ROLES,
            ]
        return entry


def _whereabouts(used: dict[str, str], missing: Sequence[str], task: str) -> list[str]:
    """The lines that say where each column comes from, and in what unit."""
    own = {key: as_yaml(name) for key, name in used.items() if key_of(name) != key}
    own |= {key: "  # the name of its column" for key in missing if key in _NEVER_CONSTANT}
    lines = ["columns:"] * bool(own) + [f"  {key}: {name}" for key, name in own.items()]
    if units := [k for k in TIME_COLUMNS if OTHER_UNIT.search(key_of(used.get(k, "")))]:
        lines += ["seconds_per_unit:   # such as 0.001 for ms", *(f"  {key}:" for key in units)]
    if constants := [key for key in missing if key not in _NEVER_CONSTANT]:
        hint = f"   # such as {{food: {LAST_RESPONSE}, probe: 90}}" * (task == "peak")
        lines.append("constants:   # or name these in `columns`, or take them from `file_name`")
        lines += [f"  {key}:{hint * (key == 'duration_s')}" for key in constants]
    return lines


def _contains(key: str, word: str) -> bool:
    return word not in _TOO_SHORT and f"_{word}_" in f"_{key}_"

"""Which of a table's columns is which, and what the task was. What is in doubt stays blank."""

import re
from collections import Counter
from collections.abc import Mapping

from timingnets.behaviour.cells import MISSING
from timingnets.behaviour.layouts import plain_word
from timingnets.behaviour.sheets import key_of

# Labs' names for each column, the likeliest first.
NAMES = {
    "subject": "subject participant animal rat mouse pigeon bird sujeto subj sub id",
    "session": "session sesion sess day date",
    "trial_type": "trial_type trialtype type is_fi is_fi_trial is_probe is_peak",
    "trial": "trial cycle probe",
    "code": "code event evento event_code",
    "side": "long side choice response resp lever key keys",
    "interval_s": "interval fi fixed_interval",
    "duration_s": "duration dur trial_duration trial_length stimulus_duration stim_duration "
    "stim_dur trial_s",
    "time_s": "time response_time response_times times t press poke peck lick ms",
}
_NUMBERED = ("subject", "session", "trial")
_NUMBERING = r"(_?(id|no|nr|num|number|name))?"
_UNIT = r"(_(s|sec|secs|seconds|ms|msec|cs|ds|min|ticks))?"
# PsychoPy's own columns: loop counters, and each component's times and keys.
_BOOKKEEPING = re.compile(r"\.(this\w+|ran|order|started|stopped|duration|t)$|^thisRow|^this[A-Z]")
_NUMBERS = re.compile(r"[-+\d.,;eE\s\[\]()]*")
_OF_PEAKS = re.compile(r"(^|_)(food|probes?|peak|fi|pi|reinforced)($|_)")

Values = Mapping[str, Counter[str]]


def guessed_columns(values: Values) -> dict[str, str]:
    """A column is guessed only if its whole name and its values both fit."""
    found: dict[str, str] = {}
    for column, words in NAMES.items():
        ending = _NUMBERING if column in _NUMBERED else _UNIT if column.endswith("_s") else ""
        for word in words.split():
            fitting = [
                name
                for name, counts in values.items()
                if re.fullmatch(word + ending, key_of(name))
                and not _BOOKKEEPING.search(name)
                and name not in found.values()
                and _may_hold(column, _filled(counts))
            ]
            if fitting and column not in found:
                found[column] = fitting[0] if len(fitting) == 1 else ""
    return {column: name for column, name in found.items() if name}


def _filled(counts: Counter[str]) -> list[str]:
    return [text for text in counts if not MISSING.fullmatch(text)]


def _may_hold(column: str, texts: list[str]) -> bool:
    if column == "side":
        return len(set(map(plain_word, texts))) == 2
    if column == "trial":
        words = set(map(plain_word, texts))  # 0 and 1 alone are a no and a yes
        return bool(words) and words != {"0", "1"} and all(map(str.isdecimal, words))
    if column in ("interval_s", "duration_s") and "0" in map(plain_word, texts):
        return False  # a counter
    if column.endswith("_s"):
        return bool(texts) and all(map(_NUMBERS.fullmatch, texts))
    return bool(texts) and (column != "trial_type" or len(texts) <= 6)


def guessed_task(values: Values, found: Mapping[str, str], repeats: Mapping[str, float]) -> str:
    """Empty if the table does not show it. `repeats` is how often a cell is as the one above."""
    kinds = [found["trial_type"], *values[found["trial_type"]]] if "trial_type" in found else []
    if any(_OF_PEAKS.search(key_of(text)) for text in kinds):
        return "peak"
    if {"code", "time_s"} <= found.keys():
        return "events"
    of_peaks = any(_OF_PEAKS.search(key_of(n)) for n in values if not _BOOKKEEPING.search(n))
    many_rows = "trial" in found and repeats[found["trial"]] > 0.2
    if "side" in found:
        durations = len(_filled(values[found["duration_s"]])) if "duration_s" in found else 0
        if key_of(found["side"]) == "long" or (durations > 2 and not many_rows):
            return "bisection"
        intervals = len(_filled(values[found["interval_s"]])) if "interval_s" in found else 0
        may_switch = many_rows and intervals > 1 and "time_s" in found
        # Two levers may as well have an interval each.
        return "switch" * (may_switch and not of_peaks and key_of(found["side"]) != "lever")
    return "peak" * of_peaks

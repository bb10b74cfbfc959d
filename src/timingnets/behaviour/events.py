"""The one table of events that every timed layout is read into, and cutting trials from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from timingnets.behaviour.checks import FEW, check_lengths
from timingnets.behaviour.choosing import chosen
from timingnets.behaviour.form import Notes, Trials
from timingnets.behaviour.layouts import TrialCodes
from timingnets.behaviour.sessions import check_apart
from timingnets.behaviour.source import Reading
from timingnets.errors import InputError
from timingnets.numerics.arrays import Floats

UNITS_HINT = (
    "check `seconds_per_tick` and `interval_s`, or set programs apart with `select` or "
    "`program_interval_s`"
)
_BUSY = 20  # so many responses are no accident


@dataclass
class Events:
    """One session's events, in the order in which they happened."""

    ticks: Floats
    codes: NDArray[np.integer[Any]]  # places in `names`
    names: Sequence[str]
    lines: NDArray[np.integer[Any]]
    labels: dict[str, np.ndarray] = field(default_factory=dict)  # such as each one's condition

    def have(self, codes: Sequence[str]) -> NDArray[np.bool_]:
        return np.take(np.array([name in codes for name in self.names], bool), self.codes)

    def counts(self) -> Counter[str]:
        counts = np.bincount(self.codes, minlength=len(self.names)).tolist()
        return Counter({name: n for name, n in zip(self.names, counts, strict=True) if n})


@dataclass
class Recording:
    """A session. A fault in its events is raised only if the session is selected."""

    fields: dict[str, Any]  # `file`, `line`, `subject`, and `session` or `date`, at least
    events: Events | InputError

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.fields['file']}:{line or self.fields['line']}: {cause}")


def trials_of(recordings: list[Recording], options: Reading, notes: Notes) -> Trials:
    codes = options.medpc or options.events
    assert codes is not None
    kept = [recording for recording in recordings if not _was_aborted(recording, codes)]
    notes.left_out["sessions with no trial"] += len(recordings) - len(kept)
    kept = kept or recordings  # cutting them says what is wrong
    sessions = chosen(pd.DataFrame([recording.fields for recording in kept]), options, notes)
    cutter = _Cutter(codes, notes)
    lengths = [cutter.cut(kept[place], row) for row, place in enumerate(sessions.index)]
    if options.medpc:
        sessions = sessions.assign(
            length_s=sessions["length_s"].fillna(pd.Series(lengths, sessions.index))
        )
    check_apart(sessions)
    cutter.check_codes(kept[sessions.index[0]])
    table = pd.DataFrame(cutter.rows)
    shared = sessions.drop(columns=table.columns, errors="ignore").take(table.pop("row").tolist())
    table = pd.concat([shared.reset_index(drop=True), table], axis=1)
    check_lengths(table, UNITS_HINT)
    return Trials(table, np.concatenate(cutter.owners), np.concatenate(cutter.times))


def _was_aborted(recording: Recording, codes: TrialCodes) -> bool:
    if isinstance(events := recording.events, InputError):
        return False
    ticks = events.ticks.cumsum() if codes.relative_times else events.ticks
    if len(starts := ticks[events.have(codes.starts)]):
        return bool(ticks.max() == starts[0] == ticks[-1])
    return bool(
        events.have(codes.response).sum() < _BUSY and events.have(codes.trial_end).sum() < 2
    )


class _Span(NamedTuple):
    """The places of a trial's first and last events, and of its food."""

    start: int
    end: int
    food: int | None
    cut_short: bool = False


class _Cutter:
    def __init__(self, codes: TrialCodes, notes: Notes) -> None:
        self.codes, self.notes = codes, notes
        self.rows: list[dict[str, Any]] = []
        self.owners: list[NDArray[np.int32]] = []
        self.times: list[Floats] = []
        self.seen: Counter[str] = Counter()
        self.unended: dict[str, list[InputError]] = {}
        self.unstarted: list[tuple[Recording, int]] = []

    def cut(self, recording: Recording, row: int) -> float:
        """Add a session's trials, and return its length in seconds."""
        if isinstance(events := recording.events, InputError):
            raise events
        codes, ticks, counts = self.codes, self._ticks(recording, events), events.counts()
        if not counts:
            raise recording.error("the session has no events; is it read from the right place?")
        if not counts.keys() & set(codes.starts):
            raise recording.error(
                f"no trial starts in this session; its codes are {', '.join(sorted(counts)[:30])}. "
                "If it is of another program, leave it out with `select`"
            )
        self.seen += counts
        responses = np.flatnonzero(events.have(codes.response))
        used, first, ended = 0, len(self.rows), np.nan
        for span in self._spans(recording, events):
            code, onset = events.names[events.codes[span.start]], ticks[span.start]
            fed = code in codes.food_trial or (code in codes.trial_start and span.food is not None)
            interval = self._interval(recording, code)
            duration = self._seconds(ticks[span.end] - onset)
            if not fed and codes.probe_s:
                duration = min(duration, codes.probe_s)
            if duration <= 0 or (span.cut_short and not fed and code in codes.trial_start):
                why = "of no length" if duration <= 0 else "cut short before their type was known"
                self.notes.left_out[f"trials {why}"] += 1
                continue
            own = responses[slice(*responses.searchsorted([span.start, span.end + 1]))]
            times = ((ticks[own] - onset) * codes.seconds_per_tick).round(9)
            times = times[times <= duration + 1e-9]
            used += len(times)
            self.times.append(times)
            self.owners.append(np.full(len(times), len(self.rows), np.int32))
            trial = {
                "row": row,
                "line": int(events.lines[span.start]),
                "trial": len(self.rows) - first + 1,
                "trial_type": "food" if fed else "probe",
                "start_code": code,
                "interval_s": interval,
                "duration_s": duration,
                "pause_s": round(self._seconds(onset) - ended, 6),
                "cut_short": span.cut_short and span.food is None,
            }
            if codes.food:
                got = fed and span.food is not None
                trial["food_s"] = self._seconds(ticks[span.food] - onset) if got else np.nan
            self.rows.append(trial | {k: texts[span.start] for k, texts in events.labels.items()})
            self.notes.unusual["trials cut short by the session's end"] += span.cut_short
            ended = self._seconds(onset) + duration
        self.notes.left_out["responses between trials"] += len(responses) - used
        return self._seconds(ticks[-1] - ticks[0])

    def _seconds(self, ticks: float) -> float:
        return round(float(ticks) * self.codes.seconds_per_tick, 9)

    def _ticks(self, recording: Recording, events: Events) -> Floats:
        ticks = events.ticks.cumsum() if self.codes.relative_times else events.ticks
        if len(back := np.flatnonzero(np.diff(ticks) < 0)):
            raise recording.error(
                f"time goes back from tick {ticks[back[0]]:.12g} to {ticks[back[0] + 1]:.12g}; are "
                "these the times of one session, in order? If each counts from the last, set "
                "`relative_times`",
                events.lines[back[0] + 1],
            )
        return ticks

    def _interval(self, recording: Recording, code: str) -> float:
        program = str(recording.fields.get("program", ""))
        for name, interval in self.codes.program_interval_s.items():
            if name.casefold() == program.casefold():
                return interval
        if code not in self.codes.interval_s:
            raise recording.error(f"`program_interval_s` has no interval for {program!r}")
        return self.codes.interval_s[code]

    def _spans(self, recording: Recording, events: Events) -> Iterator[_Span]:
        codes = self.codes
        roles = [events.have(role) for role in (codes.food, codes.trial_end, codes.starts)]
        places = np.flatnonzero(np.any(roles, axis=0))
        start = food = None
        for place, feeds, ends, starts in zip(
            places.tolist(), *(role[places].tolist() for role in roles), strict=True
        ):
            if feeds and start is not None and food is None:
                food = place
            if start is not None and (ends or starts):
                if not ends:
                    cause = f"a trial starts before the one from line {events.lines[start]} ends"
                    fault = recording.error(cause, events.lines[place])
                    self.unended.setdefault(events.names[events.codes[start]], []).append(fault)
                yield _Span(start, place, food)
                start = None
            elif ends and not starts:
                self.unstarted.append((recording, int(events.lines[place])))
            if starts:
                start, food = place, None
        if start is not None:
            yield _Span(start, len(events.ticks) - 1, food, cut_short=True)

    def check_codes(self, first: Recording) -> None:
        """Refuse codes that were mistyped or forgotten, and count the events that were not used."""
        codes = self.codes
        listed = {*codes.response, *codes.starts, *codes.food, *codes.trial_end}
        others = {code: count for code, count in self.seen.most_common() if code not in listed}
        self._check_starts(others)
        self._check_ends(first, others)
        self._check_responses_and_food(first, others)
        if not self.rows:
            raise first.error("no trial has any length")
        self.notes.left_out["trial ends that nothing started"] += len(self.unstarted)
        self.notes.left_out.update({f"events with code {c}": n for c, n in others.items()})

    def _check_starts(self, others: dict[str, int]) -> None:
        absent = [code for code in self.codes.starts if not self.seen[code]]
        # With two components a code may rightly be absent, and a session may open with an end.
        if absent and len(self.unstarted) > (0 if others else 1):
            recording, line = self.unstarted[0]
            cause = f"a trial ends that nothing started, and the start code {', '.join(absent)}"
            raise recording.error(f"{cause} never occurs{_unlisted(others)}", line)

    def _check_ends(self, first: Recording, others: dict[str, int]) -> None:
        codes, seen = self.codes, self.seen
        if not (codes.trial_end or codes.ends_at_next_start):
            starts = [seen[code] for code in codes.starts]
            for code, count in others.items():
                if any(0.9 * trials <= count <= trials for trials in (*starts, sum(starts))):
                    cause = f"{code} comes once in most trials. If it ends them, give it as"
                    raise first.error(f"{cause} `trial_end`; if not, set `ends_at_next_start`")
        for code, faults in self.unended.items() if codes.trial_end else ():
            timed = codes.probe_s and code not in codes.food_trial
            if len(faults) > seen[code] / 2 and not (codes.ends_at_next_start or timed):
                cause = "is a code missing from `trial_end`? If not, set `ends_at_next_start`"
                raise InputError(f"{faults[0]}; {cause}")
            self.notes.unusual["trials with no end code"] += len(faults)

    def _check_responses_and_food(self, first: Recording, others: dict[str, int]) -> None:
        codes, seen = self.codes, self.seen
        answered = {self.rows[own[0]]["start_code"] for own in self.owners if len(own)}
        # One lever's code is wrong if no trial of its component has any response.
        silent = any(seen[code] >= FEW and code not in answered for code in codes.starts)
        for role, needed in ("response", True), ("food", bool(codes.trial_start)):
            given = getattr(codes, role)
            absent = [code for code in given if not seen[code]]
            slip = role == "response" and silent and others
            if absent and (slip or (needed and len(absent) == len(given))):
                cause = f"no event has the {role} code {' or '.join(absent)}{_unlisted(others)}"
                raise InputError(f"{first.fields['file']}: {cause}")


def _unlisted(others: dict[str, int]) -> str:
    return f"; the codes that are not listed are {', '.join(list(others)[:30])}" if others else ""

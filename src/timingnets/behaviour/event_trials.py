"""The trials of a dataset's sessions of events."""

import numpy as np
import pandas as pd

from timingnets.behaviour.checks import check_lengths
from timingnets.behaviour.choosing import chosen
from timingnets.behaviour.cutting import Cutter
from timingnets.behaviour.events import SessionLog
from timingnets.behaviour.faults import Faults
from timingnets.behaviour.form import Notes, TrialRows
from timingnets.behaviour.layouts import TrialCodes
from timingnets.behaviour.sessions import check_apart
from timingnets.behaviour.source import ReadingOptions
from timingnets.errors import InputError

UNITS_HINT = (
    "check `seconds_per_tick` and `interval_s`, or set programs apart with `select` or "
    "`program_interval_s`"
)
_BUSY = 20  # so many responses are no accident


def trials_of(
    recordings: list[SessionLog], options: ReadingOptions, notes: Notes, faults: Faults
) -> TrialRows:
    """`faults` has those of the files that could not be read at all."""
    codes = options.medpc or options.events
    assert codes is not None
    kept = []
    for recording in recordings:
        if _was_aborted(recording, codes):
            notes.unread.append(recording.fields | {"why": "sessions with no trial"})
        else:
            kept.append(recording)
    kept = kept or recordings  # cutting them says what is wrong
    sessions = chosen(pd.DataFrame([recording.fields for recording in kept]), options, notes)
    cutter, lengths = Cutter(codes, notes), np.full(len(sessions), np.nan)
    for row, place in enumerate(sessions.index):
        with faults.gathered():
            lengths[row] = cutter.cut(kept[place], row)
    if not (options.skip_faulty and cutter.rows):
        faults.raise_any()
    faulty = {"why": "sessions with a fault", "count": 1, "start_code": ""}
    lost = cutter.lost + [faulty | {"row": row} for row in np.flatnonzero(np.isnan(lengths))]
    if options.medpc:
        known = pd.Series(lengths, sessions.index)
        sessions = sessions.assign(length_s=sessions["length_s"].fillna(known))
    check_apart(sessions[~np.isnan(lengths)])
    cutter.check_codes(kept[sessions.index[0]])
    table = _with_sessions(pd.DataFrame(cutter.rows), sessions)
    check_lengths(table, UNITS_HINT)
    trials = TrialRows(table, np.concatenate(cutter.owners), np.concatenate(cutter.times))
    trials.lost = _with_sessions(pd.DataFrame(lost), sessions) if lost else None
    return trials


def _with_sessions(table: pd.DataFrame, sessions: pd.DataFrame) -> pd.DataFrame:
    shared = sessions.take(table.pop("row").tolist()).reset_index(drop=True)
    own = {name: table[name].fillna(shared[name]) for name in table if name in shared}
    return shared.assign(**{str(name): own.get(name, table[name]) for name in table})


def _was_aborted(recording: SessionLog, codes: TrialCodes) -> bool:
    if isinstance(events := recording.events, InputError):
        return False
    ticks = events.ticks.cumsum() if codes.relative_times else events.ticks
    if len(starts := ticks[events.have(codes.starts)]):
        return bool(ticks.max() == starts[0] == ticks[-1])
    return bool(
        events.have(codes.response).sum() < _BUSY and events.have(codes.trial_end).sum() < 2
    )

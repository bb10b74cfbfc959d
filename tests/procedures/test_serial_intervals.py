from itertools import groupby

import numpy as np
import pytest

from timingnets import InputError, simulate
from timingnets.core.runs import Run
from timingnets.procedures.serial_intervals import SerialParameters, serial_intervals


def session_of(**given):
    return serial_intervals(Run(SerialParameters(**given), 1, 0)).sessions[0]


def test_each_interval_is_recorded_late_in_its_blocks_of_one_and_the_same_session():
    sessions = [session_of(interval=t, food_duration=1, rounds=2) for t in (12, 48)]
    assert (sessions[0].order == sessions[1].order).all() and not sessions[0].pauses.any()
    blocks = [len(list(trials)) for _, trials in groupby(sessions[0].order)]
    assert len(blocks) >= 9 and min(blocks) >= 18 and len(set(blocks)) > 3
    for interval, session in zip((12, 48), sessions, strict=True):
        kept, own = np.flatnonzero(session.rows == 0), np.flatnonzero(session.lengths == interval)
        assert 9 <= len(kept) <= 20 and (kept == own[-len(kept) :]).all()


@pytest.mark.parametrize("contingent", [False, True])
def test_a_timer_that_follows_the_blocks_starts_later_in_long_ones(contingent):
    given = {"grid": {"interval": [24, 60]}, "rounds": 4, "contingent": contingent}
    early = simulate("let", "serial_intervals", **given).response.sel(step=20).squeeze()
    assert early.sel(interval=24) > 2 * early.sel(interval=60)


def test_the_recorded_interval_must_be_in_the_session():
    with pytest.raises(InputError, match="must be one of the intervals"):
        simulate("let", "serial_intervals", interval=30)

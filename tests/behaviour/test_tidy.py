import pandas as pd
import pytest

from tests.behaviour.samples import CODES
from timingnets.behaviour import read_medpc, summarise, tidy_measures
from timingnets.behaviour.tidy import blocks_of


def test_the_tidy_table_is_each_blocks_own_summary(export):
    trials = read_medpc(export, condition={"early": "1-2", "late": "3-6"}, **CODES)
    table = tidy_measures(trials, 2)
    assert not table.duplicated(["subject", "condition", "block", "measure"]).any()
    block = table.query("subject == 'S1' and condition == 'late' and block == 3")
    assert block[["first_session", "last_session"]].drop_duplicates().to_numpy().tolist() == [
        [5, 6]
    ]
    own = summarise(trials.query("subject == 'S1' and session > 4")).drop_dims("relative_time")
    assert dict(zip(block.measure, block.value, strict=True)) == pytest.approx(
        {name: own[name].item() for name in own}
    )
    assert own.cv.item() == pytest.approx(0.3, abs=0.05)


@pytest.mark.parametrize(
    ("days", "blocks"),
    [
        (["AAAABB", "AAABB"], ["112233", "11233"]),
        (["AAABBBAAA"], ["112334556"]),
        (["ABABBAAB"], ["11112222"]),
    ],
    ids=["acquisition and extinction", "and back", "alternating"],
)
def test_blocks_run_on_across_phases(days, blocks):
    rows = [(n, day, phase) for n, own in enumerate(days) for day, phase in enumerate(own)]
    found = blocks_of(pd.DataFrame(rows, columns=["subject", "session", "condition"]), 2)
    assert "".join(map(str, found)) == "".join(blocks)

import pytest

from tests.behaviour.samples import HEADER, TABLE, lines, trial_list, write
from timingnets.behaviour import read_table


def test_a_doubtful_comma_is_settled_by_the_user(tmp_path):
    path = write(tmp_path, lines(HEADER, "R1,1,1,probe,10,30,1#800").replace(",", "\t"))
    path.write_text(path.read_text().replace("#", ","))
    assert read_table(path, decimal=",").time_s.item() == 1.8


@pytest.mark.parametrize("name", ["007", "NA", "1e3", "Ræv 3", "=A1", "{subject}"])
def test_a_subjects_name_stays_as_written(tmp_path, name):
    assert name in read_table(write(tmp_path, TABLE.replace("R2", name))).subject.tolist()


def test_thousands_parted_by_a_no_break_space(tmp_path):
    text = TABLE.replace(",", ";").splitlines()[0] + "\nR1;1;1;probe;600;1\u202f800;1\xa0200,5"
    assert trial_list(read_table(write(tmp_path, text))) == [("probe", 1800, [1200.5])]

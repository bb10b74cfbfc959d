import pytest

from tests.behaviour.samples import DMY, FI30_CODES, FILES, HEADER, TABLE, lines, refused, write
from timingnets.behaviour import read_medpc, read_table


@pytest.mark.parametrize(
    ("written", "order"),
    [
        (["10", "9"], [9, 10]),
        (["2024-02-01", "2024-01-31"], ["2024-01-31", "2024-02-01"]),
        (["day 9", "day 10"], ["day 9", "day 10"]),
    ],
)
def test_sessions_are_put_in_order(tmp_path, written, order):
    text = lines(HEADER, *(f"R1,{session},1,probe,10,30,1" for session in written))
    assert read_table(write(tmp_path, text)).session.tolist() == order


def table_of(subjects, sessions):
    rows = [f"{subject},{session},1,probe,10,30,1" for subject in subjects for session in sessions]
    return "\n".join([TABLE.splitlines()[0], *rows])


def test_one_animal_typed_in_two_cases_is_not_two_animals():
    with refused("case.txt:26: subject is 'r1'; an earlier row has it"):
        read_medpc(FILES / "case.txt", **FI30_CODES)
    with refused("2.csv:2: subject is 'r1'"):
        read_table(FILES / "cases" / "*.csv")
    trials = read_medpc(FILES / "case.txt", rename_subjects={"r1": "R1"}, **FI30_CODES)
    assert trials.groupby("subject").session.max().to_dict() == {"R1": 2}


@pytest.mark.parametrize("names", [("01", "1"), ("R01", "R1"), ("1", "1.0"), ("R 1", "R1")])
def test_one_animal_numbered_in_two_ways_is_not_two_animals(tmp_path, names):
    with refused("Is it the same?"):
        read_table(write(tmp_path, table_of(names, [1])))


def test_names_that_only_look_alike_are_kept_apart(tmp_path):
    names = ["1", "10", "100", "1_1", "11", "1.01", "1.1", "A+", "A-"]
    assert read_table(write(tmp_path, table_of(names, [1]))).subject.nunique() == len(names)


def test_two_boxes_left_at_subject_0_are_not_one_animal():
    with refused("this session of 0 overlaps the one at"):
        read_medpc(FILES / "subject0.txt", **FI30_CODES)
    trials = read_medpc(FILES / "subject0.txt", columns={"subject": "Box"}, **FI30_CODES)
    assert trials.subject.unique().tolist() == ["1", "2"]


def test_day10_comes_after_day2(tmp_path):
    assert read_table(FILES / "days/*.csv").session.unique().tolist() == ["day1", "day2", "day10"]
    trials = read_table(write(tmp_path, table_of(["R1"], ["pre 10", "pre 9", "post 1"])))
    assert trials.session.tolist() == ["pre 9", "pre 10", "post 1"]


@pytest.mark.parametrize(
    "names",
    [
        ["15-Jan", "1-Feb", "Mar 3"],
        ["day 13-01-2024", "day 01-02-2024"],
        ["1", "2a", "2b", "10a"],
        [-2, -1, 0, 1],
        ["2024-01-31 am", "2024-01-31 pm", "2024-02-01 am"],
    ],
)
def test_sessions_listed_backwards_are_put_in_order(tmp_path, names):
    assert read_table(write(tmp_path, table_of(["R1"], names[::-1]))).session.tolist() == names


def test_dates_that_cannot_be_placed_are_refused(tmp_path):
    with refused("seem to span a new year"):
        read_table(write(tmp_path, table_of(["R1"], ["20-Dec", "5-Jan"])))
    with refused("an earlier row has that date as '13/01/2024'"):
        read_table(write(tmp_path, table_of(["R1"], ["13/01/2024", "2024-01-13"])))


def test_one_clear_date_puts_january_before_february():
    assert read_table(FILES / "dates.csv").session.unique().tolist() == ["13/01/2024", "01/02/2024"]
    trials = read_medpc([FILES / "dmy_ambiguous.txt", FILES / "dmy_day13.txt"], **DMY)
    assert trials.date.dt.strftime("%d %b").unique().tolist() == ["12 Jan", "13 Jan", "01 Feb"]


def test_dates_that_could_be_in_either_order_are_not_guessed(tmp_path):
    with refused("the sessions' order depends on it; set `date_order`"):
        read_medpc(FILES / "dmy_ambiguous.txt", **DMY)
    trials = read_medpc(FILES / "dmy_ambiguous.txt", date_order="day_first", **DMY)
    assert trials.date.dt.strftime("%d %b").unique().tolist() == ["12 Jan", "01 Feb"]
    with refused("sessions are chosen by date; set `date_order`"):
        read_medpc(FILES / "fi30.txt", select={"from_date": "2024-01-03"}, **FI30_CODES)
    with refused("'01/13/24' has its month first, but '13/01/24'"):
        read_table(write(tmp_path, table_of(["R1"], ["13/01/24", "01/13/24"])))

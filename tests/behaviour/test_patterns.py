from pathlib import Path

import pytest

from tests.behaviour.samples import FI30_CODES, FILES, TABLE, refused, write
from timingnets.behaviour import read_medpc, read_table
from timingnets.behaviour.patterns import fields_of


@pytest.mark.parametrize(
    ("pattern", "subjects"),
    [
        ("*.txt", "12"),
        ("**/*.txt", "1234"),
        ("**.TXT", "1234"),
        ("r?.txt", "12"),
        ("[rq][2-3].txt", "2"),
        ("a", "3"),
    ],
)
def test_a_pattern_misses_no_file_for_its_case_or_depth(pattern, subjects):
    trials = read_medpc(FILES / "glob" / pattern, **FI30_CODES)
    assert trials.subject.unique().tolist() == [f"R{number}" for number in subjects]


def test_patterns_that_overlap_in_a_folder_with_brackets(tmp_path):
    (folder := tmp_path / "study [2024]").mkdir()
    write(folder, TABLE), write(folder, "lock", "~$rats.csv"), write(folder, "fork", "._rats.csv")
    assert len(read_table([folder / "*.csv", folder / "rats.*"])) == 7
    with refused("no file matches"):
        read_table([folder / "*.csv", folder / "*.tsv"])


@pytest.mark.parametrize(
    ("name", "doubtful", "clear", "subject"),
    [
        ("X701001.txt", "X{subject}{session}.txt", "X{subject:3}{session}.txt", "701"),
        ("rat_1_3.txt", "{subject}_{session}", "rat_{subject}_{session}", "1"),
        ("R_1_2024_01_15.txt", "{subject}_*", "{subject}_{date}", "R_1"),
    ],
)
def test_a_name_that_can_be_read_in_two_ways_is_refused(name, doubtful, clear, subject):
    with refused("the name is ambiguous"):
        fields_of(doubtful, Path(name))
    assert fields_of(clear, Path(name))["subject"] == subject

import re
import zipfile

import pytest

from tests.behaviour.samples import FILES, TABLE, refused, write
from timingnets.behaviour import read_table
from timingnets.behaviour.workbooks import sheet_texts


def edited(folder, name, old, new):
    with zipfile.ZipFile(FILES / name) as book, zipfile.ZipFile(folder / name, "w") as copy:
        for part in book.namelist():
            data = book.read(part)
            copy.writestr(part, re.sub(old, new, data) if part.endswith("sheet1.xml") else data)
    return folder / name


@pytest.mark.parametrize(
    ("name", "what"), [("errors", "#REF!"), ("formulas", "#FORMULA WITHOUT A VALUE")]
)
def test_a_cell_with_no_value_is_not_a_trial_without_a_response(name, what):
    with refused(f":2: time_s is '{what} in cell G2'"):
        read_table(FILES / f"{name}.xlsx")


def test_an_error_counts_in_a_csv_file_too_but_only_in_a_column_that_is_read(tmp_path):
    with refused(":7: subject is '#N/A'"):
        read_table(write(tmp_path, TABLE.replace("R2", "#N/A")))
    assert (
        read_table(
            FILES / "formulas.xlsx", columns={"time_s": "ms"}, seconds_per_unit={"time_s": 0.001}
        ).time_s[0]
        == 26
    )


def test_a_formula_that_gives_empty_text_is_an_empty_cell(tmp_path):
    path = edited(tmp_path, "errors.xlsx", rb't="e"><v>[^<]*</v>', b't="str"><f>""</f><v></v>')
    assert read_table(path).time_s.isna()[0]


def test_merged_cells_name_every_row_that_they_cover():
    assert read_table(FILES / "merged.xlsx").subject.value_counts().to_dict() == {
        "Ada": 149,
        "Bo": 128,
    }


def test_a_stray_cell_does_not_stretch_its_sheet(tmp_path):
    texts, strays = sheet_texts(FILES / "stray.xlsx", ())
    assert (texts["notes"], strays["notes"]) == ("notes\n", 1)
    far = b'<row r="999999"><c r="XFD999999"><v>1</v></c></row></sheetData>'
    path = edited(tmp_path, "stray.xlsx", rb"<dimension[^>]*>(.*)</sheetData>", rb"\1" + far)
    trials = read_table(path)
    assert (len(trials), trials.attrs["left_out"]["cells far outside the table"]) == (277, 1)

"""A workbook's sheets, as tab-separated text."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

import numpy as np

from timingnets.core.text import read_bytes
from timingnets.errors import InputError, unknown

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MAX_BYTES, _MAX_UNPACKED_BYTES = 200_000_000, 2_000_000_000
_UNSAVED = "#FORMULA WITHOUT A VALUE"
# A formula that gives empty text is saved as t="str", with an empty value.
_FORMULA = rb'<c (?![^>]*t="str")[^>]*?(r="\w+")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:%s)?</c>'
_NO_VALUE = rb"<v ?/>|<v></v>"
_CELL = re.compile(rb'(?s)<c [^>]*?\br="([A-Z]+)(\d+)"[^>]*?(?:/>|>.*?</c>)')
_GAPS, _MOST_STRAYS = (1000, 100), 100  # empty rows and columns; cells


def sheet_texts(path: Path, sheets: Sequence[str]) -> tuple[dict[str, str], Counter[str]]:
    """Each sheet's text, and how many stray cells, far from all others, it leaves out."""
    from python_calamine import CalamineError, CalamineWorkbook

    data, strays, texts = read_bytes(path, _MAX_BYTES), Counter[str](), {}
    try:
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            data = _prepared(path, data, strays)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in sheets or book.sheet_names:
            if name not in book.sheet_names:
                raise InputError(f"{path}: {unknown('sheet', name, book.sheet_names)}")
            merges = path.suffix.lower() in (".xlsx", ".xlsm", ".xls")
            texts[name] = _text(book.get_sheet_by_name(name, load_merged_cells=merges), merges)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        raise InputError(f"{path}: this is not a workbook that can be read: {error}") from None
    return texts, strays


def _text(sheet: Any, merges: bool) -> str:
    from python_calamine import CellError

    rows, text = sheet.to_python(skip_empty_area=False, preserve_errors=True), io.StringIO()
    for (top, column), (bottom, _) in (sheet.merged_cell_ranges or ()) if merges else ():
        for row in rows[top + 1 : bottom + 1] if column < len(rows[0] if rows else ()) else ():
            row[column] = rows[top][column]

    def as_typed(cell: object, row: int, column: int) -> str:
        if isinstance(cell, CellError) or cell == _UNSAVED:
            return f"{getattr(cell, 'value', cell)} in cell {_letters(column)}{row}"
        return f"{cell:.15g}" if isinstance(cell, float) else str(cell).replace("\n", " ")

    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [as_typed(cell, number, column) for column, cell in enumerate(row, 1)]
        if row.count("") < len(row)
        else []
        for number, row in enumerate(rows, 1)
    )
    return text.getvalue()


def _prepared(path: Path, data: bytes, strays: Counter[str]) -> bytes:
    """calamine reads a formula with no value as empty, and fills the space up to any stray cell."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise InputError(f"{path}: the limit is {_MAX_UNPACKED_BYTES:,} bytes once unpacked")
    book, changed = archive.read("xl/workbook.xml"), {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): PurePosixPath("/xl", link.get("Target", "")) for link in links}
    # XlsxWriter saves 0 for every formula, and asks Excel to work them out on opening.
    unsaved = _NO_VALUE + rb"|<v>0</v>" * (b'fullCalcOnLoad="1"' in book)
    marked = rb'<c \1 t="inlineStr"><is><t>%s</t></is></c>' % _UNSAVED.encode()
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if (name := str(targets.get(link, ""))[1:]) not in archive.namelist():
            continue
        xml = saved = archive.read(name)
        xml = re.sub(_FORMULA % unsaved, marked, xml) if b"<f" in xml else xml
        xml, strays[sheet.get("name", "")] = _without_strays(xml)
        if xml != saved:
            changed[name] = xml
    if not changed:
        return data
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as mended:
        for name in archive.namelist():
            mended.writestr(name, changed.get(name) or archive.read(name))
    return copy.getvalue()


def _without_strays(xml: bytes) -> tuple[bytes, int]:
    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml[:5000])
    if corner and _number(corner[1]) * int(corner[2]) < len(xml):
        return xml, 0
    cells = [cell for cell in _CELL.finditer(xml) if cell[0].endswith(b"</c>")]
    far = np.zeros(len(cells), bool)
    places = [int(cell[2]) for cell in cells], [_number(cell[1]) for cell in cells]
    for along, gap in zip(places, _GAPS, strict=True):
        used = np.unique([0, *along])
        far |= np.array(along) >= used[1:][np.diff(used) > gap].min(initial=2**30)
    if not 0 < far.sum() <= _MOST_STRAYS:
        return xml, 0
    ends = [0, *(end for place in np.flatnonzero(far) for end in cells[place].span()), len(xml)]
    return b"".join(xml[a:b] for a, b in zip(ends[::2], ends[1::2], strict=True)), int(far.sum())


def _number(letters: bytes) -> int:
    return _number(letters[:-1]) * 26 + letters[-1] - 64 if letters else 0


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""

"""A figure's files: its pictures, the numbers that it plots, and a record of what it says."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, WebPImagePlugin
from PIL.PngImagePlugin import PngInfo

from timingnets.config.composite import Composite
from timingnets.config.figure import INCH, FigureSettings
from timingnets.core.files import replacing, spreadsheet_text, write_text
from timingnets.figures.checking import text_problems
from timingnets.figures.page import Page

THUMBNAIL_PIXELS = 480, 360
_LAYOUT_TABLES = ["GDEF", "GPOS", "GSUB", "MATH", "kern"]


def save(
    page: Page,
    settings: FigureSettings,
    stem: Path,
    made_by: dict[str, Any],
    thumbnail: Path | None = None,
) -> list[str]:
    """Write `stem`.png, .csv, .json and the style's formats. Returns the problems with its text.

    Each picture carries `made_by`, as JSON in its description. A small copy for the gallery goes
    to `thumbnail`.
    """
    formats, origin = {"png", *settings.style.formats}, json.dumps(made_by, sort_keys=True)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        page.canvas.draw()
        problems = text_problems(page, drawn=True)
        image = Image.fromarray(np.asarray(page.canvas.buffer_rgba())).convert("RGB")  # type: ignore[attr-defined]
        for suffix in formats:
            path = stem.with_suffix(f".{suffix}")
            with replacing(path) as temporary:
                _write_picture(page, image, temporary, suffix, origin)
    glyphs = (re.match(r"Glyph \d+ \((.*)\) missing", str(warning.message)) for warning in caught)
    problems += sorted({f"the font lacks the sign {glyph[1]}" for glyph in glyphs if glyph})
    write_table(page.table, stem.with_suffix(".csv"))
    record = {
        "title": settings.title or "",
        "note": page.note,
        "title_drawn": bool(settings.title and settings.style.titles),
        "note_drawn": bool(page.note and settings.style.notes),
        "panels": _panels(settings),
        "millimetres": [round(INCH * side, 1) for side in page.get_size_inches()],
        "pixels": image.size,
        "formats": sorted(formats),
        "made_by": made_by,
        "problems": problems,
    }
    write_text(stem.with_suffix(".json"), json.dumps(record, indent=1, ensure_ascii=False) + "\n")
    if thumbnail:
        image.thumbnail(THUMBNAIL_PIXELS, reducing_gap=1.5)
        with replacing(thumbnail) as temporary:
            # Given the name alone, Pillow would import all of its formats.
            image.save(temporary, WebPImagePlugin.WebPImageFile.format, quality=85, method=0)
    return problems


def _write_picture(page: Page, image: Image.Image, path: Path, suffix: str, origin: str) -> None:
    dpi = page.dpi, page.dpi
    if suffix == "png":
        (text := PngInfo()).add_text("Description", origin)
        image.save(path, "png", dpi=dpi, pnginfo=text, compress_level=3)
    elif suffix == "tiff":
        image.save(path, "tiff", dpi=dpi, description=origin, compression="tiff_lzw")
    elif suffix == "pdf":
        with _without_layout_tables():
            page.savefig(path, format="pdf", metadata={"CreationDate": None, "Subject": origin})
    else:
        page.savefig(path, format="svg", metadata={"Date": None, "Description": origin})


@contextmanager
def _without_layout_tables() -> Iterator[None]:
    """A PDF places each glyph itself, yet cutting a font's rules for that down to the glyphs used
    takes a third of a figure's time. matplotlib has no option for it, so change the default."""
    from fontTools import subset  # type: ignore[import-untyped]

    usual = subset.Options
    subset.Options = partial(usual, drop_tables=[*usual().drop_tables, *_LAYOUT_TABLES])
    try:
        yield
    finally:
        subset.Options = usual


def _panels(settings: FigureSettings) -> list[dict[str, str]]:
    """A composite's figures, in the order of their letters."""
    if not isinstance(settings, Composite):
        return []
    return [{"name": n, "title": settings.panels[n]["title"] or ""} for n in settings.names]


def write_table(table: pd.DataFrame, path: Path) -> None:
    cells = pd.DataFrame(dict(enumerate(_cells(column) for _, column in table.items())))
    with replacing(path) as temporary:
        cells.to_csv(temporary, index=False, header=[str(spreadsheet_text(name)) for name in table])


def _cells(column: pd.Series) -> pd.Series:
    """Each distinct value is written once, since coordinates repeat and writing is slow."""
    places, values = pd.factorize(column)
    text = "{:.10g}".format if column.dtype.kind == "f" else lambda v: str(spreadsheet_text(v))
    return pd.Series(np.array([*map(text, values.tolist()), ""], object)[places], dtype=object)

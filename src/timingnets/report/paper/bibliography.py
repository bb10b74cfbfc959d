"""References as BibTeX, and as a line of text."""

import re

from timingnets.report.claims import Row
from timingnets.report.contents import sentence
from timingnets.report.paper.markup import LATEX

_TEXT_FIELDS = ("journal", "booktitle", "publisher", "volume", "year", "note")


def bibtex(references: list[Row]) -> str:
    return "\n".join(map(_entry, references))


def reference_text(work: Row) -> str:
    year = f" ({work['year']})" if "year" in work else ""
    where = [
        work[key] for key in ("journal", "booktitle", "publisher", "volume", "pages") if key in work
    ]
    parts = (
        "; ".join(work["authors"]) + year,
        work["title"],
        ", ".join(where),
        work.get("note", ""),
    )
    doi = f" doi:{work['doi']}" if "doi" in work else ""
    return " ".join(map(sentence, filter(None, parts))) + doi


def _entry(work: Row) -> str:
    fields = {
        "author": _people(work["authors"]),
        "title": f"{{{LATEX.text(work['title'])}}}",  # the braces keep its capitals
        "editor": _people(work.get("editors", [])),
        **{key: LATEX.text(work.get(key, "")) for key in _TEXT_FIELDS},
        "pages": "--".join(map(LATEX.text, re.split("[-\N{EN DASH}]+", work.get("pages", "")))),
        "doi": work.get("doi", ""),
    }
    lines = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items() if value)
    kind = work.get("type", "article" if "journal" in work else "misc")
    return f"@{kind}{{{work['key']},\n{lines}}}\n"


def _people(names: list[str]) -> str:
    """A name that is not `Family, Given` is kept whole, as an organisation's must be."""
    # BibTeX would cut an initial that is left in UTF-8 after its first byte.
    texts = (re.sub(r"[^\0-\x7f]", r"{\\relax \g<0>}", LATEX.text(name)) for name in names)
    return " and ".join(t if t.count(",") == 1 and " and " not in t else f"{{{t}}}" for t in texts)

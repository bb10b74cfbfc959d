"""Which files a dataset means, and what their names say. Planning reads this, so it stays light."""

import glob
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from timingnets.errors import InputError

_FIELD = re.compile(r"\{(\w+)(?::([1-9]\d{0,2}))?\}")
_PIECE = re.compile(rf"{_FIELD.pattern}|(\*)|([^*{{]+|{{)")


def natural_key(text: str) -> list[Any]:
    """Sorts day2 before day10."""
    parts = re.split(r"([0-9]{1,30})", text.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def files_of(entries: Iterable[Any], folders: Sequence[Path]) -> list[Any]:
    """Paths, with each pattern or folder replaced by its files. A file is listed once."""
    found: dict[Any, Any] = {}
    for entry in entries:
        if isinstance(entry, str | Path):
            for path in _matches(Path(entry).expanduser(), folders):
                found.setdefault(path.resolve(), path)
        else:
            found[len(found)] = entry
    return list(found.values())


def _matches(entry: Path, folders: Sequence[Path]) -> list[Path]:
    for folder in folders:
        if (folder / entry).is_file():
            return [folder / entry]
        pattern = entry / "*" if (folder / entry).is_dir() else entry
        # Brackets are more often part of a folder's name than a choice of letters.
        for brackets in r"", r"\[[^\]]+\]|":
            parts = (_any_case(part, brackets) for part in pattern.parts)
            whole = Path(glob.escape(str(folder)), *parts)
            paths = map(Path, glob.glob(str(whole), recursive=True))  # noqa: PTH207
            # Excel keeps a lock file beside an open workbook.
            if files := [p for p in paths if p.is_file() and not p.name.startswith("~$")]:
                return sorted(files, key=lambda path: (natural_key(str(path)), path))
    if not re.search(r"[*?]", str(entry)):
        return [entry]  # whoever opens it says that it is missing
    places = " or ".join(dict.fromkeys(str(folder.absolute()) for folder in folders))
    raise ValueError(f"no file matches {entry} in {places}")


def _any_case(part: str, brackets: str) -> str:
    """Windows, where most lab files are written, takes R2.TXT for a match of *.txt."""

    def either(found: re.Match[str]) -> str:
        text = found[0]
        if len(text) > 1:
            return f"[{text[1:-1].lower()}{text[1:-1].upper().lstrip('!')}]"
        cases = {case for case in (text, text.lower(), text.upper()) if len(case) == 1}
        return f"[{''.join(sorted(cases))}]" if len(cases) > 1 or text == "[" else text

    if not re.search(brackets + r"[*?]", part):
        return glob.escape(part)
    part = re.sub(brackets + r"[^*?]", either, part)
    return f"**/{part[1:]}" if part.startswith("**") and part != "**" else part


def fields_in(template: str) -> list[str]:
    return [name for name, _ in _FIELD.findall(template)]


def name_for(template: str | None, path: Path) -> str:
    """As much of the path's end as the template describes."""
    return "/".join(path.absolute().parts[-1 - (template or "").count("/") :])


def fields_of(template: str, path: Path) -> dict[str, str]:
    """What `{subject}_{session}.txt` finds in the file's name. `{subject:3}` takes 3 characters."""
    name = name_for(template, path)
    for text in name.removesuffix(path.suffix), name:
        readings = _readings(_PIECE.findall(template), text)
        if (first := next(readings, None)) is None:
            continue
        if other := next((own for own in islice(readings, 1000) if own != first), None):
            ways = (" and ".join(f"{k} {v!r}" for k, v in own.items()) for own in (first, other))
            raise InputError(
                f"{path}: the name is ambiguous under `file_name`: {', or '.join(ways)}. Give a "
                "width, as `{subject:3}` does, or spell out more of the name"
            )
        return first
    raise InputError(f"{path}: the name does not fit `file_name`, {template}")


def _readings(pieces: list[tuple[str, ...]], text: str) -> Iterator[dict[str, str]]:
    if not pieces:
        yield from [{}] * (not text)
        return
    field, width, _, literal = pieces[0]
    if literal:
        if text[: len(literal)].lower() == literal.lower():
            yield from _readings(pieces[1:], text[len(literal) :])
        return
    for size in range(bool(field), len(text.partition("/")[0]) + 1):
        if (not width or size == int(width)) and (field != "date" or _is_date(text[:size])):
            for rest in _readings(pieces[1:], text[size:]):
                yield {field: text[:size]} | rest if field else rest


def _is_date(text: str) -> bool:
    from timingnets.behaviour.dates import date_of  # planning has no need of it

    return any(date_of(text, order) for order in ("month_first", "day_first", "year_first"))

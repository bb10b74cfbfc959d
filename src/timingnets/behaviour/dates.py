"""Dates in the spellings that labs use, and whether 01/02/24 is in January or February."""

import re
from datetime import datetime, timedelta

from dateutil import parser

_CLOCK = r"(\d{1,2})[:h.]?(\d\d)(?:[:m.]?(\d\d)(?:[.,]\d+)?s?|m)? ?([ap])?\.?m?\.?(?:z|[+-][\d:]+)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_GAP = r"[-/._, ]{0,2}"
_DATE = re.compile(
    rf"{_WEEKDAY}(?:(\d{{1,4}})[-/._] ?(\d{{1,2}})[-/._] ?(\d{{4}}|\d{{1,2}})"
    rf"|((?:19|20)\d\d)(\d\d)(\d\d)"
    rf"|(\d{{4}}{_GAP}{_MONTH}{_GAP}{_DAY}"
    rf"|(?:{_DAY}{_GAP}{_MONTH}{_GAP}|{_MONTH}{_GAP}{_DAY}[-/._, ]+)"
    rf"(?:\d{{4}}|\d\d)))(?:(?:[t_]|,? +){_CLOCK})?"
)
# A spreadsheet counts days. These are the years from 1982 to 2064.
_SERIAL, _DAY_ZERO = re.compile(r"[3-5]\d{4}([.,]\d+)?"), datetime(1899, 12, 30)


def date_of(text: str, order: str) -> datetime | None:
    """None unless the text is a date when it is read in this order."""
    if _SERIAL.fullmatch(text.strip()):
        return _DAY_ZERO + timedelta(seconds=round(86_400 * float(text.replace(",", "."))))
    if not (match := _DATE.fullmatch(text.strip().casefold())):
        return None
    try:
        if match[7]:
            day: datetime = parser.parse(
                re.sub("[_.]", " ", match[7]), dayfirst=match[7][0].isdigit()
            )
        else:
            a, b, c = match.group(1, 2, 3) if match[1] else match.group(4, 5, 6)
            parts = {"day_first": (c, b, a), "month_first": (c, a, b)}.get(order, (a, b, c))
            year, month, number = (a, b, c) if len(a) == 4 else parts
            day = datetime.strptime(f"{year} {month} {number}", f"%{'yY'[len(year) > 2]} %m %d")
    except ValueError:
        return None
    return day + _since_midnight(*match.group(8, 9, 10, 11)) if match[8] else day


def date_within(name: str) -> str | None:
    """The date in a name such as `day 13-01-2024`, if it spells out its year or its month."""
    match = re.search(rf"(?<![0-9a-z]){_DATE.pattern}(?![0-9])", name.casefold())
    return match[0] if match and re.search(rf"(19|20)\d\d|{_MONTH}", match[0]) else None


def day_of_year(name: str) -> int | None:
    """For a date with no year, as a spreadsheet writes `1-Feb`."""
    text = name.strip().casefold()
    if not re.fullmatch(rf"{_DAY}{_GAP}{_MONTH}|{_MONTH}{_GAP}{_DAY}", text):
        return None
    date = date_of(f"{text} 2000", "day_first")
    return date.timetuple().tm_yday if date else None


def time_of_day(text: str) -> timedelta | None:
    match = re.fullmatch(_CLOCK, text.strip().casefold())
    return _since_midnight(*match.groups()) if match else None


def _since_midnight(hour: str, minute: str, second: str | None, half: str | None) -> timedelta:
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return timedelta(hours=hours, minutes=int(minute), seconds=int(second or 0))

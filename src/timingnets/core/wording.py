"""Amounts in plain words."""

from collections.abc import Iterable


def in_words(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def cpu_time(seconds: float) -> str:
    if seconds < 1:
        return "under 1 CPU s"
    amount, unit = (seconds, "s") if seconds < 600 else (seconds / 3600, "hours")
    return f"about {float(f'{amount:.2g}'):,g} CPU {unit}"

"""Amounts in plain words."""


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def cpu_time(seconds: float) -> str:
    if seconds < 1:
        return "under 1 CPU s"
    amount, unit = (seconds, "s") if seconds < 600 else (seconds / 3600, "hours")
    return f"about {float(f'{amount:.2g}'):,g} CPU {unit}"

"""Lab data: read it, and measure it as the models are measured. See docs/animals.md.

Every reader gives the same form, called `trials`: a pandas DataFrame with a row for each response.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from timingnets.behaviour.choices import switch_times
    from timingnets.behaviour.contrasts import differences
    from timingnets.behaviour.rates import break_points, response_rate, single_trials
    from timingnets.behaviour.reading import read_events, read_medpc, read_table
    from timingnets.behaviour.summary import summarise
    from timingnets.behaviour.tidy import tidy_measures

__all__ = [
    "break_points",
    "differences",
    "read_events",
    "read_medpc",
    "read_table",
    "response_rate",
    "single_trials",
    "summarise",
    "switch_times",
    "tidy_measures",
]
_MODULES = {
    "choices": ("switch_times",),
    "contrasts": ("differences",),
    "rates": ("break_points", "response_rate", "single_trials"),
    "reading": ("read_events", "read_medpc", "read_table"),
    "summary": ("summarise",),
    "tidy": ("tidy_measures",),
}


def __getattr__(name: str) -> Any:
    # Planning imports this package, and must not pay for pandas.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

"""The one table of events that every timed layout is read into."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from timingnets.errors import InputError
from timingnets.numerics.arrays import Floats


@dataclass
class Events:
    """One session's events, in the order in which they happened."""

    ticks: Floats
    codes: NDArray[np.integer[Any]]  # places in `names`
    names: Sequence[str]
    lines: NDArray[np.integer[Any]]
    labels: dict[str, np.ndarray] = field(default_factory=dict)  # such as each one's condition

    def have(self, codes: Sequence[str]) -> NDArray[np.bool_]:
        return np.take(np.array([name in codes for name in self.names], bool), self.codes)

    def counts(self) -> Counter[str]:
        counts = np.bincount(self.codes, minlength=len(self.names)).tolist()
        return Counter({name: n for name, n in zip(self.names, counts, strict=True) if n})


@dataclass
class SessionLog:
    """A session. A fault in its events is raised only if the session is selected."""

    fields: dict[str, Any]  # `file`, `line`, `subject`, and `session` or `date`, at least
    events: Events | InputError

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.fields['file']}:{line or self.fields['line']}: {cause}")

"""Results from lab data, in the one form that their sentences, tables and numbers are made from."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class LabResult:
    name: tuple[str, ...]  # the parts of its name among the numbers
    cells: tuple[str, ...]  # what its row of a table opens with
    texts: dict[str, str]  # `value` and `full`, and any of `low`, `high`, `n`, `p`, `t` and `df`
    listed: bool = True  # whether a table has it


@dataclass
class LabResults:
    """`results` are by table: measures, differences or estimates."""

    sentences: list[tuple[str, list[str]]] = field(default_factory=list)  # with the keys to cite
    results: dict[str, list[LabResult]] = field(default_factory=dict)
    _seen: set[str] = field(default_factory=set)

    def add(self, table: str, result: LabResult) -> None:
        """Two figures may show the same one."""
        if (key := repr(result)) not in self._seen:
            self._seen.add(key)
            self.results.setdefault(table, []).append(result)

    def say(self, *sentences: str, citing: list[str] | None = None) -> None:
        self.sentences += [(sentence, citing or []) for sentence in sentences]

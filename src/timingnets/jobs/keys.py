"""A key file: the description of one job, under a name that ends in its hash."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from timingnets.core import footprints, sources, watching
from timingnets.core.footprints import Footprint
from timingnets.errors import InputError
from timingnets.plan.job import main_file
from timingnets.plan.receipts import Receipts


@dataclass(frozen=True)
class Key:
    path: Path  # results/.keys/<kind>-<name>.<hash>
    description: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, json.loads(path.read_text(encoding="utf-8").partition("\n")[0]))

    @property
    def product(self) -> str:
        return self.path.name if self.description["kind"] == "shard" else self.path.stem

    @property
    def name(self) -> str:
        return self.product.partition("-")[2]

    @property
    def hash(self) -> str:
        return self.path.suffix[1:]

    @property
    def task(self) -> dict[str, Any]:
        task: dict[str, Any] = self.description["task"]
        return task

    def details(self) -> Any:
        return json.loads(self.path.read_text(encoding="utf-8").splitlines()[2])

    @property
    def modules(self) -> list[str]:
        """The source that decides its result, and that of a simulation within it."""
        return [*self.description["modules"], *(self.task.get("simulate") or {}).get("modules", ())]

    @property
    def results(self) -> Path:
        return self.path.parents[1]

    def file_of(self, kind: str, name: str) -> Path:
        return self.results / main_file(kind, name)

    @property
    def output(self) -> Path:
        return self.file_of(self.description["kind"], self.name)

    def footprint(self) -> Footprint:
        """What users' code has read for this job, here or in the jobs of its shards."""
        of_shard = Receipts(self.results).shard_footprint
        shards = (of_shard(name) or {} for name, _ in self.task.get("shards", ()))
        own = watching.footprint(self.description["modules"])
        return footprints.joined([own, *shards], strict=True)

    def check_source(self) -> None:
        """Refuse to go on if the source is no longer what the result's name stands for."""
        for description in filter(None, (self.description, self.task.get("simulate"))):
            digests = {sources.digest(description["modules"], reread) for reread in (False, True)}
            if digests != {description["code"]}:
                cause = f"the source behind {self.product} changed during the run"
                raise InputError(f"{cause}; run again to use the new version")
        footprints.check_unchanged(watching.footprint(self.modules))

    def retire_others(self) -> None:
        """Keep keys from piling up as a config is edited."""
        for other in self.path.parent.glob(f"{self.product}.*"):
            if other != self.path:
                other.unlink(missing_ok=True)

"""The options of the scoreboard's figure kinds. Planning reads this file, so it stays light."""

from collections.abc import Mapping
from typing import ClassVar, Literal, Self

from pydantic import Field

from timingnets.config.figure import Contents, FigureSettings
from timingnets.config.schema import Blame, Names
from timingnets.scoreboard.declarations import PROTOCOL


class OfScoreboards(FigureSettings):
    draws_every: ClassVar[str | None] = PROTOCOL

    leave_out: Names = Field([], description="Experiments that are not drawn")

    def resolved(self, experiments: Mapping[str, Contents], blame: Blame) -> Self:
        others = [name for name, own in experiments.items() if "scored_cells" not in own.variables]
        if others or not experiments.keys() - set(self.leave_out):
            cause = f"{others[0]} is not" if others else "there is not"
            raise blame(("experiment",), f"{cause} an experiment with `protocol: {PROTOCOL}`")
        return self


class OfScoredCurves(OfScoreboards):
    animals: Literal["naive", "trained"] = Field(
        "naive", description="Whose curves: across trials of learning, or across a trained trial"
    )

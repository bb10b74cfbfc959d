"""The options of the kinds that draw lab data. Planning reads this file, so it stays light."""

from typing import Annotated, Literal

from pydantic import Field

from timingnets.behaviour.layouts import ONE_OR_MORE, Words
from timingnets.config.figure import FigureSettings
from timingnets.figures.options import WithDatasets

Panel = Literal["errors", "differences", "timing_errors", "values"]


class Compare(WithDatasets):
    overlay: bool | None = Field(
        None, description="Put groups and conditions in one panel; by default, with up to 2 models"
    )
    normalise: bool = Field(True, description="Divide each subject's curve by its maximum")


class Measures(WithDatasets):
    measures: Words = Field((), description="Which to draw; by default the usual ones")


class Blocks(FigureSettings):
    takes_datasets = True

    measures: Words = Field((), description="Which to draw; the CSV file has them all")


class Differences(FigureSettings):
    takes_datasets = True

    measures: Words = Field((), description="Which to compare; by default the main ones")
    by: Words = Field(
        (), description="`condition`, `group`, a factor, or several to cross; by default all"
    )
    within: Words = Field((), description="What to keep apart and not compare, such as `block`")


class HeldOut(FigureSettings):
    show: Annotated[tuple[Panel, ...], ONE_OR_MORE] = Field(
        ("errors", "differences", "timing_errors", "values"), min_length=1, description="The panels"
    )

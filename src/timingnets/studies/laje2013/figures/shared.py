"""What the figure kinds of innate training share."""

import xarray as xr

from timingnets.errors import InputError
from timingnets.figures.named_colours import THINGS
from timingnets.figures.requirements import needs
from timingnets.figures.style import GREY
from timingnets.figures.words import settings_at
from timingnets.measures.runs import grid_axes, parameter_of, points_of

_MOST_STAGES = 6


def stages(
    runs: xr.Dataset, variable: str, remedy: str, along: str | None = None
) -> list[tuple[str, str | None, xr.Dataset]]:
    """A name, perhaps a colour, and the runs at each point of the grid's axes but `along`."""
    needs(runs, variable, remedy)
    axes = [axis for axis in grid_axes(runs) if axis != along]
    points = list(points_of(runs, axes))
    if len(points) > _MOST_STAGES:
        raise InputError(f"it draws at most {_MOST_STAGES} settings; choose some with `at`")
    trained = [bool(parameter_of(point, "recurrent_trials")) for point in points]
    if len(set(trained)) < len(points):
        return [(", ".join(settings_at(point, axes)), None, point) for point in points]
    named = {False: ("Readout alone", GREY), True: ("Innate training", THINGS["innate_net"].colour)}
    return [(*named[stage], point) for stage, point in zip(trained, points, strict=True)]

"""One plain name and one colour for each thing, in every figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.typing import ColorType

from timingnets.figures import style


@dataclass(frozen=True)
class Thing:
    name: str
    colour: str


_TIMING_NET = Thing("Timing net", style.BLUE)
# By the value that YAML uses. A key `axis=value` holds on that axis alone.
THINGS = {
    "animals": Thing("Animals", style.BLACK),
    "timing_net": _TIMING_NET,
    "scaling=none": Thing("Plain net", _TIMING_NET.colour),
    "nodes=critical": Thing("Critical nodes", _TIMING_NET.colour),
    "nodes=leaky": Thing("Leaky nodes", style.ROSE),
    "adaptive_delays": Thing("Adaptive delays", style.FOREST),
    "learned_rates": Thing("Learned rates", style.RED),
    "multi_rate": Thing("Multi-rate bank", style.GREEN),
    "slow_nodes": Thing("Slow nodes", style.PURPLE),
    "preset": Thing("Preset weights", style.ORANGE),
    "proportional_learning": Thing("Proportional learning", style.SKY),
    "proportional_steps": Thing("Proportional steps", style.GREY),
    "variant=extended": Thing("Extended net", style.ORANGE),
    #
    "set": Thing("SET", style.INDIGO),
    "bet": Thing("BeT", style.OLIVE),
    "let": Thing("LeT", style.TEAL),
    "hybrid_let": Thing("Hybrid LeT", style.FOREST),
    "spectral": Thing("Spectral timing", style.VIOLET),
    "oscillators": Thing("Oscillators", style.SAND),
    "diffusion": Thing("Diffusion", style.WINE),
    #
    "reservoir": Thing("Reservoir", style.GREEN),
    "innate_net": Thing("Innate net", style.PURPLE),
    "lens_net": Thing("Lens network", style.ORANGE),
    "type=srn": Thing("Within each tick (SRN)", style.GREY),
    "type=srbptt": Thing("Through time (SRBPTT)", style.ORANGE),
    "rate_net": Thing("Rate net", style.INDIGO),
    "spiking_net": Thing("Spiking net", style.ROSE),
}
EDGES = {"start": style.GREEN, "stop": style.PURPLE}  # of a run of responses
_AXES_OF_THINGS = (None, "model", "timer", "scaling", "experiment")

# Parameters whose own names, with spaces, would not do on an axis.
AXES = {
    "hidden_size": "hidden nodes",
    "food_rate": "learning constant with food",
    "extinction_rate": "learning constant without food",
    "scaling": "net",
    "learn_in_probes": "learning in probes",
    "background": "background input",
    "trace_ms": "decay time of the weight change",
    "settled_share": "share of the learning rate that remains",
    "background_hz": "background input",
    "size": "neurons",
    "time_constant_ms": "time constant",
    "readout_fraction": "share of neurons read out",
    "lead_in_ms": "lead-in",
    "boundary_ms": "boundary",
    "interval_ms": "interval",
    "group_crit_required": "criterion required",
    "recurrent_trials": "innate training",
}


def thing_of(value: object, axis: str | None = None) -> Thing | None:
    general = THINGS.get(str(value)) if axis in _AXES_OF_THINGS else None
    return THINGS.get(f"{axis}={value}", general)


def colours_of(values: Sequence[object], axis: str | None = None) -> list[ColorType]:
    """Each thing's own colour, and for other values the hues that are left."""
    things = [thing_of(value, axis) for value in values]
    taken = {thing.colour for thing in things if thing}
    hues = style.colours(things.count(None) + len(taken), ordered=False)
    free = (hue for hue in hues if hue not in taken)
    return [thing.colour if thing else next(free) for thing in things]

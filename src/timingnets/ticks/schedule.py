"""An example set as the tables that the kernels read, for one network and its clock."""

from array import array
from functools import cache
from typing import NamedTuple

import numpy as np

from timingnets.numerics.lanes import LANES
from timingnets.ticks.examples import Event, ExampleSet, UnitRange
from timingnets.ticks.layout import Array, NetworkLayout, record
from timingnets.ticks.network import Network
from timingnets.ticks.placing import Side

_EXAMPLE = record("first_event stop_event most_updates", "scale")
_EVENT = record(
    "min_ticks max_ticks grace_ticks first_input stop_input first_target stop_target",
    "default_input default_target",
)
_PIECE = record("first_unit units first_value stride")  # a sparse range's stride is 0


class EventSchedule(NamedTuple):
    examples: Array
    events: Array
    pieces: Array
    values: Array
    presented: Array  # whether each event has ever been


Fault = tuple[int, str]  # a place in the source, and a cause
Faults = dict[int, Fault]  # by the event that cannot be presented


class _Pieces:
    """The pieces and values of all ranges. Events often share ranges, and then share these."""

    def __init__(self, network: Network, wiring: NetworkLayout) -> None:
        self.starts = {
            kind: dict(zip(network.sizes, (wiring.groups[place] * LANES).tolist(), strict=True))
            for kind, place in (("input", "output"), ("output", "held_target"))
        }
        self.sides = {kind: Side.of(network, kind) for kind in ("input", "output")}
        self.rows: list[tuple[int, int, int, int]] = []
        self.values = array("d")
        self.known: dict[tuple[int, str], tuple[int, int, Fault | None]] = {}

    def of(self, ranges: tuple[UnitRange, ...], kind: str) -> tuple[int, int, Fault | None]:
        """Where their pieces start and stop, and their first fault."""
        key = id(ranges), kind  # the examples keep them alive
        if key not in self.known:
            first, fault = len(self.rows), None
            for given in ranges:
                if not fault and (cause := self.sides[kind].fault(given)):
                    fault = given.offset, cause
                stride = int(len(given.values) > 1)
                for group, unit, count, value in self.sides[kind].pieces(given):
                    place = len(self.values) + stride * value
                    self.rows.append((self.starts[kind][group] + unit, count, place, stride))
                self.values.extend(given.values)
            self.known[key] = first, len(self.rows), fault
        return self.known[key]


def schedule_of(
    examples: ExampleSet, network: Network, wiring: NetworkLayout
) -> tuple[EventSchedule, Faults]:
    @cache
    def in_ticks(least: float, most: float, grace: float) -> tuple[tuple[int, int, int], int]:
        ticks = network.event_ticks(*examples.times_of(Event(least, most, grace)))
        return ticks, network.longest_event(*ticks)

    pieces, faults = _Pieces(network, wiring), Faults()
    example_rows: list[tuple[float, ...]] = []
    event_rows: list[tuple[float, ...]] = []
    for example in examples:
        first, longest = len(event_rows), 0
        for event in example.events:
            inputs, targets = pieces.of(event.inputs, "input"), pieces.of(event.targets, "output")
            if fault := inputs[2] or targets[2]:
                faults[len(event_rows)] = fault
            ticks, most = in_ticks(*event[:3])
            defaults = event.default_input, event.default_target
            event_rows.append(ticks + inputs[:2] + targets[:2] + defaults)
            longest += most
        scale = example.frequency if network.pseudo_example_freq else 1.0
        longest = min(longest, network.updates_per_example)
        example_rows.append((first, len(event_rows), longest, scale))
    schedule = EventSchedule(
        np.array(example_rows, _EXAMPLE),
        np.array(event_rows, _EVENT),
        np.array(pieces.rows, _PIECE),
        np.array(pieces.values),
        np.zeros(len(event_rows), bool),
    )
    return schedule, faults

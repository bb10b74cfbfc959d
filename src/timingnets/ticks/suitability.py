"""Whether an example set suits a network. Planning reads this.

Lens runs any set on any network, and so gives scores that mean nothing without a word.

We refuse a set if all its inputs, or all its targets, name groups that the network lacks; if it
trains with no input, or no target outside graceTime; if a `;` too many makes an empty example among
others; or if an event's minTime is above 1, and its maxTime is the default of 1.
"""

import math
from collections.abc import Iterator

from timingnets.errors import InputError, unknown
from timingnets.ticks.clock import NEVER
from timingnets.ticks.examples import Event, Example, ExampleSet, UnitRange
from timingnets.ticks.network import Network
from timingnets.ticks.placing import Side

_SIDES = {"inputs": "input", "targets": "output"}
_ANYWAY = "`check_examples: false` runs it anyway, as Lens does"


def check_suits(examples: ExampleSet, network: Network) -> None:
    """Refuse a set whose events could never end, or that the network would mostly ignore."""
    if network.intervals is None:
        _check_events_end(examples, network)
    if network.check_examples:
        _check_data_arrives(examples, network)
        _check_none_is_stray(examples)
        if not (examples.has_max_time or network.boltzmann):
            _check_min_times_are_served(examples)


def check_teaches(examples: ExampleSet, network: Network) -> None:
    """Refuse to train on a set that gives no input, or in which no tick is scored on a target."""
    for field, kind in _SIDES.items():
        if network.groups_of(kind) and not _mentions(examples, field):
            raise InputError(f"{examples.source.name} gives no {field} to train on; {_ANYWAY}")
    outputs, has_targets = Side.of(network, "output"), False
    for example in examples:
        for event in example.events:
            if outputs.has_values(event.default_target, event.targets):
                _, most, grace = network.event_ticks(*examples.times_of(event))
                if network.boltzmann or grace < min(max(most, 1), network.updates_per_example):
                    return
                has_targets = True
    cause = "every event with targets ends within its graceTime" if has_targets else "all are NaN"
    raise InputError(f"{examples.source.name} gives no target to train on: {cause}; {_ANYWAY}")


def ignored_ranges(examples: ExampleSet, network: Network) -> int:
    """How many of the set's ranges name a group that is not on their side of the network."""
    sides = {field: Side.of(network, kind) for field, kind in _SIDES.items()}
    return sum(
        side.ignores(given) for field, side in sides.items() for given in _ranges(examples, field)
    )


def _ranges(examples: ExampleSet, field: str) -> Iterator[UnitRange]:
    for example in examples:
        for _, name, ranges in example.edits:
            if name == field:
                yield from ranges


def _mentions(examples: ExampleSet, field: str) -> bool:
    """Whether the set has an entry for inputs, or for targets, or gives them a default."""
    default = f"default_{field[:-1]}"
    return any(
        getattr(example.inherited, default) != 0
        or any(name in (field, default) for _, name, _ in example.edits)
        for example in examples
    )


def _check_data_arrives(examples: ExampleSet, network: Network) -> None:
    for field, kind in _SIDES.items():
        side, first = Side.of(network, kind), next(_ranges(examples, field), None)
        if first and all(map(side.ignores, _ranges(examples, field))):
            named = unknown(f"{kind} group", first.group, dict(side.groups))
            cause = f"none of the file's {field} would reach the network: {named}"
            raise examples.source.error(first.offset, cause)


def _check_none_is_stray(examples: ExampleSet) -> None:
    """A ; too many makes an example of defaults, which would be taught and scored."""
    stray = next((one for one in examples if examples.source.text[one.offset] == ";"), None)
    if stray and any(example.edits for example in examples):
        cause = "this ; makes an example with nothing in it; remove it, or give the example a name"
        raise examples.source.error(stray.offset, cause)


def _timed_events(examples: ExampleSet) -> Iterator[tuple[Example, Event]]:
    """Each event, but only the first of an example whose lists set no times."""
    for example in examples:
        timed = any(name.endswith("_time") for _, name, _ in example.edits)
        for event in example.events if timed else [example.inherited]:
            yield example, event


def _check_events_end(examples: ExampleSet, network: Network) -> None:
    for example, event in _timed_events(examples):
        least, most, _ = network.event_ticks(*examples.times_of(event))
        if most == NEVER or (network.boltzmann and least == NEVER):
            time = "maxTime" if most == NEVER else "minTime"
            cause = f"an event here never reaches its {time}; give it one, or set `intervals`"
            raise examples.source.error(example.offset, cause)


def _check_min_times_are_served(examples: ExampleSet) -> None:
    for example, event in _timed_events(examples):
        least, most, _ = examples.times_of(event)
        if math.isnan(event.max_time) and least > most:
            cause = f"an event here has a minTime of {least:g}, but the default maxTime of {most:g}"
            raise examples.source.error(example.offset, f"{cause} would end it first; add a max:")

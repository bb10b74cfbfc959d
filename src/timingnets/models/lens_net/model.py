"""The protocols, variables and costs of Lens networks."""

import math

from timingnets.core.declarations import Cost, Model, Protocol, Variable
from timingnets.models.lens_net.example_files import event_count, examples_in, most_ticks
from timingnets.models.lens_net.parameters import (
    ExamplesParameters,
    FileParameters,
    GradientParameters,
    LensDiscriminationParameters,
)
from timingnets.numerics.widths import LANES
from timingnets.parameters import InputFile
from timingnets.ticks.network import Network, Training

_SECONDS_PER_RUN = 2e-3
_SECONDS_PER_EVENT = 5e-6  # to prepare it
_BYTES_PER_EVENT = 600
_BYTES_PER_CHARACTER = 6  # of an example file
_BYTES_PER_LINK = 72  # weights, derivatives, steps, mirror and the places of each


def _padded(units: int) -> int:
    return LANES * math.ceil(units / LANES)


def _tick_seconds(network: Network, together: int) -> float:
    """One example's tick, forward only. Fewer than four examples take as long as four."""
    sizes = network.sizes
    links = sum(sizes[p.sender] * _padded(sizes[p.receiver]) for p in network.projections)
    units = sum(map(_padded, sizes.values()))
    return (3e-8 + 3.5e-11 * links) * max(1, 4 / together) + 2e-10 * units


def _training_cost(network: Network, training: Training, examples: int, ticks: float) -> Cost:
    """`ticks` is the length of a typical example."""
    batch = training.batch_size or examples
    update = 2.5 * batch * ticks * _tick_seconds(network, batch) + 2e-9 * network.links
    frame = 8 * 2 * sum(map(_padded, network.sizes.values()))
    history = frame * min(2 * ticks, network.max_ticks)
    working = _BYTES_PER_LINK * network.links + max(history, min(LANES * history, 64e6))
    seconds = _SECONDS_PER_RUN + 3e-8 * network.links + training.updates * update
    return Cost(seconds, 8 * training.updates, working + 32 * batch)


def _pass_seconds(p: FileParameters, file: InputFile) -> float:
    return 5e-5 + most_ticks(file, p, p.max_time) * _tick_seconds(p, len(examples_in(file)))


def _file_cost(p: FileParameters, seconds: float, numbers: float) -> Cost:
    """Training, and the `seconds` and stored `numbers` of what follows it."""
    count, events = len(examples_in(p.examples)), sum(map(event_count, p.files.values()))
    characters = sum(len(examples_in(file).source.text) for file in p.files.values())
    cost = _training_cost(p, p, count, most_ticks(p.examples, p, p.max_time) / count)
    return Cost(
        cost.seconds + _SECONDS_PER_EVENT * events + seconds,
        cost.result_bytes + 8 * numbers,
        cost.working_bytes + _BYTES_PER_EVENT * events + _BYTES_PER_CHARACTER * characters,
    )


def _examples_cost(p: ExamplesParameters) -> Cost:
    count = len(examples_in(p.tested))
    ticks = most_ticks(p.tested, p, p.max_time) / count
    inputs, outputs = (sum(g.size for g in p.groups_of(kind)) for kind in ("input", "output"))
    numbers = 4 * count + ticks * (2 + inputs + 2 * outputs)
    numbers += p.boltzmann * ticks * (2 + sum(g.size for g in p.groups_of("hidden")))
    numbers += p.record_activations * 3 * ticks * sum(p.sizes.values())
    numbers += p.record_weights * sum(p.sizes.values()) ** 2
    return _file_cost(p, _pass_seconds(p, p.tested), numbers)


def _gradient_cost(p: GradientParameters) -> Cost:
    passes = 2 * min(p.checked_weights, p.links) + 4
    return _file_cost(p, passes * (_pass_seconds(p, p.examples) + 1e-8 * p.links), 4)


def _discrimination_cost(p: LensDiscriminationParameters) -> Cost:
    network, ticks = p.network, p.decided_ms / p.interval_ms * p.ticks_per_interval
    cost = _training_cost(network, p, max(1, p.training_trials), ticks)
    intervals = min(p.test_trials, p.longest_ms - p.shortest_ms)
    unlike = min(p.test_trials, intervals * (p.onset_jitter_ms + 1))
    testing = unlike * (2e-4 + ticks * _tick_seconds(network, 1))
    return Cost(
        cost.seconds + 1.5e-4 * p.training_trials + testing,
        cost.result_bytes + 8 * (intervals + p.record_activations * p.hidden_size * ticks),
        cost.working_bytes + 9 * _BYTES_PER_EVENT * (p.training_trials + unlike),
    )


_TRAINING = {
    "training_error": Variable("batch error before its update", dims=("batch",)),
    "diverged": Variable("run diverged"),
}
_LEFT_OUT = {
    "cut_examples": Variable("examples that the time limit cut short"),
    "cut_training_examples": Variable("training examples that the time limit cut short"),
    "ignored_ranges": Variable("ranges that name a group which the network lacks"),
}
_UNIT_ACTIVITY = Variable("output", dims=("unit", "step"))
_BATCH = {"batch": Variable("weight update")}

LENS_NET = Model(
    name="lens_net",
    summary="Backpropagation networks and Boltzmann machines on Lens's ticks and events",
    presets={"task": LensDiscriminationParameters.task_defaults},
)

EXAMPLES = Protocol(
    model=LENS_NET,
    name="examples",
    summary="Train a network on an example file, then run it and trace one example",
    parameters=ExamplesParameters,
    cost=_examples_cost,
    curve="output",
    variables={
        "output": Variable("output", dims=("unit", "time")),
        "target": Variable("target", dims=("unit", "time")),
        "input": Variable("input", dims=("input_unit", "time")),
        "unit_activity": _UNIT_ACTIVITY,
        "hidden_output": Variable("hidden output", dims=("hidden_unit", "time")),
        "phase": Variable("phase: 0 positive, 1 release, 2 negative", dims=("time",)),
        "gain": Variable("gain", dims=("time",)),
        "running_event": Variable("event", dims=("time",)),
        "criterion_met": Variable("criterion is met", dims=("time",)),
        "unit_criterion": Variable("criterion", dims=("unit",)),
        "event_min_time": Variable("minTime, rounded to ticks", "intervals", ("event",)),
        "event_max_time": Variable("maxTime, rounded to ticks", "intervals", ("event",)),
        "event_grace_time": Variable("graceTime, rounded to ticks", "intervals", ("event",)),
        "error": Variable("error over all examples"),
        "accuracy": Variable("share of examples correct"),
        "example_error": Variable("error", dims=("example",)),
        "example_ticks": Variable("length", "ticks", ("example",)),
        "example_events": Variable("events started", dims=("example",)),
        "example_correct": Variable("example is correct", dims=("example",)),
        "weight": Variable("weight", dims=("receiver", "sender")),
        **_LEFT_OUT,
        **_TRAINING,
    },
    dimensions={
        "time": Variable("time", "intervals"),
        "step": Variable("time", "ticks"),
        "unit": Variable("output unit"),
        "input_unit": Variable("input unit"),
        "hidden_unit": Variable("hidden unit"),
        "event": Variable("event"),
        "example": Variable("example"),
        "receiver": Variable("receiving unit"),
        "sender": Variable("sending unit"),
        **_BATCH,
    },
)

GRADIENT = Protocol(
    model=LENS_NET,
    name="gradient",
    summary="Compare backpropagation with finite differences",
    parameters=GradientParameters,
    cost=_gradient_cost,
    curve="training_error",
    variables={
        "gradient_error": Variable("relative error of the gradient"),
        "history_memory": Variable("history of one example", "kB"),
        "longest_example": Variable("updates in the longest example", "ticks"),
        **_LEFT_OUT,
        **_TRAINING,
    },
    dimensions=_BATCH,
)

DISCRIMINATION = Protocol(
    model=LENS_NET,
    name="discrimination",
    summary="Learn the reservoir's task, on the same trials, by backpropagation through time",
    parameters=LensDiscriminationParameters,
    cost=_discrimination_cost,
    curve="long_choices",
    variables={
        "accuracy": Variable("accuracy on new trials"),
        "unseen_accuracy": Variable("accuracy on trials that training never had"),
        "long_choices": Variable('share of "long" choices', dims=("interval",)),
        "unit_activity": _UNIT_ACTIVITY,
        **_TRAINING,
    },
    dimensions={
        "interval": Variable("interval", "ms"),
        "unit": Variable("hidden unit"),
        "step": Variable("time from the first pulse", "ticks"),
        **_BATCH,
    },
)

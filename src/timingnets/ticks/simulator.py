"""A network with its weights: run it, trace it, differentiate it and train it."""

import time
from dataclasses import dataclass
from typing import Literal

import numpy as np

from timingnets.errors import InputError, unknown
from timingnets.numerics.lanes import LANES, aligned_zeros
from timingnets.ticks import boltzmann, engine
from timingnets.ticks.examples import ExampleSet
from timingnets.ticks.layout import Array, Weights, lay_out
from timingnets.ticks.learning import Lesson, Rule
from timingnets.ticks.network import Network, Training
from timingnets.ticks.presenting import DIFFERENTIATE, LEARN, OUTCOME, TEST, TRAIN
from timingnets.ticks.schedule import EventSchedule, Faults, schedule_of
from timingnets.ticks.suitability import check_suits, check_teaches
from timingnets.ticks.workspace import Workspace, frames_of, workspace_for

Mode = Literal["test", "train"]  # which criterion applies
_MODES = {"test": TEST, "train": TRAIN}
_NO_RULE = Rule(0.0, 0.0, 0.0, False, 0.0, 0.0, False)
_SETS_KEPT = 8  # so that testing between spells of training prepares nothing again
_SECONDS_AWAY = 0.25  # Ctrl-C is only noticed between calls of a kernel


@dataclass(frozen=True)
class ExampleOutcomes:
    """A value for each example."""

    error: Array
    ticks: Array  # with a continuous network's tick 0
    events: Array  # how many were started
    correct: Array
    has_targets: Array  # an example without any is correct whatever the network does
    cut: Array  # whether the limit of `intervals` stopped it early

    @property
    def accuracy(self) -> float:
        """The share correct among the examples that have targets, or NaN if none has."""
        return float(self.correct[self.has_targets].mean()) if self.has_targets.any() else np.nan


@dataclass(frozen=True)
class Trace:
    """One example, with a row for each tick. A continuous network's tick 0 has event -1."""

    time: Array  # at the tick's end, in intervals
    event: Array
    criterion_met: Array  # in a Boltzmann machine, whether it has settled
    outputs: dict[str, Array]  # (tick, unit) for every group
    targets: dict[str, Array]  # for output groups; NaN during grace
    phase: Array | None = None  # of a Boltzmann machine: 0 positive, 1 release, 2 negative
    gain: Array | None = None  # and the network's gain, which is NaN at the release


@dataclass
class _Scheduled:
    examples: ExampleSet
    schedule: EventSchedule
    faults: Faults
    trained: bool = False
    next_example: int = 0  # for training

    def refuse_faulty_events(self) -> None:
        """As in Lens, a unit that does not exist is an error only once its event is presented."""
        for event, (offset, cause) in self.faults.items():
            if self.schedule.presented[event]:
                self.schedule.presented[:] = False
                raise self.examples.source.error(offset, cause)


class Simulator:
    """Runs a Lens network, after D. Rohde's manual page "Special Topics: Time and Events".

    On each tick a hidden or output unit takes x = W y + bias from its senders' outputs y, then

        y = f(x)                          without integration,
        y += r (f(x) - y)                 with output integration,
        z += r (x - z), and y = f(z)      with input integration,

    where f is the logistic and r = dt * group dt_scale * unit dt_scale, per tick. All are pure
    numbers. A soft-max has exp(x) / Σ exp(x) for f. `ticks.boltzmann` describes those machines.

    Args:
        network: The groups, projections and clock.
        random: A seed or a generator, for the weights that the network does not give.

    >>> from timingnets.ticks import parse_examples
    >>> network = Network(
    ...     type="continuous", intervals=3, ticks_per_interval=4,
    ...     groups=[{"name": "in", "size": 1, "kind": "input"},
    ...             {"name": "out", "size": 1, "kind": "output"}],
    ...     projections=["in -> out"],
    ... )
    >>> examples = parse_examples("min:2 max:3 grace:1; I: 0 T: 1; I: 1 T: 0;")
    >>> simulator = Simulator(network)
    >>> errors = simulator.train(examples, Training(updates=50))
    >>> simulator.run(examples).correct.tolist()
    [True, True]
    """

    def __init__(self, network: Network, random: int | np.random.Generator = 1) -> None:
        self._network = network
        self._wiring, self._places = lay_out(network)
        self._steps = aligned_zeros(self._wiring.weights.shape)
        self._scheduled: list[_Scheduled] = []
        generator, weights = np.random.default_rng(random), self.weights
        for array in weights.arrays():
            array[:] = network.weight_range * generator.uniform(-1, 1, array.shape)
        for group in network.groups:
            if group.biases is not None:
                weights.biases[group.name][:] = group.biases
        for projection in network.projections:
            if projection.weights is not None:
                weights.projections[projection.sender, projection.receiver][:] = projection.weights
        self.weights = weights

    @property
    def network(self) -> Network:
        return self._network

    @property
    def weights(self) -> Weights:
        """A copy. Assign to this to change them, or to move them to a network on another clock."""
        return self._places.at(self._wiring.weights)

    @weights.setter
    def weights(self, weights: Weights) -> None:
        flat, places = self._wiring.weights.reshape(-1), self._places
        if weights.shapes() != places.shapes():
            raise InputError(f"these weights do not fit a network that has {places.shapes()}")
        for name, where in places.biases.items():
            flat[where] = weights.biases[name]
        for ends, where in places.projections.items():
            flat[where] = weights.projections[ends]
        self._wiring.mirrored[:] = flat[self._wiring.mirror_places]

    def run(self, examples: ExampleSet, mode: Mode = "test") -> ExampleOutcomes:
        """One pass over the examples, without learning."""
        work = workspace_for(self._wiring, 1, len(examples))
        done = self._pass(examples, work, 0, len(examples), _mode(mode))[0]
        ticks = done["updates"] + self.network.continuous
        flags = (done[name] == 1 for name in ("correct", "targeted", "cut"))
        return ExampleOutcomes(done["error"], ticks, done["events"], *flags)

    def trace(self, examples: ExampleSet, index: int = 0, mode: Mode = "test") -> Trace:
        """Every tick of one example, whatever the history length."""
        network, index = self.network, range(len(examples))[index]
        chosen = self._prepared(examples).schedule.examples[index]
        work = workspace_for(self._wiring, chosen["most_updates"], 1)
        updates = self._pass(examples, work, index, 1, _mode(mode))[0]["updates"][0]
        frames, notes = frames_of(work, self._wiring)[:, 0], work.notes[0]
        frames[0, self._wiring.shape[0]["blocks"] * LANES :] = np.nan
        notes["event"][0] = chosen["first_event"] - 1
        slots = np.arange(not network.continuous, updates + 1)

        def by_group(part: str, kind: str | None) -> dict[str, Array]:
            starts = self._wiring.groups[part] * LANES
            return {
                group.name: frames[slots, start : start + group.size]
                for group, start in zip(network.groups, starts, strict=True)
                if kind is None or group.serves_as(kind)
            }

        return Trace(
            slots / network.ticks_per_interval,
            notes["event"][slots] - chosen["first_event"],
            notes["criterion_met"][slots] == 1,
            by_group("output", None),
            by_group("target", "output"),
            *(notes[name][slots] for name in ("phase", "gain") if network.boltzmann),
        )

    def gradient(self, examples: ExampleSet) -> Weights:
        """The derivatives that training would use for these examples as one batch."""
        work = self._workspace_to_learn(examples, len(examples))
        sums = self._pass(examples, work, 0, len(examples), DIFFERENTIATE)[1]
        return self._places.at(sums * self._gradient_scale)

    def history_bytes(self, examples: ExampleSet) -> int:
        """The memory that holds one example's past ticks for backpropagation."""
        return frames_of(self._workspace_to_learn(examples, 1), self._wiring).nbytes

    def train(self, examples: ExampleSet, training: Training | None = None) -> Array:
        """Update the weights, and return each batch's error before its update.

        A further call goes on with the same momentum and, for the same set, the next example.
        """
        training = training or Training()
        prepared, batch = self._prepared(examples), training.batch_size or len(examples)
        rule = Rule(
            training.learning_rate,
            0.0 if training.algorithm == "steepest" else training.momentum,
            training.weight_decay,
            training.algorithm == "dougsMomentum",
            self._gradient_scale,
            training.criterion,
            any(map(self.network.has_criterion, self.network.groups)),
        )
        if training.updates and self.network.check_examples and not prepared.trained:
            check_teaches(examples, self.network)
            prepared.trained = True
        work, errors = self._workspace_to_learn(examples, batch), np.empty(training.updates)
        scratch = np.zeros(batch, OUTCOME), aligned_zeros(self._steps.shape), self._steps
        done, stretch, over = 0, 1, False
        while done < training.updates and not over:
            began, ahead = time.monotonic(), errors[done : done + stretch]
            lesson = Lesson(rule, *scratch, ahead)
            made, over = self._run(prepared, work, prepared.next_example, LEARN, lesson)
            prepared.next_example = (prepared.next_example + made * batch) % len(examples)
            done += made
            stretch *= 4 if time.monotonic() - began < _SECONDS_AWAY else 1
        return errors[:done]

    @property
    def _gradient_scale(self) -> float:
        """Lens divides the error by the ticks per interval, but only continuous derivatives."""
        return 1 / self.network.ticks_per_interval if self.network.continuous else 1.0

    def _prepared(self, examples: ExampleSet) -> _Scheduled:
        if not examples:
            raise InputError("there are no examples to run")
        found = next((known for known in self._scheduled if known.examples is examples), None)
        if not found:
            check_suits(examples, self.network)
            found = _Scheduled(examples, *schedule_of(examples, self.network, self._wiring))
        others = [known for known in self._scheduled if known is not found]
        self._scheduled = [found, *others][:_SETS_KEPT]
        return found

    def _workspace_to_learn(self, examples: ExampleSet, batch: int) -> Workspace:
        longest = self._prepared(examples).schedule.examples["most_updates"].max()
        network = self.network
        remembered = min(longest, network.effective_history) if network.through_time else 1
        return workspace_for(self._wiring, remembered, batch)

    def _pass(
        self, examples: ExampleSet, work: Workspace, first: int, count: int, mode: int
    ) -> tuple[Array, Array]:
        prepared, outcomes = self._prepared(examples), np.zeros(count, OUTCOME)
        gradient = aligned_zeros(self._steps.shape if mode == DIFFERENTIATE else (0, LANES))
        lesson = Lesson(_NO_RULE, outcomes, gradient, self._steps, np.zeros(1))
        self._run(prepared, work, first, mode, lesson)
        return outcomes, gradient

    def _run(
        self, prepared: _Scheduled, work: Workspace, first: int, mode: int, lesson: Lesson
    ) -> tuple[int, bool]:
        run_batches = boltzmann.run_batches if self.network.boltzmann else engine.run_batches
        done = run_batches(self._wiring, prepared.schedule, work, first, mode, lesson)
        prepared.refuse_faulty_events()
        return done


def _mode(mode: str) -> int:
    if mode not in _MODES:
        raise InputError(unknown("mode", mode, _MODES))
    return _MODES[mode]

"""What a claim asks, in a form that outlives the code that answers it.

Parameters are compared one by one. One that has since gone, or that is new and left at its
default, is a change of code and not of the question: the default run shows whether it mattered.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from timingnets.config.loading import Config
from timingnets.config.variations import narrowed
from timingnets.parameters import portable
from timingnets.plan.job import fingerprint

_TAG = 5  # hexadecimal digits for a parameter's name, and as many for its values


@dataclass(frozen=True)
class Question:
    frame: str  # a hash of the test, its options, and each role's model, protocol and seeds
    values: dict[str, str]  # a hash of each resolved parameter's values, in all the runs read
    given: set[str]  # the parameters that the config sets

    def as_data(self) -> dict[str, str]:
        tags = (_tag(name) + values for name, values in self.values.items())
        return {"frame": self.frame, "parameters": " ".join(sorted(tags))}

    def change_since(self, recorded: Mapping[str, str]) -> str:
        """How it differs from an earlier question's data; empty if it is the same question."""
        if recorded["frame"] != self.frame:
            return "its test, options, models, protocols or seeds have changed"
        before = {tags[:_TAG]: tags[_TAG:] for tags in recorded["parameters"].split()}
        changed = [
            name
            for name, values in self.values.items()
            if before.get(_tag(name), "" if name in self.given else values) != values
        ]
        return f"{', '.join(changed)} changed" if changed else ""


def question_of(config: Config, claim: str) -> Question:
    settings, sections = config.claims[claim].settings, config.merged.sections
    frame: list[Any] = [settings.test, settings.options]
    values: dict[str, list[Any]] = {}
    given: set[str] = set()
    for role, reading in enumerate(settings.reads.values()):
        runs = narrowed(config.experiments[reading.experiment], [reading.at])
        written = sections["experiments"][reading.experiment]
        models = runs.axes.get("model", written["model"])
        frame.append([models, runs.protocol_name, runs.seed, runs.replicates, reading.at])
        for place, (point, unused) in enumerate(zip(runs.points, runs.unused, strict=True)):
            used = {k: v for k, v in point.items() if k not in unused and k != "model"}
            for name, value in _leaves(portable(used)):
                values.setdefault(name, []).append((role, place, value))
        shared = (sections["models"].get(model, {}) for model in runs.models)
        given.update(
            name for part in (written.get("set", {}), *shared) for name, _ in _leaves(part)
        )
        given.update(runs.axes)
    return Question(fingerprint(frame), {k: _tag(own) for k, own in values.items()}, given)


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each value within nested settings, such as a schedule, under a dotted name."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        yield name, len(value)
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{name}.{key}" if name else key)
    else:
        yield name, value


def _tag(data: Any) -> str:
    return fingerprint(data)[:_TAG]

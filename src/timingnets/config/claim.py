"""A claim in YAML: a statement, where it comes from, and the experiments that its test reads."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from timingnets.config.reading import Keys, as_list
from timingnets.config.schema import Blame
from timingnets.core import registry
from timingnets.errors import InputError, unknown
from timingnets.parameters import KeyedError, Settings

_ONLY_ROLE = ""
HasAxis = Callable[[str, str], bool]  # from an experiment's name and an axis's


@dataclass(frozen=True)
class ClaimTest:
    """What a function under `@claim` takes."""

    summary: str
    roles: tuple[str, ...]
    options: tuple[str, ...]
    required: tuple[str, ...]  # the options with no default


class RoleRuns(Settings):
    """The runs, or the lab data, that fill one role."""

    experiment: str = Field(default="", description="An experiment's name")
    dataset: str = Field(
        default="", description="Or a dataset's; its axes are its groups and conditions"
    )
    at: dict[str, Any] = Field({}, description="The value, or the values, to keep on each axis")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"experiment": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _reads_one(self) -> Self:
        if bool(self.experiment) == bool(self.dataset):
            raise KeyedError("experiment", "give an experiment or a dataset, and not both")
        return self


def _by_role(given: Any) -> Any:
    has_roles = isinstance(given, dict) and not given.keys() & {"experiment", "dataset"}
    return given if has_roles else {_ONLY_ROLE: given}


def _by_parameter(given: Any) -> Any:
    if isinstance(given, dict):
        return given
    items = (item if isinstance(item, dict) else {item: None} for item in as_list(given))
    return {name: values for item in items for name, values in item.items()}


Reads = Annotated[dict[str, RoleRuns], BeforeValidator(_by_role, str | RoleRuns | dict[str, Any])]
# Each parameter with the neighbouring values to try, or None for a fifth less and a fifth more.
Tuned = Annotated[
    dict[str, list[Any] | None], BeforeValidator(_by_parameter, list[Any] | dict[str, Any])
]


class Control(Settings):
    name: str = Field(description="The wrong model, ablation or null, in words")
    reads: Reads = Field(description="Its runs; roles that are left out keep the claim's own")


class ClaimSettings(Settings):
    says: str = Field(description="The statement")
    source: str = Field("", description="Where it stands")
    origin: Literal["source", "cited", "ours"] = Field(
        "ours", description="Who says it: the study's own text, another publication, or you"
    )
    basis: Literal["prediction", "tuned", "built_in"] = Field(
        description="Whether nothing was chosen to meet it, something was, or it cannot fail"
    )
    test: str | None = Field(None, description="The function that measures it; by default its id")
    reads: Reads = Field(
        description="An experiment or a dataset, or one for each of the test's roles"
    )
    over: dict[str, list[Any] | dict[str, dict[str, Any] | None]] = Field(
        {}, description="An axis and its values; each gets a verdict, and may have keys of its own"
    )
    repeats: str | None = Field(
        None, description="A claim that tests the same statement, and is counted in its place"
    )
    options: dict[str, Any] = Field({}, description="The test's keyword arguments")
    control: Control | None = Field(None, description="Runs that the claim must reject")
    figure: str | None = Field(None, description="The figure that shows it")
    tuned: Tuned | None = Field(
        None, description="Parameters that `robustness` moves; by default the study's"
    )

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if self.origin != "ours" and not self.source:
            raise KeyedError("source", "is missing; say where the statement stands")
        return self

    @property
    def experiments(self) -> list[str]:
        return experiments_of(self.reads)

    @property
    def datasets(self) -> list[str]:
        """Those of its control too."""
        reads = (*self.reads.values(), *(self.control.reads.values() if self.control else ()))
        return sorted({reading.dataset for reading in reads} - {""})

    def as_task(self, with_control: bool = False) -> dict[str, Any]:
        """All that decides its verdict, as JSON data. Roles are in the test's order."""
        control = self.control.reads if with_control and self.control else None
        return {
            "test": self.test,
            "options": self.options,
            "reads": [reading.model_dump() for reading in self.reads.values()],
            "control": control and [reading.model_dump() for reading in control.values()],
        }


def experiments_of(reads: Mapping[str, RoleRuns]) -> list[str]:
    return sorted({reading.experiment for reading in reads.values()} - {""})


def bind(name: str, claim: ClaimSettings, blame: Blame, has_axis: HasAxis) -> ClaimSettings:
    """`claim` checked against its test, with every role named, in the test's order.

    Its value of the axis under `over` is kept in each experiment that has that axis.
    """
    try:
        test: ClaimTest = registry.find("claim", claim.test or name).declaration
    except InputError as error:
        raise blame(("test",), str(error).replace("unknown claim", "unknown test")) from None
    for option in claim.options.keys() - set(test.options):
        raise blame(("options", option), unknown("option", option, test.options))
    for option in set(test.required) - claim.options.keys():
        raise blame(("options", option), "is missing")

    def narrowed(reading: RoleRuns) -> RoleRuns:
        ranged = {axis: next(iter(values)) for axis, values in claim.over.items()}
        kept = {axis: value for axis, value in ranged.items() if has_axis(reading.experiment, axis)}
        return reading.model_copy(update={"at": kept | reading.at})

    def filled(given: Reads, defaults: Reads, *keys: str) -> Reads:
        given = {role: narrowed(reading) for role, reading in given.items()}
        return _fill(test.roles, given, defaults, keys, blame)

    reads = filled(claim.reads, {}, "reads")
    control = claim.control and claim.control.model_copy(
        update={"reads": filled(claim.control.reads, reads, "control", "reads")}
    )
    if control and control.reads == reads:
        raise blame(("control", "reads"), "are the claim's own runs; a control needs others")
    return claim.model_copy(update={"test": claim.test or name, "reads": reads, "control": control})


def _fill(
    roles: tuple[str, ...],
    given: dict[str, RoleRuns],
    defaults: dict[str, RoleRuns],
    keys: Keys,
    blame: Blame,
) -> dict[str, RoleRuns]:
    filled = defaults | {role or roles[0]: reading for role, reading in given.items()}
    for role in filled.keys() - set(roles):
        raise blame((*keys, role), unknown("role", role, roles))
    if missing := [role for role in roles if role not in filled]:
        raise blame(keys, f"the test has the roles {', '.join(roles)}; give {missing[0]} its runs")
    return {role: filled[role] for role in roles}

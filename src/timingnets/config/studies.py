"""Studies: which files make up a config, and what each says of itself."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import Field

from timingnets.config.claim import Tuned
from timingnets.config.reading import Keys, Layer, read_layer
from timingnets.config.references import Cited
from timingnets.config.schema import Names, includes, validated
from timingnets.core.plugins import load_plugins
from timingnets.errors import InputError, unknown
from timingnets.parameters import Settings

QUOTATION = re.compile(r"\{([a-z][\w-]* (?:/ [^{}]+|verdict))\}")  # of a result, in a finding


class Unclaimed(Settings):
    """A statement or figure of the source that no claim tests."""

    says: str = Field(description="The statement, in your own words")
    source: str = Field(description="Where it stands")
    because: str = Field(description="Why it has no claim")


class StudySettings(Settings):
    title: str | None = Field(None, max_length=300, description="Its heading in the gallery")
    summary: str = Field("", description="A few sentences on what it asks")
    finding: str = Field(
        "", description="What it found, in plain sentences; `{CLAIM / CHECK}` quotes a result"
    )
    rests_on: dict[str, Literal["reproduced", "differs", "inconclusive"]] = Field(
        {}, description="The verdicts that `finding` assumes, beside `result` and `departure`"
    )
    picture: str | None = Field(None, description="The figure that sums it up")
    source_figures: Names = Field([], description="Those of its figures that redraw the source's")
    result: str | None = Field(None, description="The claim that is its main result")
    departure: str | None = Field(None, description="The claim where it differs most")
    tuned: Tuned = Field({}, description="Its tuned parameters, for claims that list none")
    unclaimed: list[Unclaimed] = Field([], description="Statements of the source with no claim")
    references: Cited = Field(
        [], description="What its methods cite: built-in references' keys, or whole references"
    )
    borrows: dict[str, Names] = Field(
        {}, description="Experiments of built-in studies that it uses, by study"
    )


@dataclass(frozen=True)
class Study:
    name: str
    about: StudySettings
    layer: Layer
    built_in: bool

    @property
    def title(self) -> str:
        return self.about.title or self.name


def built_in_studies(root: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(root.glob("config/studies/*.yaml"))}


def gather(root: Path, given: Sequence[Layer]) -> tuple[list[Layer], list[Study]]:
    """Every layer in order, and the study of each that is one. Their plug-ins are loaded.

    The built-in datasets and studies come first, so that all of `given` can edit them.
    """
    available = built_in_studies(root)
    chooser = next((layer for layer in reversed(given) if "studies" in layer.data), given[0])
    studies = [
        _study(name, _read_study(available, name, chooser, "studies"), built_in=True)
        for name in dict.fromkeys(includes(chooser).studies)
    ]
    included = [study.layer for study in studies]
    for layer in given:
        studies.append(_study(_free_name(layer, studies), layer, built_in=False))
    datasets = [read_layer(path) for path in root.glob("config/datasets.yaml")]
    layers = [*datasets, *_borrowed(available, studies), *included, *given]
    for layer in layers:
        _load_plugins_of(layer)
    return layers, studies


def check_names_in(study: Study, defined: Collection[Keys]) -> None:
    """Its claims and figures must be `defined` by some file, though another may remove them."""
    about = study.about
    quoted = QUOTATION.findall(" ".join(about.finding.split()))
    named = {
        ("finding", "claims"): [what.split()[0] for what in quoted],
        ("rests_on", "claims"): list(about.rests_on),
        ("picture", "figures"): [about.picture] if about.picture else [],
        ("source_figures", "figures"): about.source_figures,
    }
    for (key, section), names in named.items():
        known = [name for own, name in defined if own == section]
        for name in set(names) - set(known):
            raise study.layer.error(("study", key), unknown(section[:-1], name, known))


def _study(name: str, layer: Layer, built_in: bool) -> Study:
    about = validated(
        StudySettings,
        layer.data.get("study", {}),
        lambda keys, cause: layer.error(("study", *keys), cause),
    )
    return Study(name, about, layer, built_in)


def _free_name(layer: Layer, studies: list[Study]) -> str:
    """A user's study is called after its file."""
    name = re.sub(r"[^a-z0-9_-]+", "_", Path(layer.name).stem.lower()).strip("_-") or "study"
    while any(study.name == name for study in studies):
        name = f"my_{name}"
    return name


def _read_study(available: dict[str, Path], name: str, asker: Layer, *keys: str) -> Layer:
    if name not in available:
        raise asker.error(keys, unknown("study", name, available))
    return read_layer(available[name])


def _borrowed(available: dict[str, Path], studies: list[Study]) -> list[Layer]:
    """For studies that are left out, layers with just the experiments that others use."""
    included = {study.name for study in studies if study.built_in}
    layers = []
    for study in studies:
        for lender, names in study.about.borrows.items():
            if lender not in included:
                keys = ("study", "borrows", lender)
                layer = _read_study(available, lender, study.layer, *keys)
                offered = layer.data["experiments"]
                for name in set(names) - offered.keys():
                    raise study.layer.error(keys, unknown("experiment", name, offered))
                layers.append(replace(layer, data={"experiments": {n: offered[n] for n in names}}))
    return layers


def _load_plugins_of(layer: Layer) -> None:
    for name in includes(layer).plugins:
        places = [folder / Path(name).expanduser() for folder in (layer.folder, Path.cwd())]
        try:
            load_plugins(next((path for path in places if path.is_file()), places[0]))
        except InputError as error:
            raise layer.error(("plugins",), str(error)) from None

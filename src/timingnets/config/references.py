"""Publications that a study's methods cite: the built-in ones, and a user's own."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from timingnets.config.reading import as_list, read_layer
from timingnets.config.schema import Names
from timingnets.core import sources
from timingnets.errors import unknown
from timingnets.parameters import Settings

FILE = sources.PACKAGE / "references.yaml"


class Reference(Settings):
    """A publication, in BibTeX's terms. Every value is plain text."""

    key: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_:-]*$", description="Its name in citations")
    type: Literal["article", "book", "incollection", "inproceedings", "manual", "misc"] | None = (
        Field(None, description="By default `article` if it has a journal, and else `misc`")
    )
    authors: Names = Field(min_length=1, description='Each as "Family, Given", in quotes')
    title: str = Field(description="Of the work itself")
    year: str | None = Field(None, description="Of publication")
    journal: str | None = Field(None, description="Where an article stands")
    booktitle: str | None = Field(None, description="Where a chapter or a conference paper stands")
    editors: Names | None = Field(None, description="Of that book")
    publisher: str | None = Field(None, description="Of a book")
    volume: str | None = Field(None, description="Of the journal")
    pages: str | None = Field(None, description="Such as 216-228")
    doi: str | None = Field(None, pattern=r"^[^\s{}\\]+$", description="Such as 10.1038/nn.3405")
    note: str | None = Field(None, description="Anything else, such as `Poster`")


@cache
def built_in() -> dict[str, Any]:
    """`references` by key, and the keys that `models`, `procedures`, `datasets`, `studies` cite."""
    return read_layer(FILE).data


def reference_for(key: str) -> dict[str, Any]:
    known = built_in()["references"]
    if key not in known:
        raise ValueError(unknown("reference", key, known))
    return {"key": key, **known[key]}


def _whole(given: Any) -> list[Any]:
    whole = [reference_for(item) if isinstance(item, str) else item for item in as_list(given)]
    keys = [str(item["key"]) for item in whole if isinstance(item, dict) and "key" in item]
    for key in keys:
        if [other.lower() for other in keys].count(key.lower()) > 1:  # as BibTeX compares them
            raise ValueError(f"the key {key} is given twice")
    return whole


Cited = Annotated[list[Reference], BeforeValidator(_whole, str | list[str | Reference])]

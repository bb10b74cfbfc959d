"""Faults in single files or sessions, gathered so that all can be mended at once."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from timingnets.errors import InputError

_PLACE = re.compile(r"(?s)(.*?(?::\d+)?): (.*)")


class Faults:
    def __init__(self) -> None:
        self.errors: list[InputError] = []

    @contextmanager
    def gathered(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.errors.append(error)

    def raise_any(self) -> None:
        """One cause, such as a wrong option, is given once for all of its places."""
        messages = list(dict.fromkeys(map(str, self.errors)))
        if len(messages) == 1:
            raise self.errors[0]
        places = defaultdict(list)
        for message in messages:
            found = _PLACE.fullmatch(message)
            places[found[2] if found else message].append(found[1] if found else "")
        if places:
            lines = "".join(f"\n  {', '.join(own)}: {cause}" for cause, own in places.items())
            advice = "Mend them, or leave them out and count them with `skip_faulty: true`"
            raise InputError(f"{len(messages):,} files or sessions have a fault.{lines}\n{advice}")

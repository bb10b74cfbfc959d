"""A DataFrame in place of a dataset's file. Planning reads this, so it imports no pandas."""

import hashlib
import tempfile
from functools import cache
from pathlib import Path
from typing import Any


def is_frame(given: Any) -> bool:
    return hasattr(given, "to_csv") and hasattr(given, "columns")


def options_of_frame(frame: Any, given: dict[str, Any]) -> dict[str, Any]:
    """The options that read a reader's own DataFrame back as it is, under those `given`."""
    if given.get("events"):
        return given
    own: dict[str, Any] = {key: key for key in ("group", "condition") if key in frame.columns}
    factors = [name for name in frame.attrs.get("factors", ()) if name in frame.columns]
    if factors and "condition" not in given:
        own = {key: name for key, name in own.items() if key != "condition"}
        own["factors"] = {name: name for name in factors}
    if "factors" in given:
        own.pop("condition", None)
    if "trial_type" not in frame.columns and {"long", "side"} & set(frame.columns):
        own["task"] = "bisection" if "long" in frame.columns else "switch"
    if measuring := frame.attrs.get("measuring"):
        own["measuring"] = measuring
    return own | given


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="timingnets-")  # removed when Python exits


def saved(frame: Any) -> Path:
    """A DataFrame as a file, so that it is checked, hashed and sent to workers as files are."""
    text = frame.to_csv(index=any(frame.index.names)).encode()
    path = Path(_scratch().name, hashlib.sha256(text).hexdigest()[:16], "DataFrame")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text)
    return path

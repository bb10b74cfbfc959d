"""The text of a file that a user wrote, however their system saved it."""

from pathlib import Path

from timingnets.errors import InputError

MAX_BYTES = 1_000_000_000
HAS_NUL = (
    "a NUL character: this is not text, or it is UTF-16 without a byte order mark; save it as UTF-8"
)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    try:
        if (size := path.stat().st_size) > max_bytes:
            raise InputError(f"{path}: the file has {size:,} bytes; the limit is {max_bytes:,}")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, without a byte order mark and with every line ending as "\\n".

    Args:
        path: A file in UTF-8, UTF-16 or Windows-1252.
        max_bytes: A larger file is refused.
    """
    return decode(read_bytes(path, max_bytes), path)


def decode(data: bytes, path: Path) -> str:
    """As `read_text`, for bytes that were read or unpacked from `path`."""
    from charset_normalizer import from_bytes

    # Tables of numbers and signs look like noise to it, so no text is too messy to keep.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e9)
    # Its own ranking reads a short "°C" in UTF-8 as "Â°C".
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None:
        raise InputError(f"{path}: this is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")

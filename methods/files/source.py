"""A file's contents, the limits on its size, and the wording that all readers share."""

import gzip
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError

MAX_MEGABYTES = 250
#: The most nodes, and the most edges or rows.
MAX_COUNT = 5_000_000


def read_bytes(path: Path) -> bytes:
    """The contents, unpacked if the name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 10**6 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error)) from None
    require_size(data, MAX_MEGABYTES)
    if not data or data.isspace():
        raise InputError("the file is empty")
    return data


def as_text(data: bytes) -> str:
    """The text, with every line ending in a plain line feed."""
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in data:
        raise InputError("not UTF-8 text, as it has zero bytes; save the file as UTF-8")
    try:
        return data.decode().replace("\ufeff", "")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: not UTF-8 text; save the file as UTF-8") from None


def canonical(label: str) -> str:
    """One spelling for labels that Unicode says are the same, such as the two forms of é."""
    return unicodedata.normalize("NFC", label)


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def require_size(data: bytes, megabytes: int) -> None:
    if len(data) > megabytes * 10**6:
        raise InputError(f"the file is past the limit of {megabytes} MB for its format")


def require_count(count: int, things: str) -> None:
    if count > MAX_COUNT:
        raise InputError(f"{count:,} {things} are past the limit of {MAX_COUNT:,}")


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Put the file's name before each complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def quoted(*texts: str) -> str:
    """The first few texts, fit for a message of one line."""
    shown = [repr(text if len(text) <= 40 else text[:37] + "...") for text in texts[:5]]
    return ", ".join(shown) + (f" and {len(texts) - 5:,} more" if len(texts) > 5 else "")

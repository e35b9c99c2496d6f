"""Reading and writing files, with errors that users can act on."""

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from kgbuild.errors import KgbuildError

MAX_BYTES = 20_000_000
MAX_PACKED_BYTES, MAX_UNPACKED_BYTES = 100_000_000, 200_000_000
"""For the formats that also hold pictures and fonts."""


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise KgbuildError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    if len(data) > limit:
        raise KgbuildError(f"{path}: over the limit of {limit // 10**6} MB. Split the file.")
    return data


def _decode(data: bytes) -> str:
    """The guess comes last: it takes "don’t" for Shift_JIS, and a column of ○ and × for noise."""
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    with suppress(UnicodeDecodeError):
        if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            return data.decode("utf-16")
        if re.search(rb"[\x81-\x83]", data):  # Only Shift_JIS's kana and signs start so.
            return data.decode("cp932")
        if len(re.findall(rb"[\x80-\xff]", data)) > 5 * len(re.findall(rb"[\x80-\xff]{2}", data)):
            return data.decode("cp1252")  # Accents and curly quotes mostly stand alone.
    return str(from_bytes(data, cp_isolation=["utf_16", "cp932"]).best() or "\0")


def read_text(path: Path, may_be_empty: bool = False) -> str:
    """The file's text, without a byte order mark and with its line ends untouched."""
    text = _decode(read_bytes(path))
    if "\0" in text or "\x1b$" in text:
        raise KgbuildError(
            f"{path}: not text in UTF-8, UTF-16, Shift_JIS or Windows-1252. "
            "Save it as UTF-8 plain text."
        )
    if not (may_be_empty or text.strip()):
        raise KgbuildError(f"{path}: the file is empty. Give a file with text in it.")
    return text


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes `path` whole or not at all. Of several writers at once, the last one wins."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise KgbuildError(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Check the path and the free space."
        ) from error


def beside(path: Path, suffix: str) -> Path:
    """The other file of a pair, whose suffix may be in capitals."""
    upper = path.with_suffix(suffix.upper())
    return upper if upper.exists() else path.with_suffix(suffix)


def is_there(path: Path) -> bool:
    """Whether a file exists, or the archive that its path leads into."""
    path = path.resolve()
    return path.exists() or any(parent.is_file() for parent in path.parents)

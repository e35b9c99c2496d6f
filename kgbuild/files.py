"""Reading and writing files, with errors that users can act on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from kgbuild.errors import KgbuildError

MAX_BYTES = 20_000_000


def read_text(path: Path, may_be_empty: bool = False) -> str:
    """The file's text, without a byte order mark and with its line ends untouched."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise KgbuildError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    if len(data) > MAX_BYTES:
        raise KgbuildError(f"{path}: over the limit of {MAX_BYTES // 10**6} MB. Split the file.")
    try:
        text = data.decode("utf-8-sig")  # A guess could take short UTF-8 for Shift_JIS.
    except UnicodeDecodeError:
        text = str(from_bytes(data, cp_isolation=["utf_16", "cp932"]).best() or "\0")
    if "\0" in text or "\x1b$" in text:
        raise KgbuildError(
            f"{path}: not text in UTF-8, UTF-16 or Shift_JIS. Save it as UTF-8 plain text."
        )
    if not (may_be_empty or text.strip()):
        raise KgbuildError(f"{path}: the file is empty. Give a file with text in it.")
    return text


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes `path` whole or not at all."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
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

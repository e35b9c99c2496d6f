"""Keeps an old index on disk for its readers, which open a large one's files only as needed."""

import os
import sys
import weakref
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl


def hold(index: Path, reader: object) -> None:
    """Lasts as long as `reader` does."""
    if sys.platform != "win32":
        with suppress(OSError):
            folder = os.open(index, os.O_RDONLY)
            weakref.finalize(reader, os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_SH)


def is_held(index: Path) -> bool:
    if sys.platform != "win32":
        folder = os.open(index, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        finally:
            os.close(folder)
    return False

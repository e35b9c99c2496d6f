"""A temporary folder for unpacked archives and converted texts, which would fill the memory."""

import os
import shutil
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

from kgbuild.errors import KgbuildError

ARCHIVES = (".tar.gz", ".tgz", ".tar", ".zip")
MAX_BYTES, MAX_FILES = 4_000_000_000, 100_000
_UTF8_NAME = 0x800


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVES) and os.path.isfile(path)


def _zipped_name(member: zipfile.ZipInfo) -> str:
    """Where the archive does not say, a name is in UTF-8 (macOS) or Shift_JIS (Windows)."""
    for encoding in () if member.flag_bits & _UTF8_NAME else ("utf-8", "cp932"):
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode(encoding)
    return member.filename


def _members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """Each plain file's name, size and content. Links are left out."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for member in (m for m in zipped.infolist() if not m.is_dir()):
                yield _zipped_name(member), member.file_size, zipped.open(member)
    else:
        with tarfile.open(path) as tar:
            for entry in tar:
                if entry.isfile() and (content := tar.extractfile(entry)):
                    yield entry.name, entry.size, content


class Scratch:
    """The folder goes when the last reference to this does."""

    @cached_property
    def _folder(self) -> str:
        folder = tempfile.mkdtemp(prefix="kgbuild-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    def keep(self, text: str) -> Path:
        handle, name = tempfile.mkstemp(dir=self._folder)
        with open(handle, "wb") as file:
            file.write(text.encode())
        return Path(name)

    def unpack(self, archive: Path) -> Path:
        folder, total = Path(tempfile.mkdtemp(dir=self._folder)), 0
        try:
            for number, (name, size, content) in enumerate(_members(archive)):
                if (total := total + size) > MAX_BYTES or number == MAX_FILES:
                    raise ValueError(f"over {MAX_BYTES // 10**9} GB or {MAX_FILES:,} files")
                parts = PurePosixPath(name.replace("\\", "/").lstrip("/")).parts
                if ".." in parts or not (file := folder.joinpath(*parts)).is_relative_to(folder):
                    raise ValueError(f"{name!r} lies outside it")
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
        except (
            *(OSError, EOFError, ValueError, RuntimeError),
            *(tarfile.TarError, zipfile.BadZipFile, zlib.error),
        ) as error:
            cause = str(error).splitlines()[0].rstrip(":")
            raise KgbuildError(
                f"{archive}: cannot be unpacked ({cause}). Unpack it yourself, and give the folder."
            ) from error
        return folder

"""Unpacks zip and tar files, within limits that hold whatever their headers say."""

import logging
import lzma
import os
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, Self

from kgbuild.errors import KgbuildError

log = logging.getLogger(__name__)

ARCHIVES = (".tar.gz", ".tgz", ".tar", ".zip")
MAX_BYTES, MAX_FILES, MAX_DEPTH = 4_000_000_000, 100_000, 100
_MAX_HEADER = 100_000
_UTF8_NAME = 0x800


class _Member(NamedTuple):
    name: str
    size: int
    content: IO[bytes] | None
    """A folder or a link has none."""


class _TarHeader(tarfile.TarInfo):
    def _proc_member(self, tar: tarfile.TarFile) -> Self:
        """tarfile's hook for subclasses. Left alone, it reads a name of any size into memory."""
        if self.size < 0 or (not self.isfile() and self.size > _MAX_HEADER):
            raise ValueError("a header is damaged or too long")
        return super()._proc_member(tar)  # type: ignore[misc]


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVES) and os.path.isfile(path)


def _decoded(name: bytes, otherwise: str) -> str:
    """Where the archive does not say, a name is in UTF-8 (macOS) or Shift_JIS (Windows)."""
    for encoding in ("utf-8", "cp932"):
        with suppress(UnicodeError):
            return name.decode(encoding)
    return otherwise


def _zip_members(path: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as zipped:
        for member in zipped.infolist():
            name = member.filename
            name = name if member.flag_bits & _UTF8_NAME else _decoded(name.encode("cp437"), name)
            # zipfile unpacks the other methods in memory, with no limit.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError(f"{name!r} is packed by another method than Deflate")
            if member.flag_bits & 1:
                raise ValueError(f"{name!r} needs a password")
            is_folder = name.endswith(("/", "\\"))
            yield _Member(name, member.file_size, None if is_folder else zipped.open(member))


def _tar_members(path: Path) -> Iterator[_Member]:
    with tarfile.open(path, tarinfo=_TarHeader, encoding="utf-8") as tar:
        links = []
        for entry in tar:
            name = _decoded(entry.name.encode(errors="surrogateescape"), entry.name)
            links += [name] * (entry.islnk() or entry.issym())
            yield _Member(name, entry.size, tar.extractfile(entry) if entry.isfile() else None)
        tar.fileobj.seek(tar.offset)
        if any(tar.fileobj.read(tarfile.BLOCKSIZE)):  # tarfile takes a damaged header for the end.
            raise ValueError("a header is damaged")
        while rest := tar.fileobj.read(2**20):  # Only at its end is gzip's checksum compared.
            yield _Member("", len(rest), None)
        if links:
            log.warning("%s: skipped its links (%d), such as %r.", path, len(links), links[0])


def _place(name: str, folder: Path) -> Path:
    parts = PurePosixPath(name.replace("\\", "/").lstrip("/")).parts
    if ".." in parts or not (file := folder.joinpath(*parts)).is_relative_to(folder):
        raise ValueError(f"{name!r} lies outside it")
    if len(parts) > MAX_DEPTH:
        raise ValueError(f"over {MAX_DEPTH} folders deep")
    return file


def unpack(archive: Path, folder: Path) -> Path:
    """Writes the archive's plain files into `folder`, which it returns."""
    members, total = _zip_members if archive.suffix.lower() == ".zip" else _tar_members, 0
    try:
        for number, (name, size, content) in enumerate(members(archive)):
            if (total := total + size) > MAX_BYTES or number == MAX_FILES:
                raise ValueError(f"over {MAX_BYTES // 10**9} GB or {MAX_FILES:,} files")
            if content:
                (file := _place(name, folder)).parent.mkdir(parents=True, exist_ok=True)
                with file.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
    except (
        *(OSError, EOFError, ValueError, RuntimeError),
        *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    ) as error:
        cause = str(error).partition("\n")[0].rstrip(":") or "it is cut short"
        raise KgbuildError(
            f"{archive}: cannot be unpacked ({cause}). Unpack it yourself, and give the folder."
        ) from error
    return folder

"""Finds the files that paths name, and checks each before any work starts."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.read import READERS, suffix_of
from kgbuild.read.convert import CONVERTERS, convert

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    path: Path
    relative: Path
    """Its path inside the folder that was given, or its name."""
    size: int
    converted: str = ""
    """Kept, because converting takes much longer than reading."""

    def text(self) -> str:
        return self.converted or read_text(self.path)


def _source(path: Path, relative: Path) -> Source:
    if os.path.exists(path) and suffix_of(path) not in READERS:
        raise KgbuildError(
            f"{path}: kgbuild does not read {path.suffix} files. "
            f"Save it as one of {' '.join(READERS)}."
        )
    if any("\ud800" <= c <= "\udfff" for c in str(path)):
        raise KgbuildError(f"{str(path)!a}: the name is not valid UTF-8. Rename the file.")
    if suffix_of(path) in CONVERTERS:
        text = convert(path)
        return Source(path, relative, len(text), text)
    return Source(path, relative, len(read_text(path)))


def _visible_files(folder: Path, problems: list[str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        problems.append(f"{error.filename}: cannot be read ({error.strerror}). Check the path.")

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=note, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if "store.json" in names or os.path.realpath(parent) in seen:
            folders.clear()
        else:
            seen.add(os.path.realpath(parent))
            # Word keeps a file named ~$… beside an open document.
            yield from (Path(parent, n) for n in sorted(names) if not n.startswith((".", "~$")))


def find_sources(paths: Sequence[Path]) -> tuple[list[Source], list[str]]:
    """The readable files, and a message for each other one in a folder. A file that was
    named by itself must be readable."""
    sources: dict[str, Source] = {}
    fatal: list[str] = []
    failed: list[str] = []
    for given in paths:
        if os.path.isdir(given):
            found = list(_visible_files(given, failed))
            files = {p: p.relative_to(given) for p in found if p.suffix.lower() in READERS}
            if not files:
                fatal.append(
                    f"{given}: no {', '.join(READERS)} file in this folder. Check the path."
                )
            elif others := [str(path) for path in found if path not in files]:
                log.warning("Skipped, as in no format that kgbuild reads: %s", _first_few(others))
        else:
            files = {given: Path(given.name)}
        for path, relative in files.items():
            try:
                sources.setdefault(os.path.realpath(path), _source(path, relative))
            except KgbuildError as error:
                (fatal if path == given else failed).append(str(error))
    if fatal or not sources:
        raise KgbuildError("\n".join(fatal + failed) or "No file given. Name at least one.")
    return list(sources.values()), failed


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")

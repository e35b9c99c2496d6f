"""Finds the files that paths name, and checks each before any work starts."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.files import beside, read_text
from kgbuild.markup import Markup
from kgbuild.read import READERS, suffix_of
from kgbuild.read.archives import is_archive, unpack
from kgbuild.read.convert import CONVERTERS, convert
from kgbuild.read.scratch import Scratch

log = logging.getLogger(__name__)

_JSON = (".json", ".jsonl")
Annotated = tuple[Document, list[Markup]]
ReadAnnotated = Callable[[Path], Annotated]


@dataclass(frozen=True)
class Source:
    path: Path
    relative: Path
    """Its path inside the folder that was given, or its name."""
    size: int
    file: Path
    """Where its bytes are: at `path`, unless that leads into an archive or is converted."""
    scratch: Scratch
    """Keeps `file` from being deleted."""
    is_converted: bool = False
    """Then `file` has its text, because converting takes much longer than reading."""
    annotated: Annotated | None = None

    def text(self) -> str:
        if self.annotated:
            return self.annotated[0].text
        return self.file.read_bytes().decode() if self.is_converted else read_text(self.file)


def _annotation(path: Path) -> Path | None:
    """brat gives every text an `.ann`, which is empty until someone annotates it."""
    if suffix_of(path) in _JSON:
        return path
    other = beside(path, ".ann") if path.suffix.lower() == ".txt" else None
    return other if other and other.is_file() and read_text(other, True).strip() else None


def _source(
    path: Path, relative: Path, read_annotated: ReadAnnotated | None, scratch: Scratch
) -> Source:
    if any("\ud800" <= c <= "\udfff" for c in str(path)):
        raise KgbuildError(f"{str(path)!a}: the name is not valid UTF-8. Rename the file.")
    if read_annotated and (corpus := _annotation(path)):
        annotated = read_annotated(corpus)
        return Source(path, relative, len(annotated[0].text), path, scratch, annotated=annotated)
    if os.path.exists(path) and suffix_of(path) not in READERS:
        raise KgbuildError(
            f"{path}: kgbuild does not read {path.suffix} files. "
            f"Save it as one of {' '.join(READERS)}."
        )
    if suffix_of(path) in CONVERTERS:
        text = convert(path)
        return Source(path, relative, len(text), scratch.keep(text), scratch, is_converted=True)
    return Source(path, relative, len(read_text(path)), path, scratch)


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


def _chosen(folder: Path, with_corpora: bool, failed: list[str]) -> tuple[list[Path], list[Path]]:
    """The files to read in a folder, and those to skip."""
    found = [path for path in _visible_files(folder, failed) if path.suffix.lower() != ".ann"]
    # Beside documents, a JSON file is more likely settings than a corpus.
    corpora = [path for path in found if with_corpora and path.suffix.lower() in _JSON]
    chosen = [path for path in found if path.suffix.lower() in READERS] or corpora
    return chosen, sorted(set(found) - set(chosen))


def find_sources(
    paths: Sequence[Path], read_annotated: ReadAnnotated | None = None
) -> tuple[list[Source], list[str]]:
    """The readable files, and a message for each other one in a folder or an archive. A file that
    was named by itself must be readable. With `read_annotated`, corpora count too."""
    sources: dict[str, Source] = {}
    fatal: list[str] = []
    failed: list[str] = []
    scratch = Scratch()
    for given in paths:
        given = beside(given, ".txt") if given.suffix.lower() == ".ann" else given
        # An archive is a folder, and its files have paths such as statutes.tar.gz/jp/act.md.
        root = unpack(given, scratch.new_folder()) if is_archive(given) else given
        files = {root: Path(given.name)}
        if os.path.isdir(root):
            chosen, skipped = _chosen(root, bool(read_annotated), failed)
            files = {file: file.relative_to(root) for file in chosen}
            if not files:
                fatal.append(
                    f"{given}: no {', '.join(READERS)} file in this folder. Check the path."
                )
            elif others := [str(given / file.relative_to(root)) for file in skipped]:
                log.warning("Skipped, as in no format that kgbuild reads: %s", _first_few(others))
        for file, relative in files.items():
            path = given / file.relative_to(root)
            try:
                source = replace(_source(file, relative, read_annotated, scratch), path=path)
                sources.setdefault(os.path.realpath(path), source)
            except KgbuildError as error:
                (fatal if path == given else failed).append(
                    str(error).replace(str(root), str(given))
                )
    if fatal or not sources:
        raise KgbuildError("\n".join(fatal + failed) or "No file given. Name at least one.")
    return list(sources.values()), failed


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")

"""Changes a store. Nothing shows until `commit` replaces the manifest, in one step."""

import logging
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from kgbuild.annotation import Annotation
from kgbuild.errors import KgbuildError
from kgbuild.files import is_there, read_text
from kgbuild.graph.names import Names
from kgbuild.ontology.imports import gather
from kgbuild.store.holds import is_held
from kgbuild.store.indexing import new_index
from kgbuild.store.journal import Journal
from kgbuild.store.manifest import (
    FILE,
    FORMAT,
    INDEX,
    LOCK,
    Entry,
    Manifest,
    read_manifest,
    write_manifest,
)
from kgbuild.store.objects import Objects
from kgbuild.vocabulary import checked_base

log = logging.getLogger(__name__)


class Writer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.objects, self.journal = folder, Objects(folder), Journal(folder)
        self.manifest = read_manifest(self.folder)
        self._names = {entry.location: name for name, entry in self.manifest.documents.items()}
        self._ontologies: dict[str, str] = {}
        self._settled: set[str] = set()
        """The documents that this writer has added, kept or removed."""

    def configure(
        self,
        ontologies: Iterable[tuple[str, str]],
        backbone: Sequence[Path] = (),
        names: str | Path | None = None,
        base: str | None = None,
    ) -> None:
        """Takes the pipeline's ontologies, and those of the user's choices that are given."""
        manifest, keep = self.manifest, self.objects.keep
        # With its folder's name, since two pipelines may each have an ontology.ttl.
        self._ontologies = {
            "/".join(Path(name).resolve().parts[-2:]): keep(text, ".ttl")
            for name, text in ontologies
        }
        manifest.ontologies |= self._ontologies
        if base is not None:
            manifest.base = checked_base(base)
        if backbone:
            manifest.backbone = keep(gather(backbone), ".nt")
        if names is not None:
            text = read_text(Path(names), may_be_empty=True)
            Names.parse(str(names), text).check(str(names), self.objects.ontology(manifest))
            manifest.names = keep(text, ".toml")
        elif backbone:
            self.objects.names(manifest).check("The store's names", self.objects.ontology(manifest))

    def _location(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self.folder.resolve())).as_posix()

    def name_for(self, path: Path) -> str:
        """A file keeps the name that it was first added with, and never takes another file's."""
        documents, location = self.manifest.documents, self._location(path)
        known = self._names.get(location, "")
        if known not in documents or documents[known].location != location:  # Replaced since.
            known = ""
        namesake = documents.get(path.as_posix())
        if known or not namesake:
            return known or path.as_posix()
        if is_there(self.folder / namesake.location):
            return path.resolve().as_posix()
        log.warning("%s replaces the document of that name, whose own file is gone.", path)
        return path.as_posix()

    def inside(self, path: Path) -> dict[str, Path]:
        """The documents whose file is, or was, at or under `path`."""
        files = {name: entry.location for name, entry in self.manifest.documents.items()}
        found = {name: (self.folder.resolve() / file).resolve() for name, file in files.items()}
        return {name: file for name, file in found.items() if file.is_relative_to(path.resolve())}

    def _enter(self, name: str, path: Path, annotation: str, fingerprint: str) -> Entry:
        entry = Entry(annotation, self._location(path), fingerprint, tuple(self._ontologies))
        self.manifest.documents[name], self._names[entry.location] = entry, name
        self._settled.add(name)
        return entry

    def reuse(self, name: str, path: Path, fingerprint: str) -> bool:
        """Keeps the annotation that a build, finished or not, has already made, if there is one."""
        for entry in filter(None, (self.manifest.documents.get(name), self.journal.get(name))):
            if entry.fingerprint == fingerprint and self.objects.intact(entry.annotation):
                self._enter(name, path, entry.annotation, fingerprint)
                return True
        return False

    def put(self, name: str, path: Path, annotation: Annotation, fingerprint: str) -> None:
        kept = self.objects.keep_annotation(annotation)
        self.journal.add(name, self._enter(name, path, kept, fingerprint))

    def amend(self, name: str, annotation: Annotation) -> None:
        """Replaces a document's annotation with a corrected one."""
        kept, entry = self.objects.keep_annotation(annotation), self.manifest.documents[name]
        self.manifest.documents[name] = msgspec.structs.replace(entry, annotation=kept)

    def remove(self, path: Path) -> None:
        """By where the file or folder lies, or failing that by the document's name."""
        names = self.inside(path).keys() or {path.as_posix()} & self.manifest.documents.keys()
        if not names:
            raise KgbuildError(
                f"{path}: not in the store. `kgbuild query documents` lists what is."
            )
        for name in names:
            del self.manifest.documents[name]
            self._settled.add(name)

    def commit(self) -> None:
        manifest = self.manifest
        used = {name for entry in manifest.documents.values() for name in entry.ontologies}
        manifest.ontologies = {name: manifest.ontologies[name] for name in used}
        is_indexed = manifest.index.startswith(INDEX) and (self.folder / manifest.index).is_dir()
        if not is_indexed or manifest != read_manifest(self.folder):
            with new_index(self.folder, manifest) as manifest.index:
                write_manifest(self.folder, manifest)
        self.journal.drop(self._settled)

    def sweep(self) -> None:
        """Deletes what neither the manifest on disk nor the journal names."""
        saved = read_manifest(self.folder)
        used = saved.objects() | {entry.annotation for entry in self.journal.sweep()}
        for path in [*self.objects.folder.glob("*"), *self.folder.glob(f".{FILE}.*")]:
            with suppress(OSError):
                if path.name not in used:
                    path.unlink()
        for path in self.folder.glob("index-*"):
            if path.name != saved.index and not is_held(path):
                shutil.rmtree(path, ignore_errors=True)


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and all(
        p.name == LOCK or p.name.startswith(".") for p in folder.iterdir()
    )


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """The one writer of the store at `folder`, which is made if it is missing or empty."""
    is_new = not folder.exists()
    try:
        if not (is_new or (folder / FILE).exists() or _is_empty(folder)):
            raise KgbuildError(
                f"{folder}: this is not a kgbuild store, nor an empty folder. "
                "Name a new folder with --store."
            )
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK, blocking=False):
            if not (folder / FILE).exists():
                write_manifest(folder, Manifest(FORMAT, index=""))
            writer = Writer(folder)
            writer.sweep()  # What a killed build left may be the space that this one needs.
            try:
                yield writer
                writer.commit()
            finally:
                writer.sweep()
                if is_new and not (read_manifest(folder).index or writer.journal.sweep()):
                    shutil.rmtree(folder, ignore_errors=True)
    except Timeout as error:
        raise KgbuildError(
            f"{folder}: another kgbuild is writing to this store. Try again when it has finished."
        ) from error
    except OSError as error:
        raise KgbuildError(
            f"{folder}: the store cannot be written ({error}). Check the path and the free space."
        ) from error

"""Changes a store. Nothing shows until `commit` replaces the manifest, in one step."""

import hashlib
import logging
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import pyoxigraph
from filelock import FileLock, Timeout

from kgbuild.annotation import Annotation
from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.graph import triples
from kgbuild.ontology import Ontology
from kgbuild.store.manifest import (
    FILE,
    FORMAT,
    LOCK,
    Entry,
    Manifest,
    read_manifest,
    write_manifest,
)

log = logging.getLogger(__name__)


def _name(data: bytes, suffix: str) -> str:
    return hashlib.sha256(data).hexdigest()[:32] + suffix


class Writer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.objects = folder, folder / "objects"
        self.manifest = read_manifest(self.folder)

    def _keep(self, data: bytes, suffix: str) -> str:
        name = _name(data, suffix)
        with replacing(self.objects / name) as file:
            file.write(data)
        return name

    def _location(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self.folder.resolve())).as_posix()

    def name_for(self, path: Path) -> str:
        """A file keeps the name that it was first added with, and never takes another file's."""
        documents, location = self.manifest.documents, self._location(path)
        known = next((name for name, entry in documents.items() if entry.location == location), "")
        namesake = documents.get(path.as_posix())
        if known or not namesake:
            return known or path.as_posix()
        if (self.folder / namesake.location).exists():
            return path.resolve().as_posix()
        log.warning("%s replaces the document of that name, whose own file is gone.", path)
        return path.as_posix()

    def inside(self, path: Path) -> dict[str, Path]:
        """The documents whose file is, or was, at or under `path`."""
        files = {name: entry.location for name, entry in self.manifest.documents.items()}
        found = {name: (self.folder.resolve() / file).resolve() for name, file in files.items()}
        return {name: file for name, file in found.items() if file.is_relative_to(path.resolve())}

    def has(self, name: str, fingerprint: str) -> bool:
        entry = self.manifest.documents.get(name)
        if not entry or entry.fingerprint != fingerprint:
            return False
        path = self.objects / entry.annotation
        return path.is_file() and _name(path.read_bytes(), path.suffix) == path.name

    def put(self, name: str, path: Path, annotation: Annotation, fingerprint: str) -> None:
        kept = self._keep(msgspec.json.encode(annotation), ".json")
        self.manifest.documents[name] = Entry(kept, self._location(path), fingerprint)

    def put_ontology(self, name: str, turtle: str) -> None:
        self.manifest.ontologies[name] = self._keep(turtle.encode(), ".ttl")

    def remove(self, path: Path) -> None:
        """By where the file or folder lies, or failing that by the document's name."""
        names = self.inside(path).keys() or {path.as_posix()} & self.manifest.documents.keys()
        if not names:
            raise KgbuildError(
                f"{path}: not in the store. `kgbuild query documents` lists what is."
            )
        for name in names:
            del self.manifest.documents[name]

    def _annotation(self, name: str) -> Annotation:
        path = self.objects / self.manifest.documents[name].annotation
        try:
            return msgspec.json.decode(path.read_bytes(), type=Annotation)
        except (OSError, msgspec.DecodeError) as error:
            raise KgbuildError(
                f"{path}: the store's copy of {name} is damaged ({error}). "
                "Build that document again, or remove it."
            ) from error

    def commit(self) -> None:
        manifest = self.manifest
        is_indexed = manifest.index and (self.folder / manifest.index).is_dir()
        if is_indexed and manifest == read_manifest(self.folder):
            return
        sources = sorted(manifest.ontologies.items())
        ontology = Ontology(
            (name, (self.objects / kept).read_text("utf-8")) for name, kept in sources
        )
        # A reader may be in the old index, which must never change, so this is a new one.
        manifest.index = f"index-{uuid.uuid4().hex[:12]}"
        index = pyoxigraph.Store(self.folder / manifest.index)
        index.bulk_extend(triples(manifest.documents, self._annotation, ontology))
        index.flush()
        del index  # There is no close().
        write_manifest(self.folder, manifest)

    def sweep(self) -> None:
        """Deletes what the manifest on disk does not name. An open reader keeps its files."""
        saved = read_manifest(self.folder)
        used = {
            *saved.ontologies.values(),
            *(entry.annotation for entry in saved.documents.values()),
        }
        for path in self.objects.glob("*"):
            with suppress(OSError):
                if path.name not in used:
                    path.unlink()
        for path in self.folder.glob("index-*"):
            if path.name != saved.index:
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
            try:
                yield writer
                writer.commit()
            finally:
                writer.sweep()
                if is_new and not read_manifest(folder).index:
                    shutil.rmtree(folder, ignore_errors=True)
    except Timeout as error:
        raise KgbuildError(
            f"{folder}: another kgbuild is writing to this store. Try again when it has finished."
        ) from error
    except OSError as error:
        raise KgbuildError(
            f"{folder}: the store cannot be written ({error}). Check the path and the free space."
        ) from error

"""Changes a store. Nothing shows until `commit` replaces the manifest, in one step."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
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


class Writer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.objects = folder, folder / "objects"
        self.manifest = self._saved()

    def _saved(self) -> Manifest:
        return read_manifest(self.folder) if (self.folder / FILE).exists() else Manifest(FORMAT, "")

    def _keep(self, data: bytes, suffix: str) -> str:
        name = hashlib.sha256(data).hexdigest()[:32] + suffix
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
        if namesake and (self.folder / namesake.location).exists():
            return known or path.resolve().as_posix()
        return known or path.as_posix()

    def has(self, name: str, fingerprint: str) -> bool:
        entry = self.manifest.documents.get(name)
        return bool(
            entry
            and entry.fingerprint == fingerprint
            and (self.objects / entry.annotation).exists()
        )

    def put(self, name: str, path: Path, annotation: Annotation, fingerprint: str) -> None:
        kept = self._keep(msgspec.json.encode(annotation), ".json")
        self.manifest.documents[name] = Entry(kept, self._location(path), fingerprint)

    def put_ontology(self, name: str, turtle: str) -> None:
        self.manifest.ontologies[name] = self._keep(turtle.encode(), ".ttl")

    def remove(self, document: Path) -> None:
        documents = self.manifest.documents
        name = document.as_posix() if document.as_posix() in documents else self.name_for(document)
        if documents.pop(name, None) is None:
            raise KgbuildError(
                f"{document}: not in the store. `kgbuild query documents` lists what is."
            )

    def _annotation(self, name: str) -> Annotation:
        path = self.objects / self.manifest.documents[name].annotation
        try:
            return msgspec.json.decode(path.read_bytes(), type=Annotation)
        except (OSError, msgspec.DecodeError) as error:
            raise KgbuildError(
                f"{path}: the store's copy of {name} is damaged ({error}). "
                "Remove that document and build it again."
            ) from error

    def commit(self) -> None:
        manifest = self.manifest
        if manifest == self._saved() and (self.folder / manifest.index).is_dir():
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
        saved = self._saved()
        used = {
            *saved.ontologies.values(),
            *(entry.annotation for entry in saved.documents.values()),
        }
        for path in self.objects.glob("*"):
            if path.name not in used:
                path.unlink()
        for path in self.folder.glob("index-*"):
            if path.name != saved.index:
                shutil.rmtree(path, ignore_errors=True)


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """The one writer of the store at `folder`, which is made if it is missing or empty."""
    is_new = not folder.exists()
    try:
        is_ours = (folder / FILE).exists() or (folder / LOCK).exists()
        if not (is_new or is_ours) and (folder.is_file() or any(folder.iterdir())):
            raise KgbuildError(
                f"{folder}: this is not a kgbuild store, nor an empty folder. "
                "Name a new folder with --store."
            )
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK, blocking=False):
            writer = Writer(folder)
            try:
                yield writer
                writer.commit()
            finally:
                writer.sweep()
                if is_new and not (folder / FILE).exists():
                    shutil.rmtree(folder, ignore_errors=True)
    except Timeout as error:
        raise KgbuildError(
            f"{folder}: another kgbuild is writing to this store. Try again when it has finished."
        ) from error
    except OSError as error:
        raise KgbuildError(
            f"{folder}: the store cannot be written ({error}). Check the path and the free space."
        ) from error

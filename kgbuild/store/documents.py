"""Reads a store's documents. It takes no lock, and so works during a build."""

from collections.abc import Callable, Container
from pathlib import Path
from typing import NamedTuple

from kgbuild.annotation import Annotation
from kgbuild.errors import KgbuildError
from kgbuild.store.manifest import Manifest, read_manifest
from kgbuild.store.objects import Objects


class StoredDocument(NamedTuple):
    name: str
    key: str
    """A hash of its text and annotation, to name what is derived from them."""
    annotation: Annotation
    """Its `text` is the document's."""


def from_last_build[T](store: Path, read: Callable[[Manifest], T]) -> T:
    """`read` runs again if a build finishes meanwhile, and takes away a file that it needs."""
    while True:
        manifest = read_manifest(store)
        try:
            return read(manifest)
        except KgbuildError:
            if manifest == read_manifest(store):
                raise


def stored_documents(store: Path, only: Container[str] | None = None) -> list[StoredDocument]:
    """The documents of the last finished build, by name."""
    objects = Objects(store)
    return from_last_build(
        store,
        lambda manifest: [
            StoredDocument(name, Path(entry.annotation).stem, objects.annotation(name, entry))
            for name, entry in sorted(manifest.documents.items())
            if only is None or name in only
        ],
    )

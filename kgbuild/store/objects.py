"""`objects/`: all that a store must never lose, each file named by the hash of its content."""

import hashlib
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec

from kgbuild.annotation import Annotation
from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.graph.names import Merge, Names
from kgbuild.ontology import Ontology, load_ontology
from kgbuild.store.manifest import Entry, Manifest

_IN_USE = WeakValueDictionary[str, Annotation]()
"""A server's screens, review and answerer share one copy of each annotation."""


def _name(data: bytes, suffix: str) -> str:
    return hashlib.sha256(data).hexdigest()[:32] + suffix


class Objects:
    def __init__(self, store: Path) -> None:
        self.folder = store / "objects"

    def intact(self, name: str) -> str:
        """A file's text, or nothing if it is missing or damaged."""
        path = self.folder / name
        with suppress(OSError):
            if _name(data := path.read_bytes(), path.suffix) == name:
                return data.decode()
        return ""

    def keep(self, text: str, suffix: str) -> str:
        """The name of the file that now holds `text`. An empty text needs none."""
        name = text and _name(text.encode(), suffix)
        if name and not self.intact(name):
            with replacing(self.folder / name) as file:
                file.write(text.encode())
        return name

    def keep_annotation(self, annotation: Annotation) -> str:
        name = self.keep(msgspec.json.encode(annotation).decode(), ".json")
        _IN_USE[name] = annotation
        return name

    def read(self, name: str, original: str, remedy: str) -> str:
        text = name and self.intact(name)
        if name and not text:
            raise KgbuildError(
                f"{self.folder / name}: the store's copy of {original} is damaged. {remedy}."
            )
        return text

    def annotation(self, document: str, entry: Entry) -> Annotation:
        text = self.read(entry.annotation, document, "Build that document again, or remove it")
        found = _IN_USE.get(entry.annotation) or msgspec.json.decode(text, type=Annotation)
        return _IN_USE.setdefault(entry.annotation, found)

    def ontology(self, manifest: Manifest) -> Ontology:
        sources = tuple(
            (name, self.read(kept, name, "Build any document again"))
            for name, kept in sorted(manifest.ontologies.items())
        )
        return load_ontology(
            sources, self.read(manifest.backbone, "your ontology", "Give --ontology again")
        )

    def names(self, manifest: Manifest) -> Names:
        text = self.read(manifest.names, "your names", "Give --names again")
        return Names.parse(manifest.names, text, self.merges(manifest))

    def merges(self, manifest: Manifest) -> list[Merge]:
        text = self.read(manifest.merges, "your merges", "Build any document again")
        return msgspec.json.decode(text or "[]", type=list[Merge])

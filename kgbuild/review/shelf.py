"""Reads a store for review. It takes no lock, and so works during a build."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kgbuild.annotation import Annotation
from kgbuild.graph.names import Merge
from kgbuild.review.applying import outdated
from kgbuild.review.items import Row, ranked
from kgbuild.review.values import Kind, Made, StaleError
from kgbuild.store.corrections import Record
from kgbuild.store.documents import from_last_build
from kgbuild.store.manifest import Entry, Manifest
from kgbuild.store.objects import Objects


class Queue(NamedTuple):
    text: str
    rows: dict[Kind, list[Row]]


def entry_of(manifest: Manifest, name: str) -> Entry:
    if name not in manifest.documents:
        raise StaleError(f"{name}: not in the store. `kgbuild query documents` lists what is.")
    return manifest.documents[name]


class Shelf:
    """Keeps what it has worked out from a stored annotation, for as long as that is current."""

    def __init__(self, store: Path) -> None:
        self.store, self.objects = store, Objects(store)
        self._queues: dict[str, tuple[Entry, Queue]] = {}
        self._places: dict[str, tuple[Entry, dict[int, int]]] = {}
        self._last: tuple[Entry, Annotation] | None = None

    def reading[T](self, read: Callable[[Manifest], T]) -> T:
        return from_last_build(self.store, read)

    def annotation(self, manifest: Manifest, name: str) -> Annotation:
        entry, last = entry_of(manifest, name), self._last
        if not last or last[0] != entry:
            last = self._last = entry, self.objects.annotation(name, entry)
        if last[1].sentences and not last[1].labels:
            raise outdated(name)
        return last[1]

    def remember(self, entry: Entry, annotation: Annotation) -> None:
        self._last = entry, annotation

    def queue(self, manifest: Manifest, name: str) -> Queue:
        entry, known = entry_of(manifest, name), self._queues.get(name)
        if not known or known[0] != entry:
            annotation = self.annotation(manifest, name)
            known = self._queues[name] = entry, Queue(annotation.text, ranked(annotation))
        return known[1]

    def _starts(self, manifest: Manifest, name: str) -> dict[int, int]:
        """Where the first sentence of each applied correction starts."""
        entry, known = entry_of(manifest, name), self._places.get(name)
        if not known or known[0] != entry:
            sentences = reversed(self.annotation(manifest, name).sentences)
            starts = {c.number: facts.start for facts in sentences for c in facts.corrections}
            known = self._places[name] = entry, starts
        return known[1]

    def listed(self, manifest: Manifest, records: Sequence[Record]) -> Iterator[Made]:
        places = {
            number: (name, start)
            for name, entry in manifest.documents.items()
            if any(record.is_about(name, entry) for record in records)
            for number, start in self._starts(manifest, name).items()
        }
        return (made(record, places.get(record.change.number)) for record in records)


def made(record: Record, place: tuple[str, int] | None) -> Made:
    change, (document, start) = record.change, place or (record.document, None)
    if isinstance(change, Merge):
        words, labels = change.names, ("", "")
    else:
        source, target, *_ = [*(record.sentence[m.start : m.end] for m in change.marks), ""]
        words, labels = (source, target), (change.was, change.now)
    is_applied = place or isinstance(change, Merge)
    return Made(
        change.number,
        "undone" if record.is_undone else "applied" if is_applied else "orphan",
        "names" if isinstance(change, Merge) else change.kind,
        change.verdict,
        *words,
        *labels,
        document,
        start,
        record.sentence,
        record.time,
    )

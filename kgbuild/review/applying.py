"""Finds each correction's sentences in a document, and corrects its stored annotation."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from kgbuild.annotation import Annotation, Correction
from kgbuild.document import Document, Sentence
from kgbuild.errors import KgbuildError
from kgbuild.extract.correcting import corrected
from kgbuild.extract.marks import in_document
from kgbuild.files import is_there
from kgbuild.ontology import Ontology
from kgbuild.read import READERS, parse, suffix_of
from kgbuild.review.items import lead_ins
from kgbuild.store.corrections import Record, read_log, write_log
from kgbuild.store.manifest import Manifest, read_manifest
from kgbuild.store.objects import Objects
from kgbuild.store.writer import Writer
from kgbuild.text import Text

log = logging.getLogger(__name__)

_parse = lru_cache(maxsize=4)(parse)


def outdated(name: str) -> KgbuildError:
    return KgbuildError(
        f"{name} was built by another version of kgbuild. Build it again to correct it."
    )


def document_of(name: str, annotation: Annotation) -> Document:
    """The sentences that the annotation was made from."""
    text, spans = annotation.text, [(f.start, f.end) for f in annotation.sentences]
    if suffix_of(Path(name)) in READERS:
        document = _parse(text, name)
    else:  # A corpus, whose sentences were never split.
        parts = (Text.of(text[start:end], start) for start, end in spans)
        document = Document(name, text, tuple(Sentence(t, n) for n, t in enumerate(parts)))
    if spans != [s.text.span() for s in document.sentences] or (spans and not annotation.labels):
        raise outdated(name)
    return document


def context(document: Document, annotation: Annotation, position: int) -> tuple[str, ...]:
    positions = lead_ins(annotation.sentences, position)
    return tuple(document.sentences[lead].text.plain for lead in positions)


def ontology_of(objects: Objects, manifest: Manifest, name: str) -> Ontology:
    """The one that a document was read with: its pipeline's, without the user's backbone."""
    own = {key: manifest.ontologies[key] for key in manifest.documents[name].ontologies}
    return objects.ontology(replace(manifest, ontologies=own, backbone=""))


def apply(
    writer: Writer, name: str, annotation: Annotation, records: Sequence[Record]
) -> Annotation:
    """Makes a document agree with the log."""
    entry, document = writer.manifest.documents[name], document_of(name, annotation)
    positions = defaultdict(list)
    for position, sentence in enumerate(document.sentences):
        positions[sentence.text.plain].append(position)
    placed: list[tuple[Correction, ...]] = [() for _ in document.sentences]
    for record in records:
        change = record.change
        if isinstance(change, Correction) and not record.is_undone and record.is_about(name, entry):
            for at in positions[record.sentence]:
                if change.kind != "rule" or record.lead_ins == context(document, annotation, at):
                    marks = (
                        in_document(mark, document.sentences[at].text) for mark in change.marks
                    )
                    placed[at] += (replace(change, marks=tuple(marks)),)
    if placed != [facts.corrections for facts in annotation.sentences]:
        ontology = ontology_of(writer.objects, writer.manifest, name)
        writer.amend(name, annotation := corrected(document, annotation, placed, ontology))
    return annotation


def _follow_renames(writer: Writer, names: Sequence[str], records: list[Record]) -> None:
    """A new document is a file that is gone, if it has half of its corrected sentences."""
    lost = defaultdict[str, list[int]](list)
    for index, record in enumerate(records):
        if record.location and not any(is_there(writer.folder / at) for at in record.locations()):
            lost[record.location].append(index)
    known = read_manifest(writer.folder).documents
    for name in (name for name in names if lost and name not in known):
        entry = writer.manifest.documents[name]
        try:
            document = document_of(name, writer.objects.annotation(name, entry))
        except KgbuildError:  # It cannot be corrected, which must not stop its build.
            continue
        sentences = {sentence.text.plain for sentence in document.sentences}
        for indexes in lost.values():
            sought = {records[index].sentence for index in indexes}
            for index in indexes if 2 * len(sought & sentences) >= len(sought) else ():
                later = (*records[index].later_locations, entry.location)
                records[index] = replace(records[index], later_locations=later)


def apply_corrections(writer: Writer, names: Sequence[str]) -> None:
    """For the documents that a build has read or kept."""
    records = read_log(writer.objects, writer.manifest)
    _follow_renames(writer, names, records)
    write_log(writer.objects, writer.manifest, records)  # Mends the merges, if they are damaged.
    for name in names:
        entry = writer.manifest.documents[name]
        own = {r.change.number for r in records if not r.is_undone and r.is_about(name, entry)}
        if not own:
            continue
        annotation = apply(writer, name, writer.objects.annotation(name, entry), records)
        if orphans := own - {c.number for facts in annotation.sentences for c in facts.corrections}:
            log.warning(
                "%s no longer has the sentences of %d of your corrections. They are kept: "
                "see `kgbuild corrections --orphans`.",
                name,
                len(orphans),
            )

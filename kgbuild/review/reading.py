"""What there is to review, and what has been corrected."""

import heapq
from itertools import islice, repeat
from pathlib import Path
from typing import get_args

from kgbuild.annotation import Annotation
from kgbuild.corpus import as_document
from kgbuild.corpus.brat import write_brat
from kgbuild.errors import KgbuildError
from kgbuild.extract.labelling import Labelling
from kgbuild.extract.marks import Marking
from kgbuild.knowledge import DEFAULT_STORE
from kgbuild.markup import Markup
from kgbuild.review.applying import document_of, ontology_of
from kgbuild.review.items import rows_in
from kgbuild.review.judging import labels_for, position_at
from kgbuild.review.shelf import Shelf
from kgbuild.review.values import Choices, Kind, Made, Page, Quote, Sheet, StaleError
from kgbuild.store.corrections import read_log
from kgbuild.store.manifest import Manifest, read_manifest


class Reader:
    """Each call sees the store's last finished state, so one object can serve for good."""

    def __init__(self, store: str | Path = DEFAULT_STORE) -> None:
        self.store = Path(store)
        read_manifest(self.store)
        self._shelf = Shelf(self.store)

    def queue(
        self,
        kind: Kind | None = None,
        document: str | None = None,
        offset: int = 0,
        limit: int = 50,
    ) -> Page:
        """A page of the items that are not yet reviewed, least confident first."""
        if kind not in (None, *get_args(Kind)) or min(offset, limit) < 0:
            raise KgbuildError("Give term, link or rule as the kind, and no negative number.")

        def read(manifest: Manifest) -> Page:
            names = [document] if document else sorted(manifest.documents)
            queues = {name: self._shelf.queue(manifest, name) for name in names}
            kinds = [kind] if kind else get_args(Kind)
            lists = [(queue.rows[k], name) for name, queue in queues.items() for k in kinds]
            total = sum(len(rows) for rows, _ in lists)
            named = (zip(rows, repeat(name)) for rows, name in lists)
            ordered = heapq.merge(*named, key=lambda pair: pair[0].rank())
            page = islice(ordered, min(offset, total), min(offset + limit, total))
            return Page([row.item(name, queues[name].text) for row, name in page], total)

        return self._shelf.reading(read)

    def sentence(self, document: str, offset: int) -> Sheet:
        """The sentence that covers an offset, with its terms, links and rules, reviewed or not."""
        annotation = self._shelf.reading(lambda m: self._shelf.annotation(m, document))
        if (position := position_at(annotation, offset)) is None:
            raise StaleError(f"{document}: no sentence covers offset {offset}. Look at it again.")
        facts, text = annotation.sentences[position], annotation.text
        quote = Quote(document, facts.start, facts.end, text[facts.start : facts.end])
        return Sheet(quote, [row.item(document, text) for row in rows_in(facts)])

    def _labelled(self, manifest: Manifest, name: str) -> tuple[Annotation, Labelling]:
        annotation = self._shelf.annotation(manifest, name)
        if not annotation.labels:
            raise StaleError(f"{name} has no sentence to correct. Choose another document.")
        ontology = ontology_of(self._shelf.objects, manifest, name)
        return annotation, Labelling.of(annotation.labels, ontology)

    def choices(self, document: str) -> Choices:
        """The labels that a correction in this document may give."""

        def read(manifest: Manifest) -> Choices:
            annotation, labelling = self._labelled(manifest, document)
            ontology, labels = (
                ontology_of(self._shelf.objects, manifest, document),
                annotation.labels,
            )
            assert labels
            types, links, modalities = (labels_for(k, labels, labelling) for k in get_args(Kind))
            classes = {t: labelling.classes.get(t, "") for t in types if t not in labelling.words}
            names = {label: ontology.names(name) for label, name in classes.items()}
            return Choices(names, dict(labelling.words), links, modalities)

        return self._shelf.reading(read)

    def corrections(self) -> list[Made]:
        """Every correction, oldest first, even if it is undone or has lost its sentence."""
        shelf = self._shelf
        return shelf.reading(lambda m: list(shelf.listed(m, read_log(shelf.objects, m))))

    def _corrected(self, manifest: Manifest) -> list[Markup]:
        records, found = read_log(self._shelf.objects, manifest), {}
        for name, entry in sorted(manifest.documents.items()):
            if any(record.is_about(name, entry) for record in records):
                annotation = self._shelf.annotation(manifest, name)
                sentences = document_of(name, annotation).sentences
                for sentence, facts in zip(sentences, annotation.sentences, strict=True):
                    if any(correction.kind != "rule" for correction in facts.corrections):
                        found[sentence.text.plain] = Marking.of(facts).markup(sentence.text)
        return list(found.values())

    def export(self, output: str | Path, *, overwrite: bool = False) -> int:
        """Writes each sentence with a corrected term or link to `corrections.txt` and
        `corrections.ann` in a folder, for `train`. Returns how many there are."""
        if not (markups := self._shelf.reading(self._corrected)):
            raise KgbuildError(
                f"{self.store}: no sentence has a corrected term or link. "
                "Make some with `kgbuild serve`."
            )
        path = Path(output) / "corrections.ann"
        write_brat(as_document(markups, path.name), markups, path, overwrite)
        return len(markups)

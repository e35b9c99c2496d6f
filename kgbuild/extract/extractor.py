"""A pipeline, ready to run. Its model is loaded only when a document needs it."""

import hashlib
import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild import resources
from kgbuild.annotation import GIVEN, Annotation, Labels
from kgbuild.document import Document, Sentence
from kgbuild.errors import KgbuildError
from kgbuild.extract import annotate
from kgbuild.extract.labelling import Labelling
from kgbuild.files import read_text
from kgbuild.language.keys import digest
from kgbuild.markup import Markup
from kgbuild.model.folder import files_of, parts_in
from kgbuild.ontology import Ontology, load_ontology
from kgbuild.pipeline import Pipeline, load_pipeline
from kgbuild.progress import Report
from kgbuild.spanqa import SpanQa

if TYPE_CHECKING:
    from kgbuild.model.team import Team

log = logging.getLogger(__name__)

_STEP = 64
"""Sentences between two reports of progress."""


def _hash(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


class Extractor:
    def __init__(self, pipeline: str | Path | Pipeline, model: str | Path | None) -> None:
        self.pipeline = pipeline if isinstance(pipeline, Pipeline) else load_pipeline(pipeline)
        self.pipeline.require("extractor")
        self.stage = SpanQa(self.pipeline.classifier) if self.pipeline.classifier else None
        self.ontologies = [
            (str(path), read_text(path)) for path in filter(None, [self.pipeline.ontology])
        ]
        code = resources.code()
        self._setup = digest(repr((code, self.pipeline.scheme, [t for _, t in self.ontologies])))
        self._given = Path(model) if model else None

    @cached_property
    def parts(self) -> list[Path]:
        """Not looked for until needed: an annotated corpus is built without a model."""
        if self._given:
            return parts_in(self._given)
        if not self.pipeline.model.exists():
            raise KgbuildError(
                f"The pipeline {self.pipeline.name} has no model at {self.pipeline.model}. "
                "Train one with `kgbuild train PIPELINE --corpus PATH -o DIR`, and add --model DIR."
            )
        return parts_in(self.pipeline.model, self.pipeline.parts)

    @cached_property
    def name(self) -> str:
        name = f"{self.pipeline.name} {_hash(f for part in self.parts for f in files_of(part))}"
        if not self.stage:
            return name
        files = (*files_of(self.stage.stem), *self.stage.pipeline.relation_sets)
        return f"{name} + {self.stage.pipeline.name} {_hash(files)}"

    @cached_property
    def model(self) -> Team:
        parts = self.parts
        from kgbuild.model.team import Team

        return Team.load(parts)

    @cached_property
    def ontology(self) -> Ontology:
        return load_ontology(tuple(self.ontologies))

    def fingerprint(self, text: str, markups: Sequence[Markup] | None = None) -> str:
        """The same whenever `annotate`, or with markups `adopt`, would give the same."""
        return digest(self._setup + (repr(markups) if markups else self.name)) + digest(text)

    def markup(self, sentences: Sequence[Sentence], report: Report) -> list[Markup]:
        return list(self._stream(sentences, report))

    def _stream(self, sentences: Sequence[Sentence], report: Report) -> Iterator[Markup]:
        """Batches depend on these sentences alone, so the result does too."""
        texts = list(dict.fromkeys(sentence.text.plain for sentence in sentences))
        coming, found = self.model.stream(texts), dict[str, Markup]()
        for sentence in sentences:
            if (text := sentence.text.plain) not in found:
                found[text] = next(coming)
                if len(found) % _STEP == 0 or len(found) == len(texts):
                    report(len(found) / len(texts))
            yield found[text]

    def annotate(self, document: Document, report: Report) -> Annotation:
        if not document.sentences:
            log.warning("%s has headings or markup, but no sentence.", document.name)
            return Annotation(document.text, self.name, ())
        if not self.stage:
            return self.annotate_all([document], report)[0]
        from kgbuild.extract.unstated import add_relations

        [found] = self.annotate_all([document], lambda share: report(share / 3))
        return add_relations(
            self.stage, document, found, self.ontology, lambda share: report((1 + 2 * share) / 3)
        )

    def annotate_all(self, documents: Sequence[Document], report: Report) -> list[Annotation]:
        """For many short texts, which share their batches."""
        markups = self._stream([s for d in documents for s in d.sentences], report)
        labels = self._labels(self.model.types, self.model.links)
        labelling = Labelling.of(labels, self.ontology)
        return [
            Annotation(
                d.text,
                self.name,
                annotate(d, islice(markups, len(d.sentences)), labelling, self.ontology),
                labels,
            )
            for d in documents
        ]

    def adopt(self, document: Document, markups: Sequence[Markup]) -> Annotation:
        """With a user's own markup in place of the model's."""
        types = {mention.label for markup in markups for mention in markup.mentions}
        links = {link.label for markup in markups for link in markup.links}
        labels = self._labels(types, links)
        labelling = Labelling.of(labels, self.ontology, is_given=True)
        facts = annotate(document, markups, labelling, self.ontology)
        return Annotation(document.text, GIVEN, facts, labels)

    def _labels(self, types: Iterable[str], links: Iterable[str]) -> Labels:
        scheme = self.pipeline.scheme
        return Labels(tuple(sorted(types)), tuple(sorted(links)), scheme.words, scheme.links)

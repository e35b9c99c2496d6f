"""Checks what a user asks for against the store as it is now, and makes a record of it."""

from bisect import bisect_right
from dataclasses import replace
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Literal, get_args

from kgbuild.annotation import Annotation, Correction, Labels, Mark, Modality
from kgbuild.errors import KgbuildError
from kgbuild.extract.labelling import ROLES, Labelling
from kgbuild.extract.marks import in_sentence
from kgbuild.extract.relations import overlap
from kgbuild.graph.proposals import UNLISTED
from kgbuild.review.applying import context, document_of
from kgbuild.review.items import rows_in
from kgbuild.review.values import Item, Kind, Quote, Span, StaleError
from kgbuild.store.corrections import Record

Verdict = Literal["accept", "reject", "retype", "add"]
_NOUNS = {"term": "type of term", "link": "label of links", "rule": "modality"}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def labels_for(kind: Kind, labels: Labels, labelling: Labelling) -> list[str]:
    """The model's labels, and those that the ontology and the scheme add."""
    if kind == "term":
        return sorted({*labels.types, *labelling.classes, *labelling.words, UNLISTED})
    if kind == "link":
        return sorted(labels.links, key=lambda label: (label not in ROLES, label.lower(), label))
    return list(get_args(Modality))


def position_at(annotation: Annotation, offset: int) -> int | None:
    position = bisect_right(annotation.sentences, offset, key=lambda facts: facts.start) - 1
    return position if position >= 0 and offset < annotation.sentences[position].end else None


class Judge:
    """For one sentence."""

    def __init__(self, quote: Quote, annotation: Annotation, labelling: Labelling) -> None:
        self.quote, self.annotation, self.labelling = quote, annotation, labelling
        if (position := position_at(annotation, quote.start)) is None:
            raise self._stale()
        self.position, facts = position, annotation.sentences[position]
        text = annotation.text[facts.start : facts.end]
        if quote != Quote(quote.document, facts.start, facts.end, text):
            raise self._stale()
        self.document = document_of(quote.document, annotation)
        self.text = self.document.sentences[position].text
        self.items = [row.item(quote.document, annotation.text) for row in rows_in(facts)]

    def _stale(self) -> StaleError:
        return StaleError(
            f"{self.quote.document}: this sentence or its labels have changed since they were "
            "shown. Look at it again."
        )

    def current(self, item: Item) -> Item:
        """The item as the store has it now, which may only be more or less sure."""
        for found in self.items:
            if replace(item, confidence=found.confidence, correction=found.correction) == found:
                return found
        raise self._stale()

    def span(self, start: int, end: int) -> Span:
        """A selection, without the spaces and markup at its edges."""
        is_inside = self.quote.start <= start < end <= self.quote.end
        if not is_inside or not (words := self.text[self.text.locate(start, end)].strip()):
            raise KgbuildError(
                f"{self.quote.document}: {start} to {end} is not words of this sentence. "
                f"Choose some between {self.quote.start} and {self.quote.end}."
            )
        start, end = words.span()
        return Span(start, end, self.annotation.text[start:end])

    def _mark(self, span: Span) -> Mark:
        """With its type, in case that another model finds no term there."""
        terms = (item for item in self.items if item.kind == "term" and item.span == span)
        label = next((item.label for item in terms), "") or UNLISTED
        return in_sentence(Mark(span.start, span.end, label), self.text)

    def _check(self, kind: Kind, label: str) -> None:
        assert self.annotation.labels
        if label not in (valid := labels_for(kind, self.annotation.labels, self.labelling)):
            near = valid if len(valid) < 30 else get_close_matches(label, valid, 5, 0)
            raise KgbuildError(
                f"“{label[:80]}” is no {_NOUNS[kind]} here. Choose one such as: {', '.join(near)}."
            )

    def record(
        self, number: int, verdict: Verdict, item: Item, label: str, location: str
    ) -> Record:
        """`item` is the thing as it was, and `label` what it is to be."""
        if verdict == "accept" and not label:
            raise KgbuildError(
                f"Only the grammar found {item.span.text}, so it has no type. Give it one."
            )
        if verdict != "reject" and not (label and label == item.label):
            self._check(item.kind, label)
        marks = tuple(map(self._mark, filter(None, [item.span, item.target])))
        if item.target and verdict == "add" and overlap(*marks):
            raise KgbuildError("A link joins two different terms. Choose another target.")
        change = Correction(number, item.kind, verdict, marks, item.label, label)
        lead_ins = context(self.document, self.annotation, self.position) * (item.kind == "rule")
        return Record(change, now(), self.quote.document, location, self.text.plain, lead_ins)

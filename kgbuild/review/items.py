"""The things to judge in a sentence, and their order in a document."""

from collections.abc import Iterator, Sequence
from typing import get_args

from msgspec import Struct

from kgbuild.annotation import Annotation, Facts, Mark, Term
from kgbuild.extract.marks import Marking
from kgbuild.extract.relations import overlap
from kgbuild.graph.scope import occurrences
from kgbuild.review.values import Item, Kind, Quote, Span

_EVEN = 0.5
"""Where a rule ranks whose action the model did not mark."""


class Row(Struct, frozen=True, gc=False):
    """An item, without the texts that make it costly to hold."""

    kind: Kind
    sentence: tuple[int, int]
    span: Mark | Term
    label: str
    confidence: float | None = None
    target: Mark | Term | None = None
    correction: int = 0

    def rank(self) -> float:
        return _EVEN if self.confidence is None else self.confidence

    def item(self, document: str, text: str) -> Item:
        def quoted(span: Mark | Term) -> Span:
            return Span(span.start, span.end, text[span.start : span.end])

        return Item(
            self.kind,
            Quote(document, *self.sentence, text[slice(*self.sentence)]),
            quoted(self.span),
            self.label,
            self.confidence,
            quoted(self.target) if self.target else None,
            self.correction or None,
        )


def _rows(facts: Facts) -> Iterator[Row]:
    marking, sentence = Marking.of(facts), (facts.start, facts.end)
    marks = marking.marks
    for mark in marks:
        yield Row("term", sentence, mark, mark.label, mark.confidence, None, mark.correction)
    for tie in marking.ties:
        source, target = marks[tie.source], marks[tie.target]
        yield Row("link", sentence, source, tie.label, tie.confidence, target, tie.correction)
    for rule in {(r.action.start, r.action.end): r for r in facts.rules}.values():
        action = rule.action
        confidence = max((m.confidence for m in marks if overlap(m, action)), default=None)
        yield Row("rule", sentence, action, rule.modality, confidence, None, rule.correction)


def rows_in(facts: Facts) -> list[Row]:
    """The model's items, and the terms and rules' parts that the grammar found without it."""
    rows, sentence = list(_rows(facts)), (facts.start, facts.end)
    marked = {(row.span.start, row.span.end) for row in rows if row.kind == "term"}
    terms = {(t.start, t.end): t for t in occurrences(facts) if facts.start <= t.start < facts.end}
    rows += [Row("term", sentence, term, "") for span, term in terms.items() if span not in marked]
    for relation in facts.relations:
        ends = [("domain", relation.domain), ("range", relation.range)]
        if relation.action:
            source = relation.action
        elif relation.method or (relation.kind == "location" and relation.confidence is None):
            source, ends = relation.domain[0], [(relation.kind, relation.range)]
        else:
            continue
        for label, term in ((label, term) for label, found in ends for term in found):
            linked = (r.target for r in rows if r.label == label and overlap(r.span, source))
            if (term.start, term.end) in terms and not any(t and overlap(t, term) for t in linked):
                rows.append(Row("link", sentence, source, label, None, term))
    return sorted(rows, key=lambda row: (get_args(Kind).index(row.kind), row.span.start))


def lead_ins(sentences: Sequence[Facts], position: int) -> Iterator[int]:
    """The positions of the sentences that introduce one, nearest first."""
    lead = sentences[position].lead_in
    while lead is not None:
        yield lead
        lead = sentences[lead].lead_in


def ranked(annotation: Annotation) -> dict[Kind, list[Row]]:
    """What is left to review, least confident first. Identical sentences stand there once."""
    found: dict[Kind, list[Row]] = {kind: [] for kind in get_args(Kind)}
    sentences, seen = annotation.sentences, set[tuple[str, ...]]()
    wordings = [f.wording or annotation.text[f.start : f.end] for f in sentences]
    for position, facts in enumerate(sentences):
        markup = ("markup", wordings[position])
        rules = ("rules", wordings[position], *(wordings[i] for i in lead_ins(sentences, position)))
        for row in _rows(facts):
            if not row.correction and (rules if row.kind == "rule" else markup) not in seen:
                found[row.kind].append(row)
        seen |= {markup, rules}
    return {kind: sorted(rows, key=Row.rank) for kind, rows in found.items()}

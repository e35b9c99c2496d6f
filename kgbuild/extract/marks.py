"""A sentence's markup as a store keeps it, and as corrections leave it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import astuple, replace

from kgbuild.annotation import Correction, Facts, Mark, Tie
from kgbuild.extract.relations import overlap
from kgbuild.markup import Link, Markup, Mention
from kgbuild.text import Text


def marks_of(markup: Markup, text: Text) -> tuple[Mark, ...]:
    return tuple(Mark(*text.span(m.start, m.end), m.label, m.confidence) for m in markup.mentions)


def ties_of(markup: Markup) -> tuple[Tie, ...]:
    return tuple(Tie(x.source, x.target, x.label, x.confidence) for x in markup.links)


def in_sentence(mark: Mark, text: Text) -> Mark:
    """With offsets into the sentence's plain text."""
    part = text.locate(mark.start, mark.end)
    start = min(part.start, len(text) - 1)
    return replace(mark, start=start, end=max(part.stop, start + 1))


def in_document(mark: Mark, text: Text) -> Mark:
    start, end = text.span(mark.start, mark.end)
    return replace(mark, start=start, end=end)


@dataclass
class Marking:
    """Marks and ties under correction. A correction meets a mark by overlap, since another
    model's spans may differ from those that the user saw."""

    marks: Sequence[Mark]
    ties: Sequence[Tie]

    @classmethod
    def of(cls, facts: Facts, corrections: Iterable[Correction] | None = None) -> Marking:
        """The model's markup after some corrections, by default the sentence's own."""
        marking = cls(facts.marks, facts.ties)
        for correction in facts.corrections if corrections is None else corrections:
            if correction.kind == "term":
                marking._term(correction)
            elif correction.kind == "link":
                marking._link(correction)
        return marking

    def markup(self, text: Text) -> Markup:
        mentions = (Mention(*astuple(in_sentence(mark, text))) for mark in self.marks)
        return Markup(text.plain, tuple(mentions), tuple(Link(*astuple(t)) for t in self.ties))

    def _at(self, span: Mark) -> list[int]:
        found = [i for i, mark in enumerate(self.marks) if overlap(mark, span)]
        exact = [i for i in found if astuple(self.marks[i])[:2] == (span.start, span.end)]
        return exact or found

    def _swap(self, old: Sequence[int], new: Mark | None) -> None:
        """The ties of the old marks go to the new one, or go with them."""
        moved = [new if i in old else mark for i, mark in enumerate(self.marks)]
        self.marks = sorted({*filter(None, [*moved, new])}, key=astuple)
        place = {mark: position for position, mark in enumerate(self.marks)}
        ties = {}
        for tie in sorted(self.ties, key=lambda tie: tie.correction):
            source, target = moved[tie.source], moved[tie.target]
            if source and target and source != target:
                ends = {"source": place[source], "target": place[target]}
                ties[source, target, tie.label] = replace(tie, **ends)
        self.ties = sorted(ties.values(), key=astuple)

    def _term(self, correction: Correction) -> None:
        [span] = correction.marks
        old = self._at(span)
        if correction.now:
            self._swap(old, Mark(span.start, span.end, correction.now, 1, correction.number))
        elif len(old) == 1:  # A phrase may be no term, while the words in it are.
            self._swap(old, None)

    def _link(self, correction: Correction) -> None:
        for end in correction.marks if correction.now else ():
            if not self._at(end):
                self._swap((), Mark(end.start, end.end, end.label))
        sources, targets = map(self._at, correction.marks)
        self.ties = [
            tie
            for tie in self.ties
            if not (tie.source in sources and tie.target in targets)
            or (not correction.now and tie.label != correction.was)
        ]
        if correction.now and sources[-1] != targets[-1]:
            self.ties.append(Tie(sources[-1], targets[-1], correction.now, 1, correction.number))

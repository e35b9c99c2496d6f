"""What a statement claims: its own terms, rules and quantities, whole and clause by clause."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from kgbuild.annotation import Annotation, Rule, Subclass
from kgbuild.answer.amounts import CLOCK, Amount
from kgbuild.answer.figures import Comparison, Figure, annotated, figures_in, limits_for, nearest
from kgbuild.answer.passages import Passage, terms_of
from kgbuild.answer.wording import features
from kgbuild.document import Document, Sentence
from kgbuild.errors import KgbuildError
from kgbuild.extract.extractor import Extractor
from kgbuild.language.script import plain
from kgbuild.language.sentences import split_sentences
from kgbuild.markup import Side
from kgbuild.text import Text

LONGEST = 1000
MOST_COMPARED = 8
"""Of a statement's figures. Their notes lengthen what the reader is given."""
_TURN = re.compile(
    r"(?<=[いるすんだ]が、)|(?<=けれど、)|(?<=。)(?=[^)」])"
    r"|(?<=[,;] )(?=but )|(?<=\. )(?=But|However)"
)
_TOPIC = re.compile("[^()。]{1,60}?(?<!て)は、?")


@dataclass(frozen=True)
class Claim:
    text: str
    terms: frozenset[str]
    """As they are written."""
    labels: frozenset[str]
    rules: tuple[Rule, ...]
    subclasses: tuple[Subclass, ...]
    figures: list[Figure]
    clauses: tuple[Claim, ...] = ()

    @property
    def amounts(self) -> list[Amount]:
        """Those that a rule's quantities can be held to."""
        return [f.amount for f in self.figures if f.amount.unit not in ("", CLOCK)]

    def compared(self, passage: Passage) -> list[Comparison]:
        """Each figure meets the limits of the sentences, or rows, that are most like the claim."""
        if not self.figures:
            return []
        words, found = set(features(self.text)), list[Comparison]()
        likeness: dict[Figure, int] = {}
        for sentence in passage.sentences:
            shared = len(words.intersection(features(sentence.text)))
            for limit in figures_in(sentence.quote, sentence.quantities, sentence.start):
                likeness[limit] = max(shared, likeness.get(limit, 0))  # Rows may have the same.
        for stated in self.figures[:MOST_COMPARED]:
            limits = limits_for(stated.amount, list(likeness))
            most = max(map(likeness.__getitem__, limits), default=0)
            found += nearest(stated, [limit for limit in limits if likeness[limit] == most])
        return found

    def pair(self, passage: Passage) -> tuple[Side, Side]:
        """What the reader is given."""
        text = annotated(self.text, self.compared(passage))
        return Side(passage.text, passage.terms), Side(text, self.terms)


def writable(text: str) -> str:
    """JSON and command lines can hold half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def checked(statement: str) -> str:
    """The statement as models read it."""
    text = plain(writable(statement[: LONGEST + 1]))
    if max(len(statement), len(text)) > LONGEST:
        raise KgbuildError(f"The statement is over the limit of {LONGEST:,} characters. Split it.")
    if not any(map(str.isalpha, text)):
        raise KgbuildError("The statement has no words. Give a sentence that is true or false.")
    return text


def _claim(annotation: Annotation, start: int, end: int, clauses: tuple[Claim, ...] = ()) -> Claim:
    sentences, span = list(annotation.sentences), range(start, end)
    own, topic = annotation.text[start:end].rstrip(), _TOPIC.match(annotation.text, 0, start)
    shared = topic[0] if topic and not _TOPIC.match(own) else ""
    terms = (tag.term for facts in sentences for tag in facts.tags)
    quantities = [quantity for facts in sentences for quantity in facts.quantities]
    text = shared + own.lstrip()
    shift = start + len(own) - len(text)
    kept = [q for q in quantities if q.end <= len(shared)] + [
        replace(q, start=q.start - shift, end=q.end - shift) for q in quantities if q.start in span
    ]
    return Claim(
        text,
        terms_of(annotation, sentences),
        frozenset(term.label for term in terms if term.start in span or term.start < len(shared)),
        tuple(rule for facts in sentences for rule in facts.rules if rule.action.start in span),
        tuple(link for facts in sentences for link in facts.subclasses if link.sub.start in span),
        figures_in(text, kept, 0),
        clauses,
    )


def _with_clauses(annotation: Annotation) -> Claim:
    """Only clauses that each state a rule stand alone. Others set the scene."""
    text = annotation.text
    cuts = sorted({0, *(turn.start() for turn in _TURN.finditer(text)), len(text)})
    clauses = tuple(_claim(annotation, start, end) for start, end in pairwise(cuts))
    stand_alone = len(clauses) > 1 and all(clause.rules for clause in clauses)
    return _claim(annotation, 0, len(text), clauses if stand_alone else ())


def claims_of(texts: Sequence[str], extractor: Extractor) -> list[Claim]:
    """Of statements that are `checked`."""
    documents = [
        Document("statement", text, tuple(Sentence(s, 0) for s in split_sentences(Text.of(text))))
        for text in texts
    ]
    return [_with_clauses(found) for found in extractor.annotate_all(documents, lambda _: None)]

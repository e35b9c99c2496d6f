"""What a statement claims: its own terms, rules and quantities, whole and clause by clause."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kgbuild.annotation import Annotation, Quantity, Rule, Subclass
from kgbuild.answer.amounts import Amount, comparisons
from kgbuild.answer.passages import Passage, terms_of
from kgbuild.document import Document, Sentence
from kgbuild.errors import KgbuildError
from kgbuild.extract.extractor import Extractor
from kgbuild.language.script import plain
from kgbuild.language.sentences import split_sentences
from kgbuild.markup import Side
from kgbuild.text import Text

LONGEST = 1000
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
    amounts: list[Amount]
    clauses: tuple["Claim", ...] = ()

    def compared(self, passage: Passage) -> list[str]:
        return comparisons(self.amounts, [amount_of(quantity) for quantity in passage.quantities])

    def pair(self, passage: Passage) -> tuple[Side, Side]:
        """What the reader is given."""
        text = self.text + "".join(f" ({note})" for note in self.compared(passage))
        return Side(passage.text, passage.terms), Side(text, self.terms)


def amount_of(quantity: Quantity) -> Amount:
    return Amount(quantity.value, quantity.unit, quantity.comparator)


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
    own, topic = annotation.text[start:end].strip(), _TOPIC.match(annotation.text, 0, start)
    shared = topic[0] if topic and not _TOPIC.match(own) else ""
    terms = (tag.term for facts in sentences for tag in facts.tags)
    return Claim(
        shared + own,
        terms_of(annotation, sentences),
        frozenset(term.label for term in terms if term.start in span or term.start < len(shared)),
        tuple(rule for facts in sentences for rule in facts.rules if rule.action.start in span),
        tuple(link for facts in sentences for link in facts.subclasses if link.sub.start in span),
        [amount_of(q) for facts in sentences for q in facts.quantities if q.start in span],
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

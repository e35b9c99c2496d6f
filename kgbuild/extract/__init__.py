"""Documents to annotations: a model finds terms and links, a grammar the rules around them."""

from collections.abc import Sequence
from typing import Protocol

from msgspec.structs import replace

from kgbuild.annotation import Facts, Tag, Term
from kgbuild.document import Document, Sentence
from kgbuild.extract.draft import Reading
from kgbuild.extract.japanese import Japanese
from kgbuild.extract.relations import relations_of
from kgbuild.extract.rules import join, rules_of
from kgbuild.language.script import language_of
from kgbuild.markup import Markup
from kgbuild.ontology import Ontology
from kgbuild.pipeline import Scheme

GUESS = 0.3
"""The confidence from which a type may guide the grammar, which is less than a parent needs."""


class Grammar(Protocol):
    """One sentence, parsed in its language."""

    def term(self, start: int, end: int) -> Term | None: ...

    def read(self) -> Reading: ...


class NoGrammar:
    """For a language without a grammar: terms stand as written, and there are no rules."""

    def __init__(self, sentence: Sentence) -> None:
        self.text = sentence.text

    def term(self, start: int, end: int) -> Term | None:
        return Term(start, end, self.text.between(start, end).lower())

    def read(self) -> Reading:
        return Reading()


def _grammar(sentence: Sentence, markup: Markup, ontology: Ontology) -> Grammar:
    guesses = {
        sentence.text.span(mention.start, mention.end)[1]: ontology.tagged.get(mention.label, "")
        for mention in markup.mentions
        if mention.confidence >= GUESS
    }

    def kind_of(term: Term) -> tuple[str, str]:
        return ontology.kind(ontology.named(term.label)), ontology.kind(guesses.get(term.end, ""))

    if language_of(sentence.text.plain) == "ja":
        return Japanese(sentence, kind_of)
    return NoGrammar(sentence)


def annotate(
    document: Document, markups: Sequence[Markup], scheme: Scheme, ontology: Ontology
) -> tuple[Facts, ...]:
    """The facts of each sentence, given a model's markup of it."""
    readings, terms, tags = [], [], []
    for sentence, markup in zip(document.sentences, markups, strict=True):
        grammar = _grammar(sentence, markup, ontology)
        readings.append(grammar.read())
        found: list[Term | None] = []
        tagged: dict[Term, Tag] = {}
        for mention in markup.mentions:
            start, end = sentence.text.span(mention.start, mention.end)
            term = None if mention.label in scheme.words else grammar.term(start, end)
            found.append(term)
            if term:
                tag = Tag(
                    term, ontology.tagged.get(mention.label, mention.label), mention.confidence
                )
                # The type of a compound's part says little about the compound.
                is_part = term.start < start or end < term.end
                tagged[term] = replace(tag, confidence=tag.confidence / 2) if is_part else tag
        terms.append(found)
        tags.append(tuple(tagged.values()))
    nodes = join(document.sentences, readings)
    facts = []
    for node, markup, found, tagged_terms in zip(nodes, markups, terms, tags, strict=True):
        sentence, reading, rules = node.sentence, node.reading, rules_of(node, nodes)
        facts.append(
            Facts(
                *sentence.text.span(),
                language=language_of(sentence.text.plain),
                section=sentence.section,
                lead_in=node.lead.position if node.lead else None,
                tags=tagged_terms,
                relations=relations_of(markup, found, sentence.text, rules, scheme),
                rules=rules,
                quantities=tuple(reading.quantities),
                subclasses=tuple(reading.subclasses),
                names=tuple(reading.names),
            )
        )
    return tuple(facts)

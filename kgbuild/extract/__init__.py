"""Documents to annotations: a model finds terms and links, a grammar the rules around them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from kgbuild.annotation import Facts, Relation, Tag, Term
from kgbuild.document import Document, Sentence
from kgbuild.extract.draft import Reading
from kgbuild.extract.english import English
from kgbuild.extract.japanese import Japanese
from kgbuild.extract.relations import MarkupGraph, tie_to_rules
from kgbuild.extract.rules import join, rules_of
from kgbuild.language.compounds import is_noun
from kgbuild.language.script import language_of
from kgbuild.markup import Markup
from kgbuild.ontology import Ontology
from kgbuild.pipeline import Scheme

_THINGS = ("Agent", "Mover", "Artifact", "Place", "Information")
GUESS = 0.4
"""The confidence from which a type may guide the grammar, which is less than a parent needs."""


class Grammar(Protocol):
    """One sentence, parsed in its language."""

    def term(self, start: int, end: int) -> Term | None:
        """The term that a model's mention stands for: whole words, in dictionary form."""

    def nouns(self) -> Iterator[Term]: ...

    def read(self) -> Reading: ...


class _Analysis(NamedTuple):
    reading: Reading
    relations: list[Relation]
    tags: tuple[Tag, ...]


def _grammar(sentence: Sentence, markup: Markup, ontology: Ontology) -> Grammar:
    guesses = {
        sentence.text.span(mention.start, mention.end)[1]: ontology.tagged.get(mention.label, "")
        for mention in markup.mentions
        if mention.confidence >= GUESS
    }

    def kind_of(term: Term) -> tuple[str, str]:
        return ontology.kind(ontology.named(term.label)), ontology.kind(guesses.get(term.end, ""))

    return (Japanese if language_of(sentence.text.plain) == "ja" else English)(sentence, kind_of)


def _analyse(sentence: Sentence, markup: Markup, scheme: Scheme, ontology: Ontology) -> _Analysis:
    grammar = _grammar(sentence, markup, ontology)
    terms: list[Term | None] = []
    tags: dict[Term, Tag] = {}
    for mention in markup.mentions:
        start, end = sentence.text.span(mention.start, mention.end)
        terms.append(term := None if mention.label in scheme.words else grammar.term(start, end))
        if term:
            # The type of a compound's part says little about the compound.
            is_part = term.start < start or end < term.end
            kind = ontology.tagged.get(mention.label, mention.label)
            tags[term] = Tag(term, kind, mention.confidence / (2 if is_part else 1))
    tagged = {term.end for term in tags}
    for term in grammar.nouns():
        if term.end not in tagged and (kind := ontology.named(term.label)):
            tags[term] = Tag(term, kind)
    kinds = {t: ontology.kind(ontology.named(t.label) or tag.type) for t, tag in tags.items()}
    things = {term for term, kind in kinds.items() if kind in _THINGS and is_noun(term.label)}
    relations = MarkupGraph(markup, terms, things, scheme).relations(sentence.text)
    return _Analysis(grammar.read(), list(relations), tuple(tags.values()))


def annotate(
    document: Document, markups: Sequence[Markup], scheme: Scheme, ontology: Ontology
) -> tuple[Facts, ...]:
    """The facts of each sentence, given a model's markup of it."""
    pairs = zip(document.sentences, markups, strict=True)
    analyses = [_analyse(sentence, markup, scheme, ontology) for sentence, markup in pairs]
    nodes = join(document.sentences, [analysis.reading for analysis in analyses])
    facts = []
    for node, (reading, relations, tags) in zip(nodes, analyses, strict=True):
        text, rules = node.sentence.text, rules_of(node, nodes)
        facts.append(
            Facts(
                *text.span(),
                language=language_of(text.plain),
                section=node.sentence.section,
                lead_in=node.lead.position if node.lead else None,
                tags=tags,
                relations=tie_to_rules(relations, rules),
                rules=rules,
                quantities=tuple(reading.quantities),
                subclasses=tuple(reading.subclasses),
                names=tuple(reading.names),
            )
        )
    return tuple(facts)

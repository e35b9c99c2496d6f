"""Documents to annotations: a model finds terms and links, a grammar the rules around them."""

from collections.abc import Collection, Iterable, Iterator
from itertools import tee
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from kgbuild.annotation import Facts, Relation, Tag, Term
from kgbuild.document import Document, Sentence
from kgbuild.extract.draft import Reading
from kgbuild.extract.english import English
from kgbuild.extract.japanese import Japanese
from kgbuild.extract.labelling import Labelling
from kgbuild.extract.marks import marks_of, ties_of
from kgbuild.extract.names import Definition, english_definitions, scoped
from kgbuild.extract.references import references
from kgbuild.extract.relations import MarkupGraph, tie_to_rules
from kgbuild.extract.rules import join, rules_of
from kgbuild.language.compounds import is_noun
from kgbuild.language.script import language_of
from kgbuild.markup import Markup
from kgbuild.ontology import Ontology

_THINGS = ("Agent", "Mover", "Artifact", "Place", "Information")
GUESS = 0.4
"""The confidence from which a type may guide the grammar, which is less than a parent needs."""


class Grammar(Protocol):
    """One sentence, parsed in its language."""

    def term(self, start: int, end: int) -> Term | None:
        """The term that a model's mention stands for: whole words, in dictionary form."""

    def nouns(self) -> Iterator[Term]: ...

    def read(self) -> Reading: ...


class Analysis(NamedTuple):
    reading: Reading
    relations: list[Relation]
    tags: tuple[Tag, ...]
    definitions: list[Definition]


def grammar_of(
    sentence: Sentence, markup: Markup, labelling: Labelling, ontology: Ontology
) -> Grammar:
    guesses = {
        sentence.text.span(mention.start, mention.end)[1]: labelling.classes.get(mention.label, "")
        for mention in markup.mentions
        if mention.confidence >= GUESS
    }

    def kind_of(term: Term) -> tuple[str, str]:
        return ontology.kind(ontology.named(term.label)), ontology.kind(guesses.get(term.end, ""))

    return (Japanese if language_of(sentence.text.plain) == "ja" else English)(sentence, kind_of)


def _as_marked(marked: Term, parsed: Term | None) -> Term:
    """Users' own spans stand, in dictionary form where the grammar agrees with them."""
    agrees = parsed and parsed.start == marked.start
    if parsed and agrees and (parsed.end == marked.end or not is_noun(parsed.label)):
        return replace(parsed, end=marked.end)
    return marked


def analyse(
    sentence: Sentence,
    markup: Markup,
    labelling: Labelling,
    ontology: Ontology,
    chosen: Collection[int] = (),
) -> Analysis:
    """`chosen` are the numbers of the corrections in which the user chose a span's type."""
    grammar = grammar_of(sentence, markup, labelling, ontology)
    linked = {end for link in markup.links if link.correction for end in (link.source, link.target)}
    terms: list[Term | None] = []
    tags: dict[Term, Tag] = {}
    for index, mention in enumerate(markup.mentions):
        start, end = sentence.text.span(mention.start, mention.end)
        term = None if mention.label in labelling.words else grammar.term(start, end)
        is_chosen, is_wanted = mention.correction in chosen, mention.correction or index in linked
        is_exact = labelling.is_given or not labelling.classes or is_chosen
        if mention.label not in labelling.words and (is_exact or (is_wanted and not term)):
            words = sentence.text[mention.start : mention.end]
            if is_chosen and term and term.start < start:  # By itself, vehicles is still vehicle.
                alone = grammar_of(Sentence(words, 0), Markup(words.plain), labelling, ontology)
                term = alone.term(start, end)
            term = _as_marked(Term(start, end, words.plain), term)
        terms.append(term)
        if term and not (term in tags and tags[term].correction > mention.correction):
            # The type of a compound's part says little about the compound.
            is_part = term.start < start or end < term.end
            kind = labelling.classes.get(mention.label, mention.label)
            confidence = mention.confidence / (2 if is_part else 1)
            tags[term] = Tag(term, kind, confidence, is_part, mention.correction, is_chosen)
    tagged = {term.end for term in tags}
    for term in grammar.nouns():
        if term.end not in tagged and (kind := ontology.named(term.label)):
            tags[term] = Tag(term, kind)
    kinds = {t: ontology.kind(ontology.named(t.label) or tag.type) for t, tag in tags.items()}
    things = {term for term, kind in kinds.items() if kind in _THINGS and is_noun(term.label)}
    graph, reading = MarkupGraph(markup, terms, things, labelling), grammar.read()
    reading.subclasses += graph.subclasses()
    definitions = (
        grammar.definitions()
        if isinstance(grammar, Japanese)
        else english_definitions(sentence.text, grammar.nouns())
    )
    relations = list(graph.relations(sentence.text))
    return Analysis(reading, relations, tuple(tags.values()), list(definitions))


def annotate(
    document: Document, markups: Iterable[Markup], labelling: Labelling, ontology: Ontology
) -> tuple[Facts, ...]:
    """The facts of each sentence, given a model's markup of it, which may still be coming."""
    coming, kept = tee(markups)
    pairs = zip(document.sentences, coming, strict=True)
    analyses = [analyse(sentence, markup, labelling, ontology) for sentence, markup in pairs]
    nodes = join(document.sentences, [analysis.reading for analysis in analyses])
    facts, cited = [], references(document)
    for node, (reading, relations, tags, definitions), markup in zip(
        nodes, analyses, kept, strict=True
    ):
        text, rules = node.sentence.text, rules_of(node, nodes)
        start, end = text.span()
        wording, before = node.sentence.wording, nodes[node.position - 1].sentence
        facts.append(
            Facts(
                start,
                end,
                language=language_of(text.plain),
                section=node.sentence.section,
                page=node.sentence.page,
                lead_in=node.lead.position if node.lead else None,
                follows=node.position > 0 and before.block == node.sentence.block,
                wording="" if wording == document.text[start:end] else wording,
                tags=tags,
                relations=tie_to_rules(relations, rules),
                rules=rules,
                quantities=tuple(reading.quantities),
                subclasses=tuple(reading.subclasses),
                names=scoped(document, node.position, definitions),
                provision=cited[node.position][0],
                references=cited[node.position][1],
                marks=marks_of(markup, text),
                ties=ties_of(markup),
            )
        )
    return tuple(facts)

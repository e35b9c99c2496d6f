"""A stretch of a document with its terms, links and rules."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from kgbuild.annotation import Facts, Relation, Term
from kgbuild.pages.atlas import Atlas, Place
from kgbuild.pages.book import Book, Piece, Span, outermost
from kgbuild.view import Node, Rule


class Mark(NamedTuple):
    term: Node
    hue: str


class Arrow(NamedTuple):
    """From one marked term to another, by their offsets."""

    source: int
    target: int
    kind: str
    modality: str


class Line(NamedTuple):
    facts: Facts
    pieces: list[Piece]
    marks: dict[Span, Mark]
    arrows: list[Arrow]
    rules: list[Rule]


class Paragraph(NamedTuple):
    headings: list[tuple[int, str]]
    marker: str
    depth: int
    lines: list[Line]


def _ends(relation: Relation) -> Iterator[tuple[Term, Term, str]]:
    if verb := relation.action:
        yield from ((agent, verb, "subject") for agent in relation.domain)
        yield from ((verb, thing, "object") for thing in relation.range)
        yield from ((verb, time, "time") for time in relation.times)
        yield from ((verb, tool, "tool") for tool in relation.tools)
    else:
        yield from ((*pair, relation.kind) for pair in product(relation.domain, relation.range))


def _arrows(facts: Facts, spans: list[Span]) -> list[Arrow]:
    """An end in another sentence, such as a list's lead-in, keeps its own offset."""
    starts = {at: span[0] for span in spans for at in range(*span)}
    found: dict[tuple[int, int, str], Arrow] = {}
    for relation in facts.relations:
        modality = "" if relation.rule is None else facts.rules[relation.rule].modality
        for *terms, kind in _ends(relation):
            source, target = (starts.get(term.start, term.start) for term in terms)
            if source != target:
                found.setdefault((source, target, kind), Arrow(source, target, kind, modality))
    return list(found.values())


def line(atlas: Atlas, book: Book, facts: Facts) -> Line:
    view, sentence = atlas.view, atlas.sentence(Place(book.name, facts.start))
    hues = {(term.start, term.end): "place" for rule in facts.rules for term in rule.places}
    hues |= {(r.action.start, r.action.end): "action" for r in facts.relations if r.action}
    marks, rules = {}, []
    for node in view.subjects("kg:sentence", sentence):
        if view.one(node, "kg:action"):
            rules.append(view.rule(node))
        elif term := view.one(node, "kg:term"):
            for span in atlas.spans([node]):
                marks[span] = Mark(term, hues.get(span) or atlas.classes.hue(term))
    spans = outermost(marks)
    return Line(facts, book.pieces(facts, spans), marks, _arrows(facts, spans), rules)


def paragraphs(atlas: Atlas, book: Book, positions: range) -> list[Paragraph]:
    found: list[Paragraph] = []
    for position in positions:
        facts = book.sentences[position]
        if not (found and facts.follows):
            depth = min(len(book.lead_ins(facts)), 3)
            marker = "" if facts.follows else book.marker(position) or "•" * bool(depth)
            found.append(Paragraph(book.headings(position), marker, depth, []))
        found[-1].lines.append(line(atlas, book, facts))
    return found

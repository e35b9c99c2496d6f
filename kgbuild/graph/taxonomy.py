"""Settles the class hierarchy: no cycle, and no class under two of the disjoint top classes."""

from collections import Counter
from collections.abc import Iterator

import networkx as nx

from kgbuild.graph.terms import Concept, Edge, Terms
from kgbuild.language.compounds import heads, is_noun, without_etc

CONFIDENT = 0.85
"""The mean confidence that a type needs over all of a term's mentions."""
_PRECEDENCE = ("label", "definition", "example", "head", "model")


def _by_head(terms: Terms, iri: str, concept: Concept) -> Iterator[Edge]:
    """大型自動車 is a 自動車, and 車両 is among 車両等."""

    def known(label: str) -> str:
        term = terms.iri(label, concept.document)
        return term if term in terms.concepts else terms.ontology.named(label)

    if (member := without_etc(concept.label)) and known(member) in terms.concepts:
        yield Edge(known(member), iri, "head", concept.sentence)
    if parent := next(filter(None, map(known, heads(concept.label, concept.language))), None):
        yield Edge(iri, parent, "head", concept.sentence)


def _by_model(terms: Terms, iri: str, concept: Concept) -> Iterator[Edge]:
    votes = Counter[str]()
    for name, confidence in concept.types:
        votes[name] += round(1000 * confidence)
    for name, vote in votes.most_common(1):
        confidence = vote // len(concept.types) / 1000
        # A verb's or a quality's type holds in its sentence only: 落とす is 減速 just with 速度を.
        is_thing = terms.ontology.kind(name) not in ("", "Quality") and is_noun(concept.label)
        if confidence >= CONFIDENT and is_thing and not without_etc(concept.label):
            yield Edge(iri, name, "model", concept.sentence, confidence)


def _proposals(terms: Terms) -> Iterator[Edge]:
    yield from terms.edges
    for iri, concept in terms.concepts.items():
        if named := terms.ontology.named(concept.label):
            yield Edge(iri, named, "label", concept.sentence)
        else:
            yield from _by_head(terms, iri, concept)
            yield from _by_model(terms, iri, concept)


class Taxonomy:
    """Takes the proposed links from the surest down, and drops each that contradicts those."""

    def __init__(self, terms: Terms) -> None:
        self._ontology = terms.ontology
        self._graph = terms.ontology.hierarchy.copy()
        self._graph.add_nodes_from(terms.concepts)
        self._same: dict[str, str] = {}
        """The ontology's class for each term that is just its name."""
        proposals = sorted(_proposals(terms), key=lambda e: (_PRECEDENCE.index(e.method), e[:4]))
        self.edges = [edge for edge in proposals if self._accept(edge)]

    def _above(self, node: str) -> set[str]:
        return {node, *nx.descendants(self._graph, node)}

    def _accept(self, edge: Edge) -> bool:
        if edge.method == "label":
            self._same[edge.sub] = edge.super
            return True
        sub, parent = self._same.get(edge.sub, edge.sub), self._same.get(edge.super, edge.super)
        above = self._above(parent)
        if sub in above:
            return False
        if parent in self._above(sub):  # Already implied: only the text's own word adds anything.
            return edge.method != "model"
        # The ontology knows its own classes better than the look of a word does.
        if {sub, parent} <= self._ontology.classes and edge.method in ("head", "model"):
            return False
        if tops := above & self._ontology.tops:
            below = {sub, *nx.ancestors(self._graph, sub)}
            if any(self._above(node) & self._ontology.tops - tops for node in below):
                return False
        self._graph.add_edge(sub, parent)
        return True

    def type_of(self, iri: str) -> str | None:
        """The narrowest class of the ontology above a term."""
        classes = self._above(self._same.get(iri, iri)) & self._ontology.classes
        return max(sorted(classes), key=lambda name: len(self._above(name)), default=None)

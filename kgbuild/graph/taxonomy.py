"""Settles the class hierarchy: no cycle, and no class under two that are disjoint."""

from collections import defaultdict
from collections.abc import Iterable

import networkx as nx

from kgbuild.graph.proposals import proposals, sure_type
from kgbuild.graph.terms import Edge, Terms

SAME = ("user", "label")
"""The methods whose links are equivalences."""
_PRECEDENCE = (
    "annotation",
    "user",
    "label",
    "correction",
    "definition",
    "example",
    "head",
    "model",
)


class Taxonomy:
    """Takes the proposed links from the surest down, and drops each that contradicts those."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self._ontology = terms, terms.ontology
        self._graph = terms.ontology.hierarchy.copy()
        self._named: set[str] = set(terms.ontology.classes)
        """The ontology's classes, and the terms that are just their names."""
        self._apart = self._separations()
        proposed = sorted(proposals(terms), key=self._rank)
        self._graph.add_nodes_from([*terms.concepts, *(edge.super for edge in proposed)])
        self.edges = [edge for edge in proposed if self._accept(edge)]

    def _separations(self) -> dict[str, set[str]]:
        """For each term, those that the user keeps it from being, or being above."""
        terms, nodes = self._terms, defaultdict(list)
        for iri, concept in terms.concepts.items():
            nodes[concept.key].append(iri)
        for key, name in terms.names.separated.items():  # One may be only in the ontology.
            found = (terms.ontology.backbone.named(name), terms.ontology.named(name))
            nodes.setdefault(key, [*filter(None, found)])
        apart = defaultdict(set)
        for key, other in terms.names.apart:
            for node in nodes[key]:
                apart[node].update(nodes[other])
        return apart

    def _rank(self, edge: Edge) -> tuple[object, ...]:
        is_foreign = edge.method == "label" and edge.super not in self._ontology.backbone.classes
        # Of two synonyms that the user separates, the class stays with its main label.
        is_synonym = edge.method == "label" and not self._ontology.is_called(
            edge.super, self._terms.concepts[edge.sub].label
        )
        rank = _PRECEDENCE.index(edge.method)
        return rank, is_foreign, is_synonym, *map(self._terms.iris.local, edge[:4])

    def above(self, nodes: Iterable[str]) -> set[str]:
        return {node for layer in nx.bfs_layers(self._graph, list(nodes)) for node in layer}

    def _clashes(self, sub: str, parent: str) -> bool:
        gained = self.above([parent]) - self.above([sub])
        groups = [(n, group) for n in gained for group in self._ontology.disjoint.get(n, ())]
        barred = {other for node in gained for other in self._apart.get(node, ())}
        if not (groups or barred):
            return False
        below = {sub, *nx.ancestors(self._graph, sub)}
        reached = self.above(below)
        return bool(barred & below) or any(reached & group - {node} for node, group in groups)

    def _equate(self, term: str, name: str) -> bool:
        """A term may name a class of the backbone and one of the pipeline, if the two agree."""
        is_under, is_over = name in self.above([term]), term in self.above([name])
        if term == name or is_under != is_over:
            return False
        if self._clashes(term, name) or self._clashes(name, term):
            return False
        self._graph.add_edges_from([(term, name), (name, term)])
        self._named.add(term)
        return True

    def _accept(self, edge: Edge) -> bool:
        sub, parent = edge.sub, edge.super
        if edge.method in SAME:
            return self._equate(sub, parent)
        if sub in self.above([parent]):
            return False
        if parent in self.above([sub]):  # Already implied: only the text's own word adds anything.
            return edge.method != "model"
        # The ontology knows its own classes better than the look of a word does.
        if {sub, parent} <= self._named and edge.method in ("head", "model"):
            return False
        if self._clashes(sub, parent):
            return False
        self._graph.add_edge(sub, parent)
        return True

    def type_of(self, iri: str) -> str | None:
        """The narrowest class above a term: the backbone's, the model's own, or the pipeline's."""
        above, classes = self.above([iri]), self._ontology.classes
        own = {self._terms.iris.type(sure_type(self._terms.concepts[iri])[0])}
        found = above & self._ontology.backbone.classes or above & own or above & classes
        return max(sorted(found), key=lambda name: len(self.above([name]) & classes), default=None)

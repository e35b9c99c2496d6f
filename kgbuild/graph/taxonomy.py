"""Settles the class hierarchy: no cycle, and no class under two that are disjoint."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kgbuild.graph.terms import Concept, Edge, Terms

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


class Link(NamedTuple):
    """All the edges that one method finds between two classes. They stand or fall together."""

    rank: int
    sub: str
    super: str
    method: str


def link_of(edge: Edge, concept: Concept, terms: Terms) -> Link:
    """`concept` is the one that proposes the edge."""
    ontology, is_label = terms.ontology, edge.method == "label"
    is_foreign = is_label and edge.super not in ontology.backbone.classes
    # Of two synonyms that the user separates, the class stays with its main label.
    is_synonym = is_label and not ontology.is_called(edge.super, concept.label)
    return Link(4 * _PRECEDENCE.index(edge.method) + 2 * is_foreign + is_synonym, *edge[:3])


def reach(nodes: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    """The nodes, and all that steps lead to from them."""
    queue = list(seen := set(nodes))
    for node in queue:
        for other in step(node):
            if other not in seen:
                seen.add(other)
                queue.append(other)
    return seen


def separations(terms: Terms, keyed: Callable[[str], list[str]]) -> dict[str, set[str]]:
    """For each term, those that the user keeps it from being, or being above."""
    nodes = {}
    for key, name in terms.names.separated.items():  # One may be only in the ontology.
        found = (terms.ontology.backbone.named(name), terms.ontology.named(name))
        nodes[key] = keyed(key) or [*filter(None, found)]
    apart = defaultdict(set)
    for key, other in terms.names.apart:
        for node in nodes[key]:
            apart[node].update(nodes[other])
    return apart


class Taxonomy:
    """Takes the proposed links from the surest down, and drops each that contradicts those."""

    def __init__(self, terms: Terms, apart: dict[str, set[str]]) -> None:
        self._ontology, self._local, self._apart = terms.ontology, terms.iris.local, apart
        self._parents, self._children = (
            defaultdict[str, list[str]](list),
            defaultdict[str, list[str]](list),
        )
        for sub, parent in terms.ontology.hierarchy.edges:
            self._add(sub, parent)
        self._named: set[str] = set(terms.ontology.classes)
        """The ontology's classes, and the terms that are just their names."""

    def dropped(self, links: Iterable[Link]) -> set[Link]:
        local = self._local
        ranked = sorted(links, key=lambda link: (link.rank, local(link.sub), local(link.super)))
        return {link for link in ranked if not self._accept(*link[1:])}

    def _add(self, sub: str, parent: str) -> None:
        self._parents[sub].append(parent)
        self._children[parent].append(sub)

    def _above(self, *nodes: str) -> set[str]:
        return reach(nodes, self._parents.__getitem__)

    def _clashes(self, sub: str, gained: set[str]) -> bool:
        """`gained` holds the classes that `sub` would newly be under."""
        disjoint = self._ontology.disjoint
        groups = [(node, group) for node in gained & disjoint.keys() for group in disjoint[node]]
        barred = {other for node in gained & self._apart.keys() for other in self._apart[node]}
        if not (groups or barred):
            return False
        below = reach([sub], self._children.__getitem__)
        reached = self._above(*below)
        return bool(barred & below) or any(reached & group - {node} for node, group in groups)

    def _is_top(self, node: str, above: set[str]) -> bool:
        return any(node in self._parents[top] for top in above & self._ontology.tops)

    def _accept(self, sub: str, parent: str, method: str) -> bool:
        over_sub, over_parent = self._above(sub), self._above(parent)
        if method in SAME:
            # A term may name a class of the backbone and one of the pipeline, if the two agree.
            if sub == parent or (parent in over_sub) != (sub in over_parent):
                return False
            if self._clashes(parent, over_sub - over_parent):
                return False
        elif sub in over_parent:
            return False
        elif parent in over_sub:  # Already implied: only the text's own word adds anything.
            return method != "model"
        # 行為 is among 行為等, but as the name of a top class it would take every action along.
        elif (method != "annotation" and self._is_top(sub, over_sub)) or (
            sub in self._named and parent in self._named and method in ("head", "model")
        ):
            return False
        if self._clashes(sub, over_parent - over_sub):
            return False
        self._add(sub, parent)
        if method in SAME:
            self._add(parent, sub)
            self._named.add(sub)
        return True

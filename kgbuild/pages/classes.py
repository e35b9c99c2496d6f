"""The class tree, in which a term and the classes that are the same as it are one."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from pyoxigraph import NamedNode

from kgbuild.language import keys
from kgbuild.language.script import standard
from kgbuild.view import Node, View, iri, local_name

_HUES = {"kg:Agent": "agent", "kg:Mover": "agent", "kg:Place": "place", "kg:Action": "action"}


class Name(NamedTuple):
    id: str
    """As Turtle writes it."""
    label: str
    language: str


@lru_cache(100_000)  # A correction makes a new graph, with nearly the same names and sentences.
def folded(text: str) -> str:
    """As searches compare it: without case, width, emphasis or line ends."""
    return " ".join(standard(text).casefold().replace("*", "").split())


def _reach(start: Node, steps: Mapping[Node, set[Node]]) -> list[Node]:
    found, seen = [start], {start}
    for node in found:
        found += sorted(new := steps.get(node, set()) - seen, key=str)
        seen |= new
    return found


class Classes:
    def __init__(self, view: View) -> None:
        self.view = view
        self._same: dict[Node, frozenset[Node]] = {}
        for one, other in self._named_pairs("owl:equivalentClass"):
            group = self.same(one) | self.same(other)
            self._same |= dict.fromkeys(group, group)
        self._heads = {
            node: min(group, key=lambda n: (self.is_term(n), n.value))
            for node, group in self._same.items()
        }
        self._up: dict[Node, set[Node]] = defaultdict(set)
        self._down: dict[Node, set[Node]] = defaultdict(set)
        for pair in self._named_pairs("rdfs:subClassOf"):
            sub, parent = map(self.head, pair)
            if sub != parent:
                self._up[sub].add(parent)
                self._down[parent].add(sub)

    def _named_pairs(self, name: str) -> list[tuple[Node, Node]]:
        pairs = self.view.pairs(name)
        return [pair for pair in pairs if all(isinstance(node, NamedNode) for node in pair)]

    def is_term(self, node: Node) -> bool:
        return bool(node.value.startswith(self.view.prefixes[""]))

    def same(self, node: Node) -> frozenset[Node]:
        return self._same.get(node) or frozenset([node])

    def head(self, node: Node) -> Node:
        """What stands for a class in the tree: the ontology's, which has both languages."""
        return self._heads.get(node, node)

    def above(self, node: Node) -> list[Node]:
        """A class and all above it, nearest first."""
        return _reach(self.head(node), self._up)

    def below(self, node: Node) -> list[Node]:
        return _reach(self.head(node), self._down)

    @cached_property
    def sizes(self) -> Counter[Node]:
        """How many terms each class covers. One that covers none is not shown."""
        heads = {*self._up, *self._down, *self._heads.values()}
        terms = (head for head in heads if any(map(self.is_term, self.same(head))))
        return Counter(parent for term in terms for parent in self.above(term))

    def _shown(self, nodes: set[Node]) -> list[Node]:
        return sorted(filter(self.sizes.get, nodes), key=lambda n: (-self.sizes[n], n.value))

    def parents(self, node: Node) -> list[Node]:
        return sorted(self._up.get(self.head(node), ()), key=str)

    def children(self, node: Node) -> list[Node]:
        return self._shown(self._down.get(self.head(node), set()))

    def _over(self, node: Node) -> list[Node]:
        """A top class stays at the top, even if the text calls it a kind of some term."""
        parents = self.parents(node)
        return parents if self.is_term(node) else [p for p in parents if not self.is_term(p)]

    @cached_property
    def roots(self) -> list[Node]:
        return self._shown({node for node in self.sizes if not self._over(node)})

    @cached_property
    def loose(self) -> set[Node]:
        """The roots that are terms, not top classes."""
        return set(filter(self.is_term, self.roots))

    def lineage(self, node: Node) -> list[Node]:
        """One way down to a class."""
        way = [self.head(node)]
        while (parents := self._over(way[0])) and parents[0] not in way:
            way.insert(0, parents[0])
        return way[:-1]

    def hue(self, node: Node) -> str:
        above = self.above(node)
        return next((hue for top, hue in _HUES.items() if self.head(iri(top)) in above), "")

    def name(self, node: Node, language: str) -> Name:
        labels = self.view.objects(node, "rdfs:label")
        label = min(labels, key=lambda label: label.language != language, default=None)
        if label is None:
            return Name(self.view.short(node), local_name(node), "")
        return Name(self.view.short(node), label.value, label.language or "")

    def spellings(self, node: Node) -> list[str]:
        names = (self.view.objects(node, name) for name in ("rdfs:label", "skos:altLabel"))
        return [label.value for labels in names for label in labels]

    def other_names(self, node: Node, label: str) -> list[str]:
        return sorted({name for same in self.same(node) for name in self.spellings(same)} - {label})

    @cached_property
    def _by_spelling(self) -> dict[str, list[Node]]:
        found = defaultdict(list)
        for name in ("rdfs:label", "skos:altLabel"):
            for node, label in self.view.table("owl:Class", name):
                found[folded(label.value)].append(node)
        return {spelling: list(dict.fromkeys(nodes)) for spelling, nodes in found.items()}

    def called(self, text: str) -> list[Node]:
        """The classes with this name in any spelling, terms first."""
        found = self._by_spelling.get(text := folded(text), [])
        if not found and text:
            term = NamedNode(self.view.prefixes[""] + keys.local_name(text))
            found = [term] if self.spellings(term) else []
        return sorted(found, key=lambda node: not self.is_term(node))

    def search(self, text: str) -> list[Node]:
        """Whole names first, then the shortest."""
        text = folded(text)
        spellings = sorted((s for s in self._by_spelling if text in s), key=len)
        alike = (node for spelling in spellings for node in self._by_spelling[spelling])
        used = (node for node in alike if self.is_term(node) or self.sizes[self.head(node)])
        best: dict[Node, Node] = {}
        for node in (*self.called(text), *used):
            best.setdefault(self.head(node), node)
        return list(best.values())

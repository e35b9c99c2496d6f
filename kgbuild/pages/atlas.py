"""What pages look up in one build's graph. Each table is made when it is first needed."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import NamedTuple

from pyoxigraph import NamedNode

from kgbuild.graph.iris import Iris
from kgbuild.pages.book import OPEN_BOOKS, Books
from kgbuild.pages.classes import Classes, folded
from kgbuild.view import Node, View
from kgbuild.vocabulary import base_of

ROLES = ("subject", "action", "object", "place")


class Place(NamedTuple):
    document: str
    start: int


class Outline(NamedTuple):
    """A rule without its words."""

    node: Node
    place: Place
    modality: str
    terms: dict[str, list[Node]]
    """By role."""


class Atlas:
    def __init__(self, books: Books, view: View) -> None:
        self.view, self._iris = view, Iris(base_of(view.index))
        self.documents = {
            view.value(node, "kg:name"): node for node in view.instances("kg:Document")
        }
        self.documents = dict(sorted(self.documents.items()))
        self.numbers = {name: number for number, name in enumerate(self.documents)}
        self.book = lru_cache(OPEN_BOOKS)(books)
        self._file_names = Counter(PurePath(name).name for name in self.documents)

    def title(self, document: str) -> str:
        """A document's name, without its folders where that is clear."""
        name = PurePath(document).name
        return name if self._file_names[name] == 1 else document

    def node(self, name: str) -> Node:
        """What `View.short` calls so, if the graph has it."""
        prefix, _, local = name.partition(":")
        try:
            is_short = prefix in self.view.prefixes
            node = NamedNode(self.view.prefixes[prefix] + local if is_short else name.strip("<>"))
        except ValueError:
            return None
        return node if any(self.view.triples(node)) else None

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.view)

    @cached_property
    def places(self) -> dict[Node, Place]:
        """Every sentence's, in the order of the text."""
        names = {node: name for name, node in self.documents.items()}
        rows = self.view.table("kg:Sentence", "kg:document", "kg:start")
        found = ((node, Place(names[document], int(start.value))) for node, document, start in rows)
        return dict(sorted(found, key=lambda pair: pair[1]))

    @cached_property
    def _texts(self) -> dict[Place, str]:
        return {p: folded(self.view.value(node, "kg:text")) for node, p in self.places.items()}

    @cached_property
    def _by_text(self) -> dict[tuple[str, str], Place]:
        return {(place.document, text): place for place, text in reversed(self._texts.items())}

    def sentence(self, place: Place) -> Node:
        return NamedNode(self._iris.sentence(*place))

    def place(self, fact: Node) -> Place | None:
        return self.places.get(self.view.one(fact, "kg:sentence") or fact)

    def place_of(self, document: str, sentence: str) -> Place | None:
        return self._by_text.get((document, folded(sentence)))

    def containing(self, text: str) -> list[Place]:
        words = folded(text).split()
        return [p for p, sentence in self._texts.items() if all(w in sentence for w in words)]

    @cached_property
    def rules(self) -> list[Outline]:
        """In the order of the text."""
        view = self.view
        rules = {
            node: Outline(node, place, modality.value, {role: [] for role in ROLES})
            for node, modality, sentence in view.table("kg:Rule", "kg:modality", "kg:sentence")
            if (place := self.places.get(sentence))
        }
        for role in ROLES:
            for node, term in view.pairs(f"kg:{role}"):
                if node in rules:
                    rules[node].terms[role].append(term)
        return sorted(rules.values(), key=lambda rule: rule.place)

    def rules_with(self, term: Node) -> list[Outline]:
        same = self.classes.same(term)
        return [r for r in self.rules if any(t in same for ts in r.terms.values() for t in ts)]

    def _distances(self, role: str, name: str) -> dict[Node, int]:
        """The terms whose rules hold for a name, as in the named queries: for an action its
        narrower kinds, and otherwise the broader ones and what belongs to those."""
        classes, found = self.classes, dict[Node, int]()
        for node in classes.called(name):
            for distance, kind in enumerate(
                (classes.below if role == "action" else classes.above)(node)
            ):
                for same in classes.same(kind):
                    found.setdefault(same, 2 * distance)
                    for owned in self.view.subjects("kg:of", same) if role != "action" else ():
                        found.setdefault(owned, 2 * distance + 1)
        return found

    def filtered(self, rules: Iterable[Outline], **names: str) -> list[Outline]:
        """The rules that hold for a name in each role given, the most specific first."""
        ranked = [(0, rule) for rule in rules]
        for role, name in names.items():
            if name.strip():
                near = self._distances(role, name)
                ranked = [
                    (rank + min(distances), rule)
                    for rank, rule in ranked
                    if (distances := [near[term] for term in rule.terms[role] if term in near])
                ]
        return [rule for _, rule in sorted(ranked, key=lambda pair: pair[0])]

    def commonest(self, role: str, most: int) -> list[Node]:
        counts = Counter(term for rule in self.rules for term in rule.terms[role])
        return [term for term, _ in counts.most_common(most)]

    def mentions(self, term: Node) -> dict[Place, list[Node]]:
        """By sentence, in the order of the text."""
        found: dict[Place, list[Node]] = {}
        for same in self.classes.same(term):
            for mention in self.view.subjects("kg:term", same):
                if place := self.place(mention):
                    found.setdefault(place, []).append(mention)
        return dict(sorted(found.items()))

    def spans(self, mentions: Iterable[Node]) -> list[tuple[int, int]]:
        ends = ((self.view.value(m, "kg:start"), self.view.value(m, "kg:end")) for m in mentions)
        return [(int(start), int(end)) for start, end in ends if start]

    def warm(self) -> None:
        """Makes every table, so that no page has to wait for one."""
        _ = self.rules, self._by_text, self.classes.roots, self.classes.called("")

"""An index as plain Python values, for the reports and exports that walk the whole graph."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from weakref import proxy

from pyoxigraph import BlankNode, NamedNode, Store, Triple

from kgbuild.vocabulary import expand, prefixes_of

Node = Any
"""One of pyoxigraph's RDF terms."""
Link = tuple[Node, Node]
"""A class and a superclass of it."""


@cache
def iri(prefixed: str) -> NamedNode:
    return NamedNode(expand(prefixed))


def iris(names: str) -> frozenset[NamedNode]:
    return frozenset(map(iri, names.split()))


@dataclass(frozen=True)
class Sentence:
    document: str
    section: str
    page: str
    start: int
    end: int
    text: str
    columns = ("document", "section", "page", "start", "end", "sentence")

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.document, self.section.rpartition(" > ")[2]]))
        position = f"page {self.page}" if self.page else f"at {self.start}"
        return f"{' '.join(self.text.split())}  [{place}, {position}]"


@dataclass(frozen=True)
class Rule:
    node: Node
    modality: str
    action: Node
    subjects: tuple[Node, ...]
    objects: tuple[Node, ...]
    places: tuple[Node, ...]
    conditions: tuple[str, ...]
    exceptions: tuple[str, ...]
    manners: tuple[str, ...]
    quantities: tuple[str, ...]
    sentence: Sentence


class View:
    """Properties go by their prefixed names. Results are sorted, so that output is repeatable."""

    def __init__(self, index: Store) -> None:
        self.index = index
        self.prefixes = prefixes_of(index)
        # Through a proxy, or the caches would keep the index open until a garbage collection.
        me = proxy(self)
        self.label = cache(partial(View._label, me))
        self.sentence = cache(partial(View._sentence, me))
        self.parents = cache(partial(View._parents, me))
        self.above = cache(partial(View._above, me))

    def triples(self, subject: Node = None) -> Iterator[Triple]:
        return (quad.triple for quad in self.index.quads_for_pattern(subject, None, None))

    def with_blanks(self, given: Iterable[Triple]) -> tuple[Triple, ...]:
        """The triples, and then those of each blank node that they lead to."""
        triples = list(given)
        seen = {triple.subject for triple in triples}
        for triple in triples:
            if isinstance(blank := triple.object, BlankNode) and blank not in seen:
                seen.add(blank)
                triples += sorted(self.triples(blank), key=str)
        return tuple(triples)

    def pairs(self, name: str) -> list[tuple[Node, Node]]:
        quads = self.index.quads_for_pattern(None, iri(name), None)
        return sorted(((quad.subject, quad.object) for quad in quads), key=str)

    def table(self, kind: str, *names: str) -> list[tuple[Node, ...]]:
        """Each instance that has these properties, with their values. One query is quicker
        than a lookup for each."""
        columns = " ".join(f"?v{n}" for n in range(len(names)))
        pattern = " ; ".join(f"{name} ?v{n}" for n, name in enumerate(names))
        query = f"SELECT ?node {columns} {{ ?node a {kind} ; {pattern} }}"
        rows: Any = self.index.query(query, prefixes=self.prefixes)
        return sorted(map(tuple, rows), key=lambda row: str(row[0]))

    def objects(self, node: Node, name: str) -> list[Node]:
        quads = self.index.quads_for_pattern(node, iri(name), None)
        return sorted((quad.object for quad in quads), key=str)

    def subjects(self, name: str, value: Node = None) -> list[Node]:
        quads = self.index.quads_for_pattern(None, iri(name), value)
        return sorted({quad.subject for quad in quads}, key=str)

    def instances(self, kind: str) -> list[Node]:
        return self.subjects("rdf:type", iri(kind))

    def one(self, node: Node, name: str) -> Node:
        return next(iter(self.objects(node, name)), None) if node else None

    def value(self, node: Node, name: str) -> str:
        return found.value if (found := self.one(node, name)) else ""

    def items(self, cell: Node) -> list[Node]:
        """The members of an RDF list."""
        cells: dict[Node, Node] = {}
        while cell not in cells and (first := self.one(cell, "rdf:first")):
            cells[cell], cell = first, self.one(cell, "rdf:rest")
        return list(cells.values())

    def short(self, node: Node) -> str:
        """A name as Turtle writes it."""
        if isinstance(node, NamedNode):
            for prefix, namespace in sorted(self.prefixes.items(), key=lambda p: -len(p[1])):
                if node.value.startswith(namespace):
                    return f"{prefix}:{node.value.removeprefix(namespace)}"
        return str(node)

    def _label(self, node: Node) -> str:
        labels = self.objects(node, "rdfs:label")
        return labels[0].value if labels else local_name(node)

    def labels(self, nodes: Iterable[Node]) -> str:
        return "; ".join(map(self.label, nodes))

    def _parents(self, node: Node) -> list[Node]:
        """The named classes that a class is stated to be under, or the same as."""
        parents = self.objects(node, "rdfs:subClassOf") + self.objects(node, "owl:equivalentClass")
        parents += self.subjects("owl:equivalentClass", node)
        return [parent for parent in dict.fromkeys(parents) if isinstance(parent, NamedNode)]

    def _above(self, node: Node) -> dict[Node, Node]:
        """A class and all above it, each with the class before it on the shortest way up."""
        above, queue = {node: None}, [node]
        for child in queue:
            new = [parent for parent in self.parents(child) if parent not in above]
            above |= dict.fromkeys(new, child)
            queue += new
        return above

    def arguments(self, relation: Node, side: str) -> list[Node]:
        """The classes of a relation's `rdfs:domain` or `rdfs:range`, with a union taken apart."""
        argument = self.one(relation, side)
        if isinstance(argument, BlankNode):
            return self.items(self.one(argument, "owl:unionOf"))
        return [argument] if argument else []

    def relations(self) -> list[Node]:
        kinds = self.subjects("rdfs:subPropertyOf", iri("kg:relation"))
        found = (node for kind in kinds for node in self.subjects("rdfs:subPropertyOf", kind))
        return [node for node in found if self.one(node, "kg:sentence")]

    def _sentence(self, node: Node) -> Sentence:
        return Sentence(
            self.value(self.one(node, "kg:document"), "kg:name"),
            self.value(node, "kg:section"),
            self.value(node, "kg:page"),
            int(self.value(node, "kg:start") or 0),
            int(self.value(node, "kg:end") or 0),
            self.value(node, "kg:text"),
        )

    def source(self, fact: Node) -> Sentence:
        return self.sentence(self.one(fact, "kg:sentence"))

    def quantity(self, node: Node) -> str:
        return " ".join(self.value(node, f"kg:{part}") for part in ("comparator", "value", "unit"))

    def rule(self, node: Node) -> Rule:
        def phrases(role: str) -> tuple[str, ...]:
            return tuple(filter(None, self.value(node, f"kg:{role}Text").split("; ")))

        return Rule(
            node,
            self.value(node, "kg:modality"),
            self.one(node, "kg:action"),
            tuple(self.objects(node, "kg:subject")),
            tuple(self.objects(node, "kg:object")),
            tuple(self.objects(node, "kg:place")),
            phrases("condition"),
            phrases("exception"),
            phrases("manner"),
            tuple(sorted(map(self.quantity, self.objects(node, "kg:quantity")))),
            self.source(node),
        )

    def rules(self) -> list[Rule]:
        """In the order of the text."""
        rules = map(self.rule, self.subjects("kg:action"))
        return sorted(rules, key=lambda rule: (rule.sentence.document, rule.sentence.start))

    def parts(self, rule: Rule) -> dict[str, str]:
        """A rule in words, under the names of the `rules` query's columns."""
        return {
            "modality": rule.modality,
            "subject": self.labels(rule.subjects),
            "action": self.label(rule.action),
            "object": self.labels(rule.objects),
            "place": self.labels(rule.places),
            "condition": "; ".join(rule.conditions),
            "exception": "; ".join(rule.exceptions),
            "manner": "; ".join(rule.manners),
            "quantity": "; ".join(rule.quantities),
        }


def local_name(node: Node) -> str:
    return str(node.value.rpartition("#")[2].rpartition("/")[2] or node.value)


def headline(parts: dict[str, str]) -> str:
    """`prohibition: 車 駐車 @ トンネル`"""
    words = [parts["subject"], parts["action"]]
    words += [parts["object"]] * (parts["object"] != parts["place"])
    words += [f"@ {parts['place']}"] * bool(parts["place"])
    return f"{parts['modality']}: {' '.join(filter(None, words))}"

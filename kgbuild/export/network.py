"""The graph as a network: terms and rules are nodes, and each relation is an edge."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import BinaryIO

import networkx as nx
from networkx.readwrite.gexf import GEXFWriter

from kgbuild.view import Link, Node, View, headline, iri, local_name


class _Network:
    def __init__(self, view: View, light: bool) -> None:
        self.view, self.light = view, light
        self.graph = nx.MultiDiGraph()
        self.terms = dict.fromkeys(term for _, term in view.pairs("kg:term"))
        # A term that names a class of the ontology stands for it, so 車 is one node and not two.
        same = view.pairs("owl:equivalentClass")
        self.named = {kind: term for term, kind in reversed(same) if term in self.terms}
        members = (view.items(cell) for _, cell in view.pairs("owl:members"))
        self.tops = {kind for kinds in members if iri("kg:Agent") in kinds for kind in kinds}
        self.classes: list[Node] = []

    def node(self, node: Node) -> str:
        node = self.named.get(node, node)
        if node.value not in self.graph:
            top = min(map(local_name, self.tops & self.view.above(node).keys()), default="")
            kind = "term" if node in self.terms else "class"
            label = self.view.label(node)
            self.graph.add_node(node.value, **_given(label=label, kind=kind, category=top))
            self.classes.append(node)
        return str(node.value)

    def edge(self, source: str, target: str, kind: str, label: str = "", **more: str) -> None:
        # With the modality in the label, no drawing shows a forbidden act as a plain fact.
        label = f"{label or kind} [{more['modality']}]" if more.get("modality") else label or kind
        self.graph.add_edge(source, target, **_given(label=label, kind=kind, **more))

    def source(self, fact: Node) -> dict[str, str]:
        sentence = self.view.source(fact)
        found = {"document": sentence.document, "section": sentence.section}
        return {} if self.light else found | {"sentence": sentence.text}

    def add_rules(self) -> None:
        for rule in self.view.rules():
            parts, node = self.view.parts(rule), rule.node.value
            details = _given(label=headline(parts), kind="rule", **parts, **self.source(rule.node))
            self.graph.add_node(node, **details)
            for role in ("subject", "action", "object", "place"):
                for term in self.view.objects(rule.node, f"kg:{role}"):
                    self.edge(node, self.node(term), role, modality=rule.modality, rule=node)

    def add_relation(self, node: Node) -> None:
        view = self.view
        verb = view.objects(node, "kg:verb")
        times, tools = view.objects(node, "kg:TIME"), view.objects(node, "kg:TOOL")
        details = {
            "modality": view.value(node, "kg:modality"),
            "rule": view.value(node, "kg:inRule"),
            **self.source(node),
        }
        kind = local_name(view.one(node, "rdfs:subPropertyOf"))
        circumstances = {"time": view.labels(times), "tool": view.labels(tools)}
        # An edge needs two ends, so the verb stands in for a missing agent or object.
        domain, range_ = view.arguments(node, "rdfs:domain"), view.arguments(node, "rdfs:range")
        for source, target in product(domain or verb, range_ or verb) if domain or range_ else ():
            start, end = self.node(source), self.node(target)
            self.edge(start, end, kind, view.label(node), **details, **circumstances)
        for role, terms in {"time": times, "tool": tools}.items():
            for source, target in product(verb, terms):
                self.edge(self.node(source), self.node(target), role, **details)

    def add_taxonomy(self, inferred: Iterable[Link]) -> None:
        """Only the classes above a term: the rest of the ontology would crowd the picture."""
        links: dict[Node, dict[Node, str]] = {}
        stated = self.view.pairs("rdfs:subClassOf") + self.view.pairs("owl:equivalentClass")
        for method, pairs in {"inferred": inferred, "": stated}.items():
            for sub, parent in pairs:
                if parent in self.view.above(sub) or method:
                    parents = links.setdefault(self.named.get(sub, sub), {})
                    parents[self.named.get(parent, parent)] = method
        for term in self.terms:
            self.node(term)
        for sub in self.classes:  # It grows as parents are added.
            for parent, method in links.get(sub, {}).items():
                if parent != sub:
                    self.edge(self.node(sub), self.node(parent), "subClassOf", method=method)
            for other in self.view.objects(sub, "kg:of"):
                self.edge(self.node(sub), self.node(other), "of")


def _given(**attributes: str) -> dict[str, str]:
    """The attributes that have a value, each on one line."""
    return {name: " ".join(value.split()) for name, value in attributes.items() if value}


def to_networkx(view: View, light: bool, inferred: Iterable[Link]) -> nx.MultiDiGraph:
    network = _Network(view, light)
    network.add_rules()
    for relation in view.relations():
        network.add_relation(relation)
    network.add_taxonomy(inferred)
    return network.graph


def _write_graphml(graph: nx.MultiDiGraph, file: BinaryIO) -> None:
    # networkx takes an edge's key for its id, and Gephi drops an edge whose id it has seen.
    numbered = nx.MultiDiGraph()
    numbered.add_nodes_from(graph.nodes.data())
    numbered.add_edges_from((a, b, f"e{n}", d) for n, (a, b, d) in enumerate(graph.edges.data()))
    nx.write_graphml_xml(numbered, file)


def _write_gexf(graph: nx.MultiDiGraph, file: BinaryIO) -> None:
    writer = GEXFWriter(graph)
    writer.xml.remove(writer.xml.find("meta"))  # It holds today's date.
    writer.write(file)


WRITERS: dict[str, Callable[[nx.MultiDiGraph, BinaryIO], None]] = {
    ".graphml": _write_graphml,
    ".gexf": _write_gexf,
}

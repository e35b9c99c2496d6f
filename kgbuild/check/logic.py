"""Contradictions in the ontology, each with the axioms that cause it."""

import logging
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain

from pyoxigraph import NamedNode, Triple

from kgbuild.check import hermit
from kgbuild.check.axioms import Axiom, is_builtin, logic, nearest, turtle
from kgbuild.check.finding import Finding
from kgbuild.errors import KgbuildError
from kgbuild.view import Link, Node, View, iri

log = logging.getLogger(__name__)

MAX_EXPLAINED = 3
"""An explanation takes some twenty runs of the reasoner, so further faults are only named."""


def _finding(view: View, message: str, axioms: Sequence[Axiom], about: Node = None) -> Finding:
    """The sentences are those that the axioms came from, or else one that names the class."""
    facts = []
    for subject, _, value in (axiom[0] for axiom in axioms):
        evidence = view.subjects("kg:sub", subject) + view.subjects("kg:super", subject)
        ends = ({view.one(node, "kg:sub"), view.one(node, "kg:super")} for node in evidence)
        facts += [node for node, e in zip(evidence, ends, strict=True) if e == {subject, value}][:1]
        facts += [subject] if view.one(subject, "kg:sentence") else []
    if about and not facts:
        names = [about, *view.subjects("owl:equivalentClass", about)]
        facts = [mention for name in names for mention in view.subjects("kg:term", name)][:1]
    details = tuple(turtle(view, axiom) for axiom in axioms)
    return Finding(
        "error", "logic", message, details, tuple(dict.fromkeys(map(view.source, facts)))
    )


def _named(view: View, node: Node) -> str:
    labels = view.labels([node]) if view.one(node, "rdfs:label") else ""
    return view.short(node) + (f" ({labels})" if labels not in view.short(node) else "")


def _roots(view: View, classes: Sequence[Node]) -> Iterator[Node]:
    """Of faulty classes, those that do not just inherit the fault; one of each set of synonyms."""
    faulty, done = set(classes), set()
    for node in classes:
        above = view.above(node).keys() & faulty
        if node not in done and all(node in view.above(parent) for parent in above):
            done |= above
            yield node


def _way_up(view: View, node: Node, top: Node) -> list[Axiom]:
    steps: list[Axiom] = []
    while (child := view.above(node)[top]) is not None:
        is_sub = top in view.objects(child, "rdfs:subClassOf")
        steps.insert(
            0, (Triple(child, iri("rdfs:subClassOf" if is_sub else "owl:equivalentClass"), top),)
        )
        top = child
    return steps


def disjoint_parents(view: View) -> dict[Node, Finding]:
    """Each class that is stated to be under two disjoint ones. This needs no reasoner."""
    groups = [list(pair) for pair in view.pairs("owl:disjointWith")]
    sets = view.instances("owl:AllDisjointClasses")
    groups += [view.items(view.one(node, "owl:members")) for node in sets]
    groups_of: dict[Node, list[int]] = {}
    for number, group in enumerate(groups):
        for member in group:
            groups_of.setdefault(member, []).append(number)
    clashes: dict[Node, Link] = {}
    for node in view.instances("owl:Class"):
        met: dict[int, Node] = {}
        for parent in view.above(node) if isinstance(node, NamedNode) else ():
            for number in groups_of.get(parent, ()):
                if (other := met.setdefault(number, parent)) != parent:
                    clashes.setdefault(node, (other, parent))
    findings = {}
    for node in _roots(view, list(clashes)):
        one, other = clashes[node]
        axioms = _way_up(view, node, one) + _way_up(view, node, other)
        findings[node] = _finding(
            view,
            f"{_named(view, node)} is unsatisfiable: it is under both {_named(view, one)} and "
            f"{_named(view, other)}, which are disjoint. Take out one of these axioms.",
            [*dict.fromkeys(axioms), (Triple(one, iri("owl:disjointWith"), other),)],
            node,
        )
    return findings


class Reasoner:
    def __init__(self, view: View) -> None:
        self.view = view
        self.declarations, self.axioms = logic(view)

    def classify(self, axioms: Sequence[Axiom]) -> list[Link] | None:
        used = {node for axiom in axioms for triple in axiom for node in triple}
        return hermit.classify(chain((t for t in self.declarations if t.subject in used), *axioms))

    def explain(self, seeds: Sequence[Node], given: Sequence[Axiom] = ()) -> list[Axiom]:
        """Axioms that are inconsistent with the given ones, and of which none can be spared."""
        log.info("Searching for the axioms that clash.")
        needed: list[Axiom] = []

        def clash(more: list[Axiom]) -> bool:
            return self.classify([*given, *needed, *more]) is None

        rest = nearest(self.axioms, seeds)
        if not clash(rest):
            rest = list(dict.fromkeys(rest + self.axioms))
        # The last axiom of the shortest start of the list that clashes is a needed one.
        while count := bisect_left(range(len(rest)), True, key=lambda n: clash(rest[:n])):
            needed.append(rest[count - 1])
            rest = rest[: count - 1]
        return needed[::-1]

    def findings(self, known: Sequence[Node]) -> Iterator[Finding]:
        """What HermiT finds, beyond the classes that are known to be unsatisfiable."""
        view = self.view
        if (links := self.classify(self.axioms)) is None:
            assertions = (axiom[0] for axiom in self.axioms)
            individuals = [
                subject
                for subject, predicate, value in assertions
                if not is_builtin(value if predicate == iri("rdf:type") else predicate)
            ]
            message = "The ontology is inconsistent. Take out one of these axioms."
            yield _finding(view, message, self.explain(individuals))
            return
        empty = [sub for sub, parent in links if parent == iri("owl:Nothing")]
        empty += view.subjects("rdfs:subClassOf", iri("owl:Nothing"))
        empty += view.subjects("owl:equivalentClass", iri("owl:Nothing"))
        new = [node for node in empty if view.above(node).keys().isdisjoint(known)]
        for number, node in enumerate(_roots(view, new)):
            message, axioms = f"{_named(view, node)} is unsatisfiable.", []
            if number < MAX_EXPLAINED:
                member = Triple(NamedNode("urn:kgbuild:member"), iri("rdf:type"), node)
                axioms = self.explain([node], [(member,)])
                message += " Take out one of these axioms."
            yield _finding(view, message, axioms, node)


def inferred_links(view: View) -> list[Link]:
    """The links with which `rdfs:subClassOf*` alone gives HermiT's whole class hierarchy."""
    if not hermit.has_java():
        raise KgbuildError(f"{hermit.NO_JAVA} Or export without --inferred.")
    reasoner = Reasoner(view)
    links = reasoner.classify(reasoner.axioms)
    if links is None or any(parent == iri("owl:Nothing") for _, parent in links):
        raise KgbuildError(
            "The ontology contradicts itself, so inferences from it mean nothing. "
            "`kgbuild check` names the axioms."
        )
    return [link for link in links if not any(map(is_builtin, link))]

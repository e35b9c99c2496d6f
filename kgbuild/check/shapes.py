"""Validates the graph against `ontology/shapes.ttl`."""

from collections.abc import Iterator

import pyshacl
import rdflib
from pyoxigraph import BlankNode, NamedNode, RdfFormat, serialize
from rdflib import RDF, SH

from kgbuild import resources
from kgbuild.check.finding import Finding
from kgbuild.view import View, iri


def _data(view: View, shapes: rdflib.Graph) -> rdflib.Graph:
    """Only what the shapes can see: the properties that they name, on the nodes that they reach."""
    names = {NamedNode(node) for node in shapes.all_nodes() if isinstance(node, rdflib.URIRef)}
    names.add(iri("rdf:type"))
    nodes = set()
    for kind in shapes.objects(None, SH.targetClass):
        nodes.update(view.subjects("rdf:type", NamedNode(str(kind))))
    for target, end in {SH.targetSubjectsOf: "subject", SH.targetObjectsOf: "object"}.items():
        for name in shapes.objects(None, target):
            quads = view.index.quads_for_pattern(None, NamedNode(str(name)), None)
            nodes.update(getattr(quad, end) for quad in quads)
    queue, triples = [node for node in nodes if isinstance(node, NamedNode | BlankNode)], []
    for node in queue:
        for triple in (triple for triple in view.triples(node) if triple.predicate in names):
            triples.append(triple)
            if isinstance(triple.object, NamedNode) and triple.object not in nodes:
                nodes.add(triple.object)
                queue.append(triple.object)
    return rdflib.Graph().parse(data=serialize(triples, format=RdfFormat.N_TRIPLES), format="nt")


def _findings(view: View, report: rdflib.Graph) -> Iterator[Finding]:
    for result in report.subjects(RDF.type, SH.ValidationResult):
        focus, value = report.value(result, SH.focusNode), report.value(result, SH.value)
        node = NamedNode(focus) if isinstance(focus, rdflib.URIRef) else None
        sentence = view.sentence(view.one(node, "kg:sentence") or node)
        yield Finding(
            "error",
            "shape",
            f"{view.short(node or focus)}: {report.value(result, SH.resultMessage)}",
            () if value in (None, focus) else (f"It has {value}",),
            (sentence,) if sentence.text else (),
        )


def violations(view: View) -> list[Finding]:
    shapes = rdflib.Graph().parse(resources.ONTOLOGY / "shapes.ttl")
    _, report, _ = pyshacl.validate(_data(view, shapes), shacl_graph=shapes, inplace=True)
    return sorted(set(_findings(view, report)), key=str)

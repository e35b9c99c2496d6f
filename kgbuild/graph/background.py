"""What the graph holds before any document."""

from functools import lru_cache

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat
from rdflib import OWL, RDF

from kgbuild.graph.iris import Iris
from kgbuild.graph.nodes import describe, each, node, quads, writable
from kgbuild.ontology import Ontology
from kgbuild.vocabulary import BASE


@lru_cache(maxsize=1)
def background(ontology: Ontology, iris: Iris) -> frozenset[Quad]:
    """The ontology's own triples under the graph's one header, so that nothing is imported."""
    headers = {header.n3() for header in ontology.graph.subjects(RDF.type, OWL.Ontology)}
    sources = (
        str(NamedNode(h[1:-1])) for h in headers if h[0] == "<" and not h.startswith(f"<{BASE}")
    )
    found = set(quads(describe(node(iris.graph), "a owl:Ontology", *each("rdfs:seeAlso", sources))))
    for quad in pyoxigraph.parse(ontology.graph.serialize(format="nt"), RdfFormat.N_TRIPLES):
        value = quad.object
        if isinstance(value, Literal) and writable(value.value) != value.value:
            value = Literal(writable(value.value), language=value.language)
        if str(quad.subject) not in headers:
            found.add(Quad(quad.subject, quad.predicate, value))
    return frozenset(found)

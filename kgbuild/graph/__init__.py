"""Annotations to an OWL 2 DL graph."""

from collections.abc import Callable, Iterable, Iterator

import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat
from rdflib import OWL, RDF
from rdflib.compare import to_canonical_graph

from kgbuild.annotation import Annotation
from kgbuild.graph.facts import DocumentGraph, document_node
from kgbuild.graph.nodes import a, describe, text
from kgbuild.graph.taxonomy import Taxonomy
from kgbuild.graph.terms import Terms
from kgbuild.language.keys import digest
from kgbuild.ontology import Ontology
from kgbuild.vocabulary import expand

GRAPH = NamedNode("https://kgbuild.example/graph")


def _background(ontology: Ontology) -> Iterator[Quad]:
    """The ontology's own triples under the graph's one header, so that nothing is imported."""
    yield from describe(GRAPH, a("owl:Ontology"))
    headers = {NamedNode(str(header)) for header in ontology.graph.subjects(RDF.type, OWL.Ontology)}
    triples = to_canonical_graph(ontology.graph).serialize(format="nt")
    yield from (
        q for q in pyoxigraph.parse(triples, RdfFormat.N_TRIPLES) if q.subject not in headers
    )


def _classes(terms: Terms) -> Iterator[Quad]:
    taxonomy = Taxonomy(terms)
    for iri, concept in terms.concepts.items():
        label, kind = concept.label, taxonomy.type_of(iri)
        yield from describe(
            NamedNode(iri),
            a("owl:Class"),
            ("rdfs:label", text(label, concept.language)),
            *(
                ("skos:altLabel", text(s, concept.language))
                for s in concept.spellings
                if s != label
            ),
            *(("kg:of", NamedNode(other)) for other in concept.of),
            type=NamedNode(kind) if kind else None,
            document=document_node(concept.document) if concept.document else None,
        )
    for edge in taxonomy.edges:
        sub, parent = NamedNode(edge.sub), NamedNode(edge.super)
        same = parent if edge.method == "label" else None
        yield from describe(sub, ("rdfs:subClassOf", parent), ("owl:equivalentClass", same))
        yield from describe(
            NamedNode(expand(f"id:subclass-{digest(' '.join(edge[:4]))}")),
            a("kg:SubclassEvidence"),
            sub=sub,
            super=parent,
            method=edge.method,
            sentence=NamedNode(edge.sentence),
            confidence=edge.confidence,
        )


def triples(
    documents: Iterable[str], load: Callable[[str], Annotation], ontology: Ontology
) -> Iterator[Quad]:
    """The graph of a set of documents, whatever their order. One is in memory at a time."""
    documents = sorted(documents)
    terms = Terms(ontology)
    for document in documents:
        terms.add(document, load(document))
    yield from _background(ontology)
    yield from _classes(terms)
    for document in documents:
        yield from DocumentGraph(document, load(document), terms)

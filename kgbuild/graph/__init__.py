"""Annotations to an OWL 2 DL graph."""

from collections.abc import Callable, Iterable, Iterator

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat
from rdflib import OWL, RDF

from kgbuild.annotation import Annotation
from kgbuild.graph.corrections import merges
from kgbuild.graph.facts import DocumentGraph
from kgbuild.graph.iris import Iris
from kgbuild.graph.matches import matches
from kgbuild.graph.names import Names
from kgbuild.graph.nodes import a, describe, text
from kgbuild.graph.parts import Parts
from kgbuild.graph.proposals import sure_type
from kgbuild.graph.taxonomy import SAME, Taxonomy
from kgbuild.graph.terms import Concept, Edge, Terms
from kgbuild.language.script import language_of
from kgbuild.ontology import Ontology
from kgbuild.vocabulary import BASE


def _background(ontology: Ontology, graph: NamedNode) -> Iterator[Quad]:
    """The ontology's own triples under the graph's one header, so that nothing is imported."""
    headers = {header.n3() for header in ontology.graph.subjects(RDF.type, OWL.Ontology)}
    sources = (h[1:-1] for h in headers if h[0] == "<" and not h.startswith(f"<{BASE}"))
    yield from describe(
        graph, a("owl:Ontology"), *(("rdfs:seeAlso", NamedNode(iri)) for iri in sources)
    )
    for quad in pyoxigraph.parse(ontology.graph.serialize(format="nt"), RdfFormat.N_TRIPLES):
        value = quad.object
        if isinstance(value, Literal) and text(value.value).value != value.value:
            value = text(value.value, value.language)
        if str(quad.subject) not in headers:
            yield Quad(quad.subject, quad.predicate, value)


def _labels(concept: Concept) -> Iterator[tuple[str, Literal]]:
    label = concept.label
    yield "rdfs:label", text(label, concept.language)
    for other in {*concept.spellings, *concept.abbreviations, *concept.aliases} - {label}:
        language = language_of(other) if concept.aliases else concept.language
        yield "skos:altLabel", text(other, language)


def _link(edge: Edge, terms: Terms) -> Iterator[Quad]:
    sub, parent = NamedNode(edge.sub), NamedNode(edge.super)
    same = parent if edge.method in SAME else None
    yield from describe(sub, ("rdfs:subClassOf", parent), ("owl:equivalentClass", same))
    yield from describe(
        NamedNode(terms.iris.link("subclass", *edge[:4])),
        a("kg:SubclassEvidence"),
        sub=sub,
        super=parent,
        method="user" if edge.method == "correction" else edge.method,
        sentence=NamedNode(edge.sentence),
        confidence=edge.confidence,
    )
    if edge.super not in terms.concepts and edge.super not in terms.ontology.classes:
        label, _ = sure_type(terms.concepts[edge.sub])
        yield from describe(parent, a("owl:Class"), ("rdfs:label", label), modelLabel=label)


def _classes(terms: Terms) -> Iterator[Quad]:
    taxonomy = Taxonomy(terms)
    for iri, concept in terms.concepts.items():
        kind = taxonomy.type_of(iri)
        yield from describe(
            NamedNode(iri),
            a("owl:Class"),
            *_labels(concept),
            *(("kg:of", NamedNode(other)) for other in concept.of),
            type=NamedNode(kind) if kind else None,
            document=NamedNode(terms.iris.document(concept.document)) if concept.document else None,
        )
    for edge in taxonomy.edges:
        yield from _link(edge, terms)
    yield from matches(terms, taxonomy)
    yield from merges(terms)


def triples(
    documents: Iterable[str],
    load: Callable[[str], Annotation],
    ontology: Ontology,
    names: Names,
    base: str,
) -> Iterator[Quad]:
    """The graph of a set of documents, whatever their order. One is in memory at a time."""
    documents = sorted(documents)
    terms, parts = Terms(ontology, names, Iris(base)), Parts()
    for document in documents:
        annotation = load(document)
        terms.add(document, annotation)
        parts.add(document, annotation)
    yield from _background(ontology, NamedNode(terms.iris.graph))
    yield from _classes(terms)
    for document in documents:
        yield from DocumentGraph(document, load(document), terms, parts)

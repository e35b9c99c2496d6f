"""The graph in the RDF formats."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from xml.parsers import expat

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from kgbuild.errors import KgbuildError
from kgbuild.view import Link, View, iri, iris

if TYPE_CHECKING:
    import rdflib

FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".owl": RdfFormat.RDF_XML,
    ".rdf": RdfFormat.RDF_XML,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".jsonld": RdfFormat.JSON_LD,
}
_CARDINALITIES = iris(
    "owl:cardinality owl:minCardinality owl:maxCardinality "
    "owl:qualifiedCardinality owl:minQualifiedCardinality owl:maxQualifiedCardinality"
)


def to_rdflib(view: View) -> "rdflib.Graph":
    import rdflib  # It takes longer to import than a query takes to run.

    graph = rdflib.Graph()
    for prefix, namespace in view.prefixes.items():
        graph.bind(prefix, namespace)
    triples = map(as_owl, view.triples())
    return graph.parse(data=serialize(triples, format=RdfFormat.N_TRIPLES), format="nt")


def inferred(links: Iterable[Link], light: bool) -> Iterator[Triple]:
    """A note on each class tells the reasoner's links from those that the text states."""
    for sub, parent in links:
        yield Triple(sub, iri("rdfs:subClassOf"), parent)
        if not light:
            yield Triple(sub, iri("rdfs:comment"), Literal(f"Inferred: a subclass of {parent}"))


def as_owl(triple: Triple) -> Triple:
    """The index turns every whole number into an xsd:integer, which no cardinality may be."""
    if triple.predicate in _CARDINALITIES and isinstance(number := triple.object, Literal):
        count = Literal(number.value, datatype=iri("xsd:nonNegativeInteger"))
        return Triple(triple.subject, triple.predicate, count)
    return triple


def _order(triple: Triple) -> tuple[str, bool, str]:
    """A subject's triples stand together. RDF/XML makes an element of a type that comes first,
    which a user's class such as `…/301` cannot be, so such types come last."""
    kind = triple.object if triple.predicate == iri("rdf:type") else None
    is_awkward = isinstance(kind, NamedNode) and not kind.value.rpartition("#")[2].isidentifier()
    return str(triple.subject), is_awkward, str(triple)


def serialise(triples: Iterable[Triple], path: Path, prefixes: dict[str, str]) -> bytes:
    kind = FORMATS[path.suffix.lower()]
    data = serialize(sorted(triples, key=_order), format=kind, prefixes=prefixes)
    if kind != RdfFormat.RDF_XML:
        return data or b""
    # An XML parser reads a bare carriage return as a line feed.
    xml = (data or b"").replace(b"\r", b"&#13;")
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(xml, True)
    except expat.ExpatError as error:
        line = xml.split(b"\n")[error.lineno - 1].decode().strip()
        raise KgbuildError(
            f"{path}: RDF/XML cannot hold a name or a character of your ontology, "
            f"in {line[:200]!r}. Export to .ttl instead."
        ) from error
    return xml

"""The graph in the RDF formats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, BinaryIO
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


def to_rdflib(view: View) -> rdflib.Graph:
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


def in_order(triples: Iterable[Triple]) -> list[Triple]:
    return sorted(triples, key=_order)


def all_in_order(view: View, more: Iterable[Triple]) -> Iterator[Triple]:
    """The whole graph, with only its subjects in memory."""
    added = defaultdict(list)
    for triple in more:
        added[triple.subject].append(triple)
    rows: Any = view.index.query("SELECT DISTINCT ?s { ?s ?p ?o }")
    for subject in sorted({*(row[0] for row in rows), *added}, key=str):
        yield from in_order([*map(as_owl, view.triples(subject)), *added.get(subject, ())])


def write(triples: Iterable[Triple], path: Path, prefixes: dict[str, str], out: BinaryIO) -> None:
    """Takes triples that are in order. The suffix of `path` gives the format."""
    if (kind := FORMATS[path.suffix.lower()]) != RdfFormat.RDF_XML:
        serialize(triples, out, kind, prefixes=prefixes)
        return
    parser, line = expat.ParserCreate(namespace_separator=" "), b""
    with TemporaryFile() as draft:
        serialize(triples, draft, kind, prefixes=prefixes)
        draft.seek(0)
        try:
            # An XML parser reads a bare carriage return as a line feed.
            for line in (line.replace(b"\r", b"&#13;") for line in draft):
                parser.Parse(line)
                out.write(line)
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise KgbuildError(
                f"{path}: RDF/XML cannot hold a name or a character of your ontology, "
                f"in {line.decode().strip()[:200]!r}. Export to .ttl instead."
            ) from error

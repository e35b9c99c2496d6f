"""Writes the graph in an RDF format."""

from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import RdfFormat, Store, serialize

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.vocabulary import prefixes_of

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


def to_rdflib(index: Store) -> "rdflib.Graph":
    import rdflib  # It takes longer to import than a query takes to run.

    graph = rdflib.Graph()
    for prefix, namespace in prefixes_of(index).items():
        graph.bind(prefix, namespace)
    return graph.parse(data=serialize(index, format=RdfFormat.N_TRIPLES), format="nt")


def export(index: Store, path: Path) -> None:
    if (kind := FORMATS.get(path.suffix.lower())) is None:
        raise KgbuildError(f"{path}: unknown format. End the name in one of {' '.join(FORMATS)}.")
    # Sorted, a subject's triples stand together and the same store gives the same bytes.
    triples = sorted((quad.triple for quad in index), key=str)
    with replacing(path) as file:
        if kind == RdfFormat.RDF_XML:
            # An XML parser reads a bare carriage return as a line feed.
            xml = serialize(triples, format=kind, prefixes=prefixes_of(index)) or b""
            file.write(xml.replace(b"\r", b"&#13;"))
        else:
            serialize(triples, file, kind, prefixes=prefixes_of(index))

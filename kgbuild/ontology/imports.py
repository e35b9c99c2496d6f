"""Gathers a user's ontology and its imports from local files. Nothing is fetched."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

import pyoxigraph
import rdflib
from rdflib import OWL, RDF, RDFS

from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.ontology.backbone import classes_of
from kgbuild.ontology.syntax import parse
from kgbuild.vocabulary import BASE

log = logging.getLogger(__name__)

CATALOG = "catalog-v001.xml"
_SUFFIXES = (".ttl", ".owl", ".owx", ".rdf", ".nt")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_BUILT_IN = (str(OWL), str(RDF), str(RDFS), str(rdflib.XSD), "http://www.w3.org/2003/11/swrl")


def _read(path: Path) -> rdflib.Graph:
    return parse(str(path), read_text(path, may_be_empty=True), path.resolve().as_uri())


def _file(iri: str) -> Path | None:
    parts = urlsplit(iri)
    path = Path(url2pathname(parts.path))
    return path if parts.scheme == "file" and not parts.netloc and path.is_file() else None


def _entries(element: ElementTree.Element, base: str) -> Iterator[tuple[str, str]]:
    base = urljoin(base, element.get(_XML_BASE, ""))
    if element.tag.rpartition("}")[2] == "uri":
        yield element.get("name", "").rstrip("/#"), urljoin(base, element.get("uri", ""))
    for child in element:
        yield from _entries(child, base)


def _catalog(folder: Path) -> list[tuple[str, str]]:
    """Each ontology that the folder's catalog names, with its location."""
    if not (path := folder / CATALOG).is_file():
        return []
    try:
        return list(_entries(ElementTree.fromstring(read_text(path)), path.resolve().as_uri()))
    except (ElementTree.ParseError, ValueError, RecursionError) as error:
        raise KgbuildError(f"{path}: not a valid catalog ({error}). Mend or delete it.") from error


def _identities(graph: rdflib.Graph) -> set[str]:
    names = [*graph.subjects(RDF.type, OWL.Ontology), *graph.objects(None, OWL.versionIRI)]
    return {str(name).rstrip("/#") for name in names}


def _places(iri: str, folders: Sequence[Path]) -> Iterator[Path | None]:
    """Where Protégé would look: in the catalogs, at the IRI, and among the files beside."""
    for folder in folders:
        yield from (_file(location) for name, location in _catalog(folder) if name == iri)
    yield _file(iri)
    for path in (path for folder in folders for path in sorted(folder.iterdir())):
        with suppress(KgbuildError):  # A neighbour may be anything.
            is_likely = path.suffix.lower() in _SUFFIXES and path.is_file()
            if is_likely and iri in read_text(path) and iri in _identities(_read(path)):
                yield path


def _declare(graph: rdflib.Graph) -> None:
    """Declares what a missing import would have, since OWL 2 DL needs every name declared."""

    def declare(name: object, kind: object) -> None:
        is_new = isinstance(name, rdflib.URIRef) and (name, RDF.type, None) not in graph
        if is_new and not str(name).startswith(_BUILT_IN):
            graph.add((name, RDF.type, kind))  # type: ignore[arg-type]

    for pair in list(
        graph.subject_objects(RDFS.subClassOf | OWL.equivalentClass | OWL.disjointWith)
    ):
        for name in pair:
            declare(name, OWL.Class)
    for link in list(graph.subjects(RDF.type, OWL.ObjectProperty)):
        for name in list(graph.objects(link, RDFS.domain | RDFS.range)):
            declare(name, OWL.Class)
        for name in list(graph.objects(link, RDFS.subPropertyOf | OWL.inverseOf)):
            declare(name, OWL.ObjectProperty)
    for name in {p for iri in classes_of(graph) for p in graph.predicates(iri)}:
        declare(name, OWL.AnnotationProperty)


def _triples(path: Path, graph: rdflib.Graph) -> set[str]:
    """As N-Triples. rdflib reads IRIs that the index, which is stricter, would refuse."""
    try:
        parsed = pyoxigraph.parse(graph.serialize(format="nt"), pyoxigraph.RdfFormat.N_TRIPLES)
        return {f"{quad.triple} .\n" for quad in parsed}
    except Exception as error:  # rdflib raises a bare Exception for a bad IRI.
        raise KgbuildError(f"{path}: not valid RDF ({error}). Mend that name.") from error


def gather(paths: Sequence[Path]) -> str:
    """The files with all that they import, as one ontology in N-Triples."""
    whole = rdflib.Graph()
    pending, seen = list(paths), set[Path]()
    imports: dict[str, Path] = {}
    for path in pending:
        if path.resolve() in seen:
            continue
        seen.add(path.resolve())
        graph = _read(path)
        whole += graph
        for iri in sorted(str(name).rstrip("/#") for name in graph.objects(None, OWL.imports)):
            folders = list(dict.fromkeys(file.parent for file in (*paths, path)))
            if iri not in imports and (found := next(filter(None, _places(iri, folders)), None)):
                pending.append(imports.setdefault(iri, found))
    wanted = {str(name).rstrip("/#") for name in whole.objects(None, OWL.imports)}
    for iri in sorted(wanted - imports.keys() - _identities(whole)):
        if not iri.startswith(BASE):
            log.warning(
                "%s imports %s, which is left out: nothing is fetched. "
                "To have it, save it beside that file, or name it in %s.",
                *(paths[0], iri, CATALOG),
            )
    _declare(whole)
    # Some files declare OWL's own words, such as qualifiedCardinality, which OWL 2 DL forbids.
    for name in list(whole.subjects(RDF.type, OWL.AnnotationProperty)):
        if str(name).startswith(str(OWL)):
            whole.remove((name, RDF.type, OWL.AnnotationProperty))
    if whole and not classes_of(whole):
        raise KgbuildError(
            f"{paths[0]}: no owl:Class in this file. Save an OWL ontology as Turtle or RDF/XML."
        )
    return "".join(sorted(_triples(paths[0], whole))) if whole else ""

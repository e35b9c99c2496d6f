"""The namespaces that queries and exports declare."""

import re
from functools import cache

from pyoxigraph import NamedNode, Store

from kgbuild.errors import KgbuildError

BASE = "https://kgbuild.example/"
"""Where a store's own IRIs lie, unless it was built with another base."""
HEADER = "graph"
"""What follows the base in the IRI of the graph itself."""
_PROPERTY = re.compile(r"(?:https?://|urn:).*[/#:]([^\W\d][\w.-]*)")
"""RDF/XML can hold only a property that ends in a name."""


@cache
def prefixes(base: str) -> dict[str, str]:
    return {
        "": f"{base}term/",
        "id": f"{base}id/",
        "kg": f"{BASE}core#",
        "traffic": f"{BASE}traffic#",
        "owl": "http://www.w3.org/2002/07/owl#",
        "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
        "skos": "http://www.w3.org/2004/02/skos/core#",
        "xsd": "http://www.w3.org/2001/XMLSchema#",
    }


PREFIXES = prefixes(BASE)


def expand(name: str, base: str = BASE) -> str:
    prefix, _, local = name.partition(":")
    return prefixes(base)[prefix] + local


def base_of(index: Store) -> str:
    """The base that an index was built with, which its one ontology header shows."""
    kind, ontology = NamedNode(expand("rdf:type")), NamedNode(expand("owl:Ontology"))
    headers = (str(quad.subject)[1:-1] for quad in index.quads_for_pattern(None, kind, ontology))
    return next(headers, BASE).removesuffix(HEADER)


def prefixes_of(index: Store) -> dict[str, str]:
    return prefixes(base_of(index))


def checked_base(iri: str) -> str:
    base = iri if iri.endswith(("/", "#", ":")) else f"{iri}/"
    try:
        NamedNode(expand(":a", base))
    except ValueError as error:
        raise KgbuildError(
            f"--base {iri}: not an absolute IRI ({error}). "
            "Give one such as https://example.org/rules/."
        ) from error
    return base


def property_name(kind: str) -> str:
    """If a kind of relation is the IRI of a user's own property, the name that it ends in."""
    if kind.startswith((BASE, "http://www.w3.org/")) or not (match := _PROPERTY.fullmatch(kind)):
        return ""
    try:
        NamedNode(kind)
    except ValueError:
        return ""
    return match[1]

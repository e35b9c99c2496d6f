"""Short ways to write RDF terms and triples."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from kgbuild.vocabulary import expand

Node = NamedNode | BlankNode
Value = Node | Literal | str | int | float | None

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@cache
def name(prefixed: str) -> NamedNode:
    return NamedNode(expand(prefixed))


def text(value: str, language: str | None = None) -> Literal:
    """A form feed and its like become spaces, because RDF/XML cannot hold them."""
    return Literal(_NOT_XML.sub(" ", value), language=language)


def _term(value: Node | Literal | str | float) -> Node | Literal:
    if isinstance(value, str):
        return text(value)
    if isinstance(value, int | float):
        if value == int(value):
            return Literal(int(value))
        return Literal(f"{Decimal(str(value)):f}", datatype=name("xsd:decimal"))
    return value


def describe(subject: Node, *pairs: tuple[str, Value], **core: Value) -> Iterator[Quad]:
    """Triples about `subject`. Keywords are `kg:` properties; empty values are left out."""
    for predicate, value in (*pairs, *((f"kg:{key}", value) for key, value in core.items())):
        if value is not None and value != "":
            yield Quad(subject, name(predicate), _term(value))


def a(kind: str) -> tuple[str, NamedNode]:
    return "rdf:type", name(kind)

"""Reads Turtle, RDF/XML and OWL/XML, so that the same text always gives the same triples."""

import io
import re
from typing import Any

import rdflib

from kgbuild.errors import KgbuildError
from kgbuild.language.keys import digest
from kgbuild.vocabulary import BASE

_XML = re.compile(r"\s*<(?:[?!]|[\w:.-]+\s)")
_OWL_XML = re.compile(r"<(?:owl:)?Ontology\s[^>]*\bontologyIRI=")
_DECLARATION = re.compile(r"^<\?xml[^>]*>")


class _Numbering(rdflib.Graph):
    """Names blank nodes in the order of the text, where rdflib names them at random."""

    prefix: str
    numbers: dict[rdflib.BNode, int]

    def _node(self, node: Any) -> Any:
        if not isinstance(node, rdflib.BNode):
            return node
        return rdflib.BNode(f"b{self.prefix}n{self.numbers.setdefault(node, len(self.numbers))}")

    def add(self, triple: Any) -> Any:
        return super().add((self._node(triple[0]), triple[1], self._node(triple[2])))


def _read_owl_xml(graph: rdflib.Graph, text: str) -> None:
    from owlready2 import owlxml_2_ntriples

    def node(name: str) -> rdflib.BNode | rdflib.URIRef:
        return rdflib.BNode(name) if name.startswith("_") else rdflib.URIRef(name)

    def add_link(*names: str) -> None:
        graph.add(tuple(map(node, names)))  # type: ignore[arg-type]

    def add_value(subject: str, predicate: str, value: object, kind: str) -> None:
        language = kind[1:] if kind.startswith("@") else None
        datatype = None if language or kind.endswith("#PlainLiteral") else kind or None
        graph.add((node(subject), node(predicate), rdflib.Literal(str(value), language, datatype)))

    owlxml_2_ntriples.parse(io.BytesIO(text.encode()), add_link, add_value)


def parse(name: str, text: str, location: str = BASE) -> rdflib.Graph:
    """The text shows its syntax: a `.owl` file may have any. Nothing else is opened."""
    graph = _Numbering()
    graph.prefix, graph.numbers = digest(text), {}
    syntax = "Turtle" if not _XML.match(text) else "OWL/XML" if _OWL_XML.search(text) else "RDF/XML"
    text = _DECLARATION.sub("", text.strip())  # It may name an encoding, and the text is decoded.
    try:
        if syntax == "OWL/XML":
            _read_owl_xml(graph, text)
        else:
            graph.parse(data=text, format="ttl" if syntax == "Turtle" else "xml", publicID=location)
    except Exception as error:  # rdflib's parsers raise anything, down to IndexError.
        cause = " ".join(str(error).split(" at ^ in")[0].split())[:200]
        raise KgbuildError(
            f"{name}: not valid {syntax} ({cause}). Mend it, or save it as Turtle or RDF/XML."
        ) from error
    return rdflib.Graph(graph.store, graph.identifier)

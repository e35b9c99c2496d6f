"""The classes of a user's own ontology, by name."""

import re
from collections import defaultdict
from urllib.parse import unquote

import rdflib
from rdflib import OWL, RDF, RDFS, SKOS

from kgbuild.language.keys import term_key
from kgbuild.language.script import plain

_HUMP = re.compile("(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_GAP = re.compile(r"[\s_-]+")


def words(name: str) -> list[str]:
    """TrafficLight, Traffic_Light and "traffic light" have the same words."""
    return _GAP.split(_HUMP.sub(" ", plain(name)).strip())


def name_key(name: str) -> str:
    return term_key("".join(words(name)))


def classes_of(graph: rdflib.Graph) -> set[rdflib.URIRef]:
    return {
        name
        for kind in (OWL.Class, RDFS.Class)
        for name in graph.subjects(RDF.type, kind)
        if isinstance(name, rdflib.URIRef) and name not in (OWL.Thing, OWL.Nothing)
    }


def _names(graph: rdflib.Graph, iri: rdflib.URIRef) -> list[str]:
    """A label in a language that we do not read would match by accident: German Tier, Gift."""

    def labels(*predicates: rdflib.URIRef) -> list[str]:
        return [
            str(label)
            for predicate in predicates
            for label in graph.objects(iri, predicate)
            if isinstance(label, rdflib.Literal)
            and (label.language or "en").lower().partition("-")[0] in ("ja", "en")
        ]

    main = labels(RDFS.label, SKOS.prefLabel) or [unquote(re.split("[#/:]", iri)[-1])]
    return main + labels(SKOS.altLabel)


class Backbone:
    def __init__(self, graph: rdflib.Graph) -> None:
        classes = classes_of(graph)
        self.classes = set(map(str, classes))
        self.names = sorted(
            (name, str(iri))
            for iri in classes
            if (iri, OWL.deprecated, rdflib.Literal(True)) not in graph
            for name in _names(graph, iri)
        )
        self.keyed: dict[str, set[str]] = defaultdict(set)
        for name, iri in self.names:
            self.keyed[name_key(name)].add(iri)

    def candidates(self, label: str) -> set[str]:
        return self.keyed.get(name_key(label), set()) if self.keyed else set()

    def named(self, label: str) -> str:
        """The class that has this name, if just one has."""
        found = self.candidates(label)
        return min(found) if len(found) == 1 else ""

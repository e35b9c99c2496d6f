"""The background ontology: the core vocabulary, a domain's hierarchy, and a user's backbone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import permutations

import networkx as nx
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS

from kgbuild import resources
from kgbuild.errors import KgbuildError
from kgbuild.language.keys import term_key
from kgbuild.ontology.backbone import Backbone
from kgbuild.ontology.syntax import parse
from kgbuild.vocabulary import PREFIXES

KG = rdflib.Namespace(PREFIXES["kg"])


def _subclass_pairs(graph: rdflib.Graph) -> Iterator[tuple[object, object]]:
    """The links that need no reasoner. A class expression stands as its blank node."""
    yield from graph.subject_objects(RDFS.subClassOf)
    for pair in graph.subject_objects(OWL.equivalentClass):
        yield from permutations(pair, 2)
    for whole, members in graph.subject_objects(OWL.intersectionOf):
        yield from ((whole, member) for member in graph.items(members))
    for whole, members in graph.subject_objects(OWL.unionOf | OWL.disjointUnionOf):
        yield from ((member, whole) for member in graph.items(members))


def _disjoint_groups(graph: rdflib.Graph) -> Iterator[Iterable[object]]:
    yield from graph.subject_objects(OWL.disjointWith | OWL.complementOf)
    yield from map(graph.items, graph.objects(None, OWL.members | OWL.disjointUnionOf))


class Ontology:
    """Classes are IRIs, as strings. An empty string is no class."""

    def __init__(self, sources: Iterable[tuple[str, str]], backbone: str = "") -> None:
        """Each source is a file's name and its text. The backbone is in N-Triples."""
        self.graph = parse("core.ttl", (resources.ONTOLOGY / "core.ttl").read_text("utf-8"))
        [members] = self.graph.objects(None, OWL.members)
        self.tops = {str(top) for top in self.graph.items(members)}
        self.relations = {
            str(kind).removeprefix(KG)
            for kind in self.graph.subjects(RDFS.subPropertyOf, KG.relation)
        }
        for name, text in sources:
            self.graph += parse(name, text)
        self.classes = {str(c) for c in self.graph.subjects(RDF.type, OWL.Class)}
        self.tagged = {
            str(label): str(c) for c, label in self.graph.subject_objects(KG.corpusLabel)
        }
        labels = self.graph.subject_objects(RDFS.label | SKOS.altLabel)
        named = sorted((str(label), str(c)) for c, label in labels if str(c) in self.classes)
        self._labelled = dict(named)
        self._keyed = {term_key(label): c for label, c in named}

        own = parse("The store's backbone", backbone)
        self.backbone = Backbone(own)
        self.graph += own
        self.classes |= self.backbone.classes
        self.hierarchy = nx.DiGraph((str(a), str(b)) for a, b in _subclass_pairs(self.graph))
        self.hierarchy.add_nodes_from(self.classes)
        self.disjoint: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
        """For each class, the groups of disjoint classes that it is in."""
        for group in (frozenset(map(str, group)) for group in _disjoint_groups(self.graph)):
            for member in group:
                self.disjoint[member].append(group)
        self.kind = cache(self._kind)

    def named(self, label: str) -> str:
        """The class, other than the backbone's, that has this label in any spelling."""
        return self._labelled.get(label) or self._keyed.get(term_key(label), "")

    def labels(self, name: str) -> list[str]:
        return sorted(map(str, self.graph.objects(rdflib.URIRef(name), RDFS.label | SKOS.altLabel)))

    def names(self, name: str) -> dict[str, str]:
        """A class's main label in each language."""
        labels = self.graph.objects(rdflib.URIRef(name), RDFS.label)
        return {getattr(label, "language", None) or "": str(label) for label in labels}

    def is_called(self, name: str, label: str) -> bool:
        """Whether a label is a class's main one, and no synonym."""
        return label in map(str, self.graph.objects(rdflib.URIRef(name), RDFS.label))

    def check_property(self, name: str) -> None:
        """OWL 2 DL lets a name be only one kind of property."""
        kinds = set(self.graph.objects(rdflib.URIRef(name), RDF.type))
        if kinds & {OWL.DatatypeProperty, OWL.AnnotationProperty}:
            raise KgbuildError(
                f"{name} is not an object property in the ontology, so it cannot join two terms. "
                "Give the relation another `property` in its relation set."
            )

    def _kind(self, name: str) -> str:
        """The local name of the narrowest core class above a class."""
        above = nx.descendants(self.hierarchy, name) | {name} if name in self.classes else set()
        core = {str(KG.Mover)} & above or self.tops & above
        return min(core, default="").removeprefix(KG)


load_ontology = lru_cache(maxsize=4)(Ontology)
"""Parsing takes longer than the rest of a small build. The sources must be a tuple."""

"""The background ontology: the core vocabulary and a domain's class hierarchy."""

from collections.abc import Iterable
from functools import cache

import networkx as nx
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS

from kgbuild import resources
from kgbuild.errors import KgbuildError
from kgbuild.language.keys import term_key
from kgbuild.vocabulary import PREFIXES

KG = rdflib.Namespace(PREFIXES["kg"])


class Ontology:
    """Classes are IRIs, as strings. An empty string is no class."""

    def __init__(self, sources: Iterable[tuple[str, str]]) -> None:
        """Each source is a file's name and its Turtle."""
        self.graph = rdflib.Graph().parse(resources.ONTOLOGY / "core.ttl")
        [members] = self.graph.objects(None, OWL.members)
        self.tops = {str(top) for top in self.graph.items(members)}
        for name, turtle in sources:
            try:
                self.graph.parse(data=turtle, format="turtle")
            except (SyntaxError, ValueError) as error:
                raise KgbuildError(f"{name}: not valid Turtle. {error}") from error
        self.classes = {str(c) for c in self.graph.subjects(RDF.type, OWL.Class)}
        self.hierarchy = nx.DiGraph(
            (str(sub), str(parent)) for sub, parent in self.graph.subject_objects(RDFS.subClassOf)
        )
        self.hierarchy.add_nodes_from(self.classes)
        self.tagged = {
            str(label): str(c) for c, label in self.graph.subject_objects(KG.corpusLabel)
        }
        labels = self.graph.subject_objects(RDFS.label | SKOS.altLabel)
        named = sorted((str(label), str(c)) for c, label in labels if str(c) in self.classes)
        self._labelled = dict(named)
        self._keyed = {term_key(label): c for label, c in named}
        self.kind = cache(self._kind)

    def named(self, label: str) -> str:
        """The class that has this label, in any spelling."""
        return self._labelled.get(label) or self._keyed.get(term_key(label), "")

    def _kind(self, name: str) -> str:
        """The local name of the narrowest core class above a class."""
        above = nx.descendants(self.hierarchy, name) | {name} if name in self.classes else set()
        core = {str(KG.Mover)} & above or self.tops & above
        return min(core, default="").removeprefix(KG)

"""Gathers the occurrences of terms into classes, each with one IRI and one label."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kgbuild.annotation import Annotation, Facts, Term
from kgbuild.language.keys import digest, local_name
from kgbuild.ontology import Ontology
from kgbuild.vocabulary import expand


def sentence_iri(document: str, facts: Facts) -> str:
    return expand(f"id:sentence-{digest(document)}-{facts.start}")


def occurrences(facts: Facts) -> Iterator[Term]:
    """Every term that a sentence's facts use, with repeats."""
    terms = [tag.term for tag in facts.tags]
    for rule in facts.rules:
        terms += (
            rule.action,
            *rule.subjects,
            *rule.objects,
            *rule.places,
            *rule.times,
            *rule.tools,
        )
    for relation in facts.relations:
        terms += (*relation.domain, *relation.range, *relation.times, *relation.tools)
    terms += (quantity.measures for quantity in facts.quantities if quantity.measures)
    terms += (term for link in facts.subclasses for term in (link.sub, link.super))
    for term in terms:
        terms += (*term.of, *filter(None, [term.head]))
        yield term


class Edge(NamedTuple):
    """A proposed subclass link, with what found it and where."""

    sub: str
    super: str
    method: str
    sentence: str
    confidence: float | None = None


@dataclass
class Concept:
    language: str
    sentence: str
    """Where it first occurs."""
    document: str
    """The document whose own name it is, if any."""
    spellings: Counter[str] = field(default_factory=Counter)
    types: list[tuple[str, float]] = field(default_factory=list)
    of: set[str] = field(default_factory=set)

    @property
    def label(self) -> str:
        return min(self.spellings, key=lambda spelling: (-self.spellings[spelling], spelling))


class Terms:
    """The classes of a whole store, by IRI, and the links between them that the text states."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.concepts: dict[str, Concept] = {}
        self.edges: dict[Edge, None] = {}
        self._own_names: set[tuple[str, str]] = set()

    def iri(self, label: str, document: str = "") -> str:
        name = local_name(label)
        is_own = (name, document) in self._own_names
        return expand(f":{name}-{digest(document)}" if is_own else f":{name}")

    def add(self, document: str, annotation: Annotation) -> None:
        names = {name for facts in annotation.sentences for name in facts.names}
        self._own_names |= {(local_name(n), document) for n in names if not self.ontology.named(n)}
        for facts in annotation.sentences:
            sentence = sentence_iri(document, facts)
            for term in dict.fromkeys(occurrences(facts)):
                iri = self.iri(term.label, document)
                owner = document if iri != self.iri(term.label) else ""
                concept = self.concepts.setdefault(iri, Concept(facts.language, sentence, owner))
                concept.spellings[term.label] += 1
                concept.of.update(self.iri(other.label, document) for other in term.of)
                if term.head:
                    self.edges[Edge(iri, self.iri(term.head.label, document), "head", sentence)] = (
                        None
                    )
            for tag in facts.tags:
                concept = self.concepts[self.iri(tag.term.label, document)]
                concept.types.append((tag.type, tag.confidence or 0))
            for link in facts.subclasses:
                sub, parent = (
                    self.iri(link.sub.label, document),
                    self.iri(link.super.label, document),
                )
                self.edges[Edge(sub, parent, link.basis, sentence)] = None

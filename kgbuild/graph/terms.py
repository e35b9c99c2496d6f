"""Gathers the occurrences of terms into classes, each with one IRI and one label."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from kgbuild.annotation import Annotation, Facts, Name, Relation, Rule, Term
from kgbuild.graph.iris import Iris
from kgbuild.graph.names import Names
from kgbuild.language.keys import digest
from kgbuild.language.script import language_of
from kgbuild.ontology import Ontology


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
    terms += (term for name in facts.names if name.full for term in (name.full, name.term))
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
    key: str
    language: str
    sentence: str
    """Where it first occurs."""
    document: str
    """The document whose own name it is, if any."""
    aliases: list[str]
    """The user's names for it, with its label first."""
    spellings: Counter[str] = field(default_factory=Counter)
    abbreviations: set[str] = field(default_factory=set)
    types: list[tuple[str, float]] = field(default_factory=list)
    chosen: tuple[int, str] | None = None
    """The user's last choice of its type: the correction's number, and the type."""
    of: set[str] = field(default_factory=set)
    is_attested: bool = False
    """Whether more than the grammar takes it for one term: the model, a rule or a definition."""
    is_action: bool = False

    @property
    def label(self) -> str:
        if self.aliases:
            return self.aliases[0]
        return min(self.spellings, key=lambda spelling: (-self.spellings[spelling], spelling))

    @property
    def names(self) -> list[str]:
        """What it is called in any document, unlike its abbreviations."""
        return self.aliases or [self.label]

    @property
    def is_homograph(self) -> bool:
        """An English verb is spelt like a noun that it may not mean: park, show, match."""
        return self.is_action and self.language == "en" and " " not in self.label


class Terms:
    """The classes of a whole store, by IRI, and the links between them that the text states."""

    def __init__(self, ontology: Ontology, names: Names, iris: Iris) -> None:
        self.ontology, self.names, self.iris = ontology, names, iris
        self.concepts: dict[str, Concept] = {}
        self.edges: dict[Edge, None] = {}
        self._own_names: set[tuple[str, str]] = set()
        self._definitions: dict[tuple[str, str], list[tuple[Name, str]]] = {}
        """By key and document: each definition in order, with its full name's IRI, if any."""

    def iri(self, label: str, document: str = "") -> str:
        key = self.names.key(label)
        is_own = (key, document) in self._own_names
        return self.iris.term(f"{key}-{digest(document)}" if is_own else key)

    def of(self, term: Term, document: str) -> str:
        """The class of one occurrence: its full name's, where it is an abbreviation."""
        definitions = self._definitions.get((self.names.key(term.label), document), [])
        if index := bisect_right(definitions, term.start, key=lambda found: found[0].term.start):
            name, full = definitions[index - 1]
            if full and term.start < name.until:
                return full
        return self.iri(term.label, document)

    def _define(self, document: str, names: list[Name]) -> None:
        for label in (name.term.label for name in names):
            key = self.names.key(label)
            is_known = self.ontology.named(label) or self.ontology.backbone.named(label)
            if not (is_known or key in self.names.aliases or key in self.names.classes):
                self._own_names.add((key, document))
        for name in names:
            key, full = self.names.key(name.term.label), ""
            if name.full and (key, self.names.key(name.full.label)) not in self.names.apart:
                full = self.of(name.full, document)
            self._definitions.setdefault((key, document), []).append((name, full))

    def _count(self, term: Term, document: str, language: str, sentence: str) -> None:
        iri, key = self.of(term, document), self.names.key(term.label)
        if iri not in self.concepts:
            owner = document if (key, document) in self._own_names else ""
            aliases = self.names.aliases.get(key, [])
            language = language_of(aliases[0]) if aliases else language
            self.concepts[iri] = Concept(key, language, sentence, owner, aliases)
        concept = self.concepts[iri]
        if key == concept.key:
            concept.spellings[term.label] += 1
        else:
            concept.abbreviations.add(term.label)
        concept.of.update(self.of(other, document) for other in term.of)
        if term.head:
            self.edges[Edge(iri, self.of(term.head, document), "head", sentence)] = None

    def add(self, document: str, annotation: Annotation) -> None:
        self._define(document, [name for facts in annotation.sentences for name in facts.names])
        # Full names come first, so that no class is made under its abbreviation.
        for facts in annotation.sentences:
            sentence = self.iris.sentence(document, facts.start)
            for full in filter(None, (name.full for name in facts.names)):
                self._count(full, document, facts.language, sentence)
        for facts in annotation.sentences:
            sentence = self.iris.sentence(document, facts.start)
            for term in dict.fromkeys(occurrences(facts)):
                self._count(term, document, facts.language, sentence)
            acting: list[Rule | Relation] = [*facts.rules, *facts.relations]
            for action in filter(None, (fact.action for fact in acting)):
                self.concepts[self.of(action, document)].is_action = True
            wholes = replace(
                facts, tags=tuple(t for t in facts.tags if not t.is_part), relations=()
            )
            for term in occurrences(wholes):
                self.concepts[self.of(term, document)].is_attested = True
            for tag in facts.tags:
                concept = self.concepts[self.of(tag.term, document)]
                concept.types.append((tag.type, tag.confidence or 0))
                if tag.is_chosen:
                    concept.chosen = max(concept.chosen or (0, ""), (tag.correction, tag.type))
            for link in facts.subclasses:
                sub, parent = self.of(link.sub, document), self.of(link.super, document)
                self.edges[Edge(sub, parent, link.basis, sentence)] = None

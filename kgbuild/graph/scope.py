"""Gathers one document's occurrences of terms into classes. No other document has a say."""

from bisect import bisect_right
from functools import cached_property

from msgspec.structs import replace

from kgbuild.annotation import Annotation, Facts, Name, Relation, Rule, Term
from kgbuild.graph.terms import Concept, Terms, term_iri
from kgbuild.language.compounds import is_fused
from kgbuild.language.script import language_of


def occurrences(facts: Facts) -> list[Term]:
    """Every term that a sentence's facts use, once."""
    terms = [tag.term for tag in facts.tags]
    for rule in facts.rules:
        terms += (rule.action, *rule.subjects, *rule.objects)
        terms += rule.places + rule.times + rule.tools
    for relation in facts.relations:
        terms += relation.domain + relation.range + relation.times + relation.tools
    terms += [relation.action for relation in facts.relations if relation.action]
    terms += [quantity.measures for quantity in facts.quantities if quantity.measures]
    terms += [term for link in facts.subclasses for term in (link.sub, link.super)]
    terms += [term for name in facts.names if name.full for term in (name.full, name.term)]
    for term in terms:
        terms += (*term.of, term.head) if term.head else term.of
    return list(dict.fromkeys(terms))


class Scope:
    def __init__(self, document: str, annotation: Annotation, terms: Terms) -> None:
        self.document, self.annotation, self.terms = document, annotation, terms
        self.own_names: set[str] = set()
        self.labels: dict[str, tuple[str, str]] = {}
        """The key and the IRI of each label that has been looked up."""
        self._definitions: dict[str, list[tuple[Name, str]]] = {}
        """By key: each definition in order, with its full name's IRI, if any."""
        self._define([name for facts in annotation.sentences for name in facts.names])

    def _define(self, defined: list[Name]) -> None:
        names, ontology = self.terms.names, self.terms.ontology
        for label in (name.term.label for name in defined):
            key = names.key(label)
            is_known = ontology.named(label) or ontology.backbone.named(label)
            if not (is_known or key in names.aliases or key in names.classes):
                self.own_names.add(key)
        for name in defined:
            key, full = self._look_up(name.term.label)[0], ""
            if name.full and (key, names.key(name.full.label)) not in names.apart:
                full = self.of(name.full)
            self._definitions.setdefault(key, []).append((name, full))

    def _owner(self, key: str) -> str:
        return self.document if key in self.own_names else ""

    def _look_up(self, label: str) -> tuple[str, str]:
        key = self.terms.names.key(label)
        return self.labels.setdefault(
            label, (key, term_iri(self.terms.iris, key, self._owner(key)))
        )

    def of(self, term: Term) -> str:
        """The class of one occurrence: its full name's, where it is an abbreviation."""
        key, iri = self.labels.get(term.label) or self._look_up(term.label)
        if (definitions := self._definitions.get(key)) and (
            index := bisect_right(definitions, term.start, key=lambda found: found[0].term.start)
        ):
            name, full = definitions[index - 1]
            if full and term.start < name.until:
                return full
        return iri

    @cached_property
    def mentions(self) -> list[dict[Term, str]]:
        """Each sentence's occurrences, with their classes."""
        return [{t: self.of(t) for t in occurrences(f)} for f in self.annotation.sentences]

    def concepts(self) -> dict[str, Concept]:
        """What the document says of each of its terms, by IRI."""
        found: dict[str, Concept] = {}

        def count(term: Term, iri: str, language: str, sentence: str) -> None:
            key = self.labels[term.label][0]
            if iri not in found:
                aliases = self.terms.names.aliases.get(key, [])
                language = language_of(aliases[0]) if aliases else language
                found[iri] = Concept(key, language, sentence, self._owner(key), aliases)
            concept = found[iri]
            if key == concept.key:
                concept.spellings[term.label] = concept.spellings.get(term.label, 0) + 1
            else:
                concept.abbreviations.add(term.label)
            if term.of:
                concept.of.update(map(self.of, term.of))
            if term.head:
                concept.stated.add((self.of(term.head), "head", sentence))

        sentences = self.annotation.sentences
        places = [self.terms.iris.sentence(self.document, facts.start) for facts in sentences]
        # Full names come first, so that no class is made under its abbreviation.
        for facts, sentence in zip(sentences, places, strict=True):
            for full in filter(None, (name.full for name in facts.names)):
                count(full, self.of(full), facts.language, sentence)
        for facts, sentence, iris in zip(sentences, places, self.mentions, strict=True):
            for term, iri in iris.items():
                count(term, iri, facts.language, sentence)
            acting: list[Rule | Relation] = [*facts.rules, *facts.relations]
            for fact in acting:
                if fact.action:
                    found[iris[fact.action]].is_action = True
            wholes = tuple(tag for tag in facts.tags if not tag.is_part)
            is_flattened = any(is_fused(term.label) for term in iris if not term.head)
            for term in occurrences(replace(facts, tags=wholes, relations=())):
                found[iris[term]].is_attested |= not is_flattened
            for tag in facts.tags:
                concept, vote = found[iris[tag.term]], round(1000 * (tag.confidence or 0))
                concept.tags += 1
                concept.votes[tag.type] = concept.votes.get(tag.type, 0) + vote
                if tag.is_chosen:
                    concept.choose((tag.correction, tag.type))
            for link in facts.subclasses:
                found[iris[link.sub]].stated.add((iris[link.super], link.basis, sentence))
        return found

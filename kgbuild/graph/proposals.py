"""The subclass links that a term's name and the model's types suggest."""

from collections.abc import Iterator

from kgbuild.graph.terms import Concept, Edge, Terms
from kgbuild.language.compounds import heads, is_noun, shown_kind, without_etc

CONFIDENT = 0.85
"""The mean confidence that a type needs over all of a term's mentions."""
UNLISTED = "Unlisted"
"""A model's label for a term of no type that it knows."""


def _by_name(terms: Terms, iri: str, concept: Concept) -> Iterator[Edge]:
    """The user's word goes first, then the backbone's, then the pipeline's."""
    ontology = terms.ontology
    if chosen := terms.names.classes.get(concept.key):
        yield Edge(iri, chosen, "user", concept.sentence)
    backbone = () if chosen or concept.is_homograph else (ontology.backbone.named,)
    for named in (*backbone, ontology.named):
        if (found := next(filter(None, map(named, concept.names)), "")) not in ("", chosen):
            yield Edge(iri, found, "label", concept.sentence)


def _by_head(terms: Terms, iri: str, concept: Concept) -> Iterator[Edge]:
    """大型自動車 is a 自動車, and 車両 is among 車両等."""

    def known(label: str) -> str:
        if (term := terms.iri(label, concept.document)) in terms.concepts:
            return term
        if (concept.key, terms.names.key(label)) in terms.names.apart:
            return ""
        return terms.ontology.named(label)

    if (member := without_etc(concept.label)) and known(member) in terms.concepts:
        yield Edge(known(member), iri, "head", concept.sentence)
    # Words may only stand side by side, as two cells of a flattened table do.
    # An English noun phrase that is also an action is a misread clause: "green light shows".
    is_compound = concept.is_attested and not (concept.is_action and concept.language == "en")
    endings = heads(concept.label, concept.language) if is_compound else ()
    if parent := next(filter(None, map(known, endings)), None):
        yield Edge(iri, parent, "head", concept.sentence)


def sure_type(concept: Concept) -> tuple[str, float]:
    """The type that a term's mentions settle on, or none, with its confidence."""
    if concept.chosen:
        return ("", 0) if concept.chosen[1] == UNLISTED else (concept.chosen[1], 1)
    for name, vote in concept.votes.items():
        if (mean := vote // concept.tags / 1000) >= CONFIDENT and name != UNLISTED:
            return name, mean
    return "", 0


def _by_model(terms: Terms, iri: str, concept: Concept) -> Iterator[Edge]:
    name, confidence = sure_type(concept)
    if name in terms.ontology.classes:
        # A verb's or a quality's type holds in its sentence only: 落とす is 減速 just with 速度を.
        kind, label = terms.ontology.kind(name), concept.label
        is_thing = kind not in ("", "Quality") and is_noun(label) and not concept.is_homograph
        # The corpus types 車内 as a vehicle, by its first half.
        if is_thing and shown_kind(label) in ("", kind) and not without_etc(label):
            yield Edge(iri, name, "model", concept.sentence, confidence)


def _by_own_label(terms: Terms, iri: str, concept: Concept) -> Iterator[Edge]:
    """A model of the user's own scheme types a term, whatever the ontology knows of it."""
    name, confidence = sure_type(concept)
    if name and name not in terms.ontology.classes and "://" not in name:  # Nor a former class.
        yield Edge(iri, terms.iris.type(name), "model", concept.sentence, confidence)


def _by_correction(terms: Terms, iri: str, concept: Concept) -> Iterator[Edge]:
    """The type that the user chose replaces all that the term's look and the model suggest."""
    name, _ = sure_type(concept)
    yield from (e for e in _by_name(terms, iri, concept) if e.super == name or e.method == "user")
    if name in terms.ontology.classes:
        yield Edge(iri, name, "correction", concept.sentence)
    elif name and "://" not in name:
        yield Edge(iri, terms.iris.type(name), "correction", concept.sentence)


def proposals(terms: Terms, iri: str, concept: Concept) -> Iterator[Edge]:
    yield from (Edge(iri, *link) for link in concept.stated)
    if concept.chosen:
        yield from _by_correction(terms, iri, concept)
        return
    yield from _by_own_label(terms, iri, concept)
    if named := list(dict.fromkeys(_by_name(terms, iri, concept))):
        yield from named
    else:
        yield from _by_head(terms, iri, concept)
        yield from _by_model(terms, iri, concept)

"""One term's class, with its labels and its place in the taxonomy, as Turtle."""

from collections.abc import Callable, Iterator, Sequence

from kgbuild.graph.matches import matches
from kgbuild.graph.nodes import describe, each, node, number, text
from kgbuild.graph.proposals import sure_type
from kgbuild.graph.taxonomy import SAME
from kgbuild.graph.terms import Concept, Edge, Terms
from kgbuild.language.script import language_of

Above = Callable[[str], set[str]]
"""Gives a class and all above it, in the settled taxonomy."""


def _labels(concept: Concept) -> list[str]:
    label = concept.label
    others = sorted({*concept.spellings, *concept.abbreviations, *concept.aliases} - {label})
    written = (text(o, language_of(o) if concept.aliases else concept.language) for o in others)
    return each("rdfs:label", [text(label, concept.language)]) + each("skos:altLabel", written)


def _type(terms: Terms, iri: str, own: str, above: Above) -> str | None:
    """The narrowest class above a term: the backbone's, the model's own, or the pipeline's."""
    over, classes = above(iri), terms.ontology.classes
    found = over & terms.ontology.backbone.classes or over & {own} or over & classes
    return max(sorted(found), key=lambda name: len(above(name) & classes), default=None)


def term_class(
    terms: Terms, iri: str, concept: Concept, edges: Sequence[Edge], above: Above
) -> Iterator[str]:
    """`edges` are those that lead up from it, and that the taxonomy has kept."""
    label, _ = sure_type(concept)
    own = terms.iris.type(label) if label else ""
    kind = _type(terms, iri, own, above)
    same = [edge.super for edge in edges if edge.method in SAME]
    yield describe(
        node(iri),
        "a owl:Class",
        *_labels(concept),
        *each("kg:of", map(node, sorted(concept.of))),
        *each("rdfs:subClassOf", dict.fromkeys(node(edge.super) for edge in edges)),
        *each("owl:equivalentClass", map(node, same)),
        type=node(kind) if kind else None,
        document=node(terms.iris.document(concept.document)) if concept.document else None,
    )
    for edge in edges:
        yield describe(
            node(terms.iris.link("subclass", *edge[:4])),
            "a kg:SubclassEvidence",
            sub=node(iri),
            super=node(edge.super),
            method=text("user" if edge.method == "correction" else edge.method),
            sentence=node(edge.sentence),
            confidence=number(edge.confidence),
        )
        if edge.super == own and own not in terms.ontology.classes:
            yield describe(
                node(own), "a owl:Class", f"rdfs:label {text(label)}", modelLabel=text(label)
            )
    if (backbone := terms.ontology.backbone.classes) and backbone.isdisjoint(same):
        yield from matches(terms, iri, concept, above(iri))

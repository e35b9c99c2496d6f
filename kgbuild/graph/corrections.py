"""Users' corrections, as provenance."""

from collections.abc import Iterator

from pyoxigraph import NamedNode, Quad

from kgbuild.annotation import Correction
from kgbuild.graph.nodes import Value, a, describe
from kgbuild.graph.terms import Terms


def origin(correction: int, method: str = "") -> list[tuple[str, Value]]:
    """What made a fact: the correction of this number, or else the method."""
    if correction:
        return [("kg:method", "user"), ("kg:correction", correction)]
    return [("kg:method", method)]


def correction_triples(
    node: NamedNode, correction: Correction, sentence: NamedNode, text: str
) -> Iterator[Quad]:
    first, *others = correction.marks
    return describe(
        node,
        a("kg:Correction"),
        *origin(correction.number),
        *(("kg:target", text[mark.start : mark.end]) for mark in others),
        corrects=correction.kind,
        verdict=correction.verdict,
        was=correction.was,
        now=correction.now,
        sentence=sentence,
        start=first.start,
        end=first.end,
        text=text[first.start : first.end],
    )


def merges(terms: Terms) -> Iterator[Quad]:
    for merge in terms.names.merges:
        yield from describe(
            NamedNode(terms.iris.fact("correction", merge.number)),
            a("kg:Correction"),
            *origin(merge.number),
            corrects="names",
            verdict=merge.verdict,
            text=merge.names[0],
            target=merge.names[1],
        )

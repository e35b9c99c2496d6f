"""Users' corrections, as provenance."""

from collections.abc import Iterator

from kgbuild.annotation import Correction
from kgbuild.graph.nodes import Turtle, describe, each, node, text
from kgbuild.graph.terms import Terms


def origin(correction: int, method: str = "") -> str:
    """What made a fact: the correction of this number, or else the method."""
    return f'kg:method "user";kg:correction {correction}' if correction else f'kg:method "{method}"'


def correction_line(name: Turtle, correction: Correction, sentence: Turtle, source: str) -> str:
    first, *others = correction.marks
    return describe(
        name,
        "a kg:Correction",
        origin(correction.number),
        *each("kg:target", (text(source[mark.start : mark.end]) for mark in others)),
        corrects=text(correction.kind),
        verdict=text(correction.verdict),
        was=text(correction.was),
        now=text(correction.now),
        sentence=sentence,
        start=first.start,
        end=first.end,
        text=text(source[first.start : first.end]),
    )


def merges(terms: Terms) -> Iterator[str]:
    for merge in terms.names.merges:
        yield describe(
            node(terms.iris.fact("correction", merge.number)),
            "a kg:Correction",
            origin(merge.number),
            corrects=text("names"),
            verdict=text(merge.verdict),
            text=text(merge.names[0]),
            target=text(merge.names[1]),
        )

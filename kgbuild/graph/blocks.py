"""Cuts a document's graph into blocks that can be replaced one by one."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import msgspec

from kgbuild.graph.facts import DocumentGraph, Span

Blocks = dict[bytes, Callable[[], Iterable[str]]]
"""Each block's lines of Turtle, by a digest of all that they depend on. No two blocks describe
the same node, except to declare a kind or a type."""


def _digest(*inputs: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(inputs)).digest()[:16]


def block(lines: Iterable[str]) -> Blocks:
    """For lines that are cheap to make."""
    made = list(lines)
    return {_digest(made): lambda: made} if made else {}


def _extent(graph: DocumentGraph, position: int) -> tuple[int, int]:
    """The stretch of text that a sentence's facts quote from."""
    facts = graph.annotation.sentences[position]
    spans: list[Span] = [*graph.scope.mentions[position], *facts.relations]
    spans += (*facts.quantities, *facts.references)
    for rule in facts.rules:
        spans += rule.conditions + rule.exceptions + rule.manners
    return min([facts.start, *[s.start for s in spans]]), max([facts.end, *[s.end for s in spans]])


def _runs(graph: DocumentGraph) -> Iterator[tuple[range, str]]:
    """Sentences go together where one inherits from another. Each run comes with its text."""
    runs: list[tuple[int, int, int]] = []
    for position in range(len(graph.starts)):
        first, (start, end) = position, _extent(graph, position)
        while runs and (start < graph.starts[first] or graph.starts[first] < runs[-1][2]):
            first, earlier, later = runs.pop()
            start, end = min(start, earlier), max(end, later)
        runs.append((first, start, end))
    stops = [first for first, _, _ in runs[1:]] + [len(graph.starts)]
    for (first, start, end), stop in zip(runs, stops, strict=False):
        yield range(first, stop), graph.annotation.text[start:end]


def _lines(graph: DocumentGraph, run: range) -> Iterator[str]:
    return (line for position in run for line in graph.sentence(position))


def document_blocks(graph: DocumentGraph) -> Blocks:
    blocks = block([graph.header()])
    for run, text in _runs(graph):
        sentences = graph.annotation.sentences[run.start : run.stop]
        iris = [iri for position in run for iri in graph.scope.mentions[position].values()]
        leads = [graph.starts[f.lead_in] for f in sentences if f.lead_in is not None]
        cited = [graph.ends(reference) for facts in sentences for reference in facts.references]
        digest = _digest(sentences, text, iris, list(map(graph.labels, iris)), leads, cited)
        blocks[digest] = partial(_lines, graph, run)
    return blocks

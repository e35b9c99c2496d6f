"""Reads DyGIE++ JSON, whose spans count tokens."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from kgbuild.language.script import language_of, plain
from kgbuild.markup import Link, Markup, Mention


def _join(tokens: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """The sentence as it was written, and each token's offsets. Japanese gets no spaces."""
    text, offsets = "", []
    spaced = language_of("".join(tokens)) != "ja"
    for token in map(plain, tokens):
        text += " " if spaced and text and token else ""
        offsets.append((len(text), len(text) + len(token)))
        text += token
    return text, offsets


def _sentence(tokens: list[str], ner: list[Any], relations: list[Any], shift: int) -> Markup:
    text, offsets = _join(tokens)
    mentions: list[Mention] = []
    index = {}
    for first, last, label, *_ in sorted(ner):
        if not shift <= first <= last < shift + len(tokens):
            raise ValueError(f"the span {[first, last]} lies outside the sentence")
        start, end = offsets[first - shift][0], offsets[last - shift][1]
        if start == end:
            raise ValueError(f"the span {[first, last]} has no visible text")
        index[first, last] = len(mentions)
        mentions.append(Mention(start, end, str(label)))
    links = []
    for a, b, c, d, label, *_ in relations:
        if (a, b) not in index or (c, d) not in index:
            raise ValueError(f"the link {[a, b, c, d]} joins a span that is not in `ner`")
        links.append(Link(index[a, b], index[c, d], str(label)))
    return Markup(text, tuple(mentions), tuple(links))


def sentences_of(document: dict[str, Any]) -> Iterator[Markup]:
    sentences, ner = document["sentences"], document["ner"]
    relations = document.get("relations") or [[] for _ in sentences]
    rows = list(zip(sentences, ner, relations, strict=True))
    shifts = [0, *accumulate(map(len, sentences))]
    # Spans count from the document's start or the sentence's; the data shows which.
    if any(span[0] < shift for spans, shift in zip(ner, shifts, strict=False) for span in spans):
        shifts = [0] * len(rows)
    for number, (row, shift) in enumerate(zip(rows, shifts, strict=False), 1):
        try:
            yield _sentence(*row, shift)
        except ValueError as error:
            raise ValueError(f"sentence {number}: {error}") from error

"""Reads DyGIE++ JSON."""

import json
import unicodedata
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.markup import Link, Markup, Mention


def _join(tokens: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """The sentence as it was written, and each token's offsets. Only ASCII words get spaces."""
    text, offsets = "", []
    spaced = "".join(tokens).isascii()
    for token in (unicodedata.normalize("NFKC", token) for token in tokens):
        text += " " if spaced and text else ""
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
        index[first, last] = len(mentions)
        mentions.append(Mention(offsets[first - shift][0], offsets[last - shift][1], str(label)))
    links = []
    for a, b, c, d, label, *_ in relations:
        if (a, b) not in index or (c, d) not in index:
            raise ValueError(f"the link {[a, b, c, d]} joins a span that is not in `ner`")
        links.append(Link(index[a, b], index[c, d], str(label)))
    return Markup(text, tuple(mentions), tuple(links))


def _document(document: dict[str, Any]) -> Iterator[Markup]:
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


def read_dygie(path: Path) -> list[Markup]:
    sentences: list[Markup] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            sentences += _document(json.loads(line)) if line.strip() else ()
        except (ValueError, KeyError, TypeError, IndexError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise KgbuildError(
                f"{path}:{number}: not DyGIE++ JSON ({cause}). Each line must be one object "
                "with `sentences`, `ner` and `relations`."
            ) from error
    return sentences

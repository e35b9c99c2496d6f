"""Turns sentences into windows of words, and windows into arrays."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from kgbuild.language.words import Word, split_words
from kgbuild.markup import Mention
from kgbuild.model import lexicon
from kgbuild.model.arrays import Array, padded
from kgbuild.model.lexicon import Span
from kgbuild.model.vocabulary import Vocabulary

WINDOW = 128
"""Words per encoder pass: few training sentences are longer."""
WORD_LENGTH = 24
"""How much of one word an encoder sees."""
PIECES = 500
"""What an encoder can take. A word has at most one piece for each character, and one before."""
TAGS = 512


@dataclass(frozen=True)
class Window:
    words: tuple[Word, ...]

    def locate(self, mentions: Sequence[Mention]) -> dict[Span, int]:
        """The words that each mention starting in this window covers, and the mention's index."""
        starts, ends = [word.start for word in self.words], [word.end for word in self.words]
        spans = {
            (bisect_right(ends, mention.start), bisect_left(starts, mention.end) - 1): index
            for index, mention in enumerate(mentions)
            if starts[0] <= mention.start < ends[-1]
        }
        return {(first, last): spans[first, last] for first, last in sorted(spans) if first <= last}


def windows(text: str) -> Iterator[Window]:
    """Covers the whole text, cutting a long one after a comma where there is one."""
    words = split_words(text)
    start = 0
    while start < len(words):
        end, pieces, comma = start, 0, 0
        for word in words[start : start + WINDOW]:
            if (pieces := pieces + 1 + min(len(word.text), WORD_LENGTH)) > PIECES:
                break
            end += 1
            if word.text in "、," and end - start > WINDOW // 2:
                comma = end
        if end < len(words):
            end = comma or end
        yield Window(tuple(words[start:end]))
        start = end


@cache
def _tags(pos: str, form: str) -> list[int]:
    return [zlib.crc32(tag.encode()) % TAGS for tag in (pos, form)]


class Row(NamedTuple):
    window: Window
    tags: Array  # word × 2: part of speech and inflection
    known: Array  # word × width: the lexicon's feature of each span, -1 past the last word

    @classmethod
    def of(cls, window: Window, features: Mapping[str, int], width: int) -> Row:
        count = len(window.words)
        known = np.where(np.arange(count)[:, None] + np.arange(width) < count, 0, -1)
        known[known == 0] = [features.get(k, 0) for _, k in lexicon.span_keys(window.words, width)]
        return cls(window, np.array([_tags(word.pos, word.form) for word in window.words]), known)

    @staticmethod
    def stack(rows: Sequence[Row]) -> dict[str, Array]:
        tags, known = padded((row.tags for row in rows), 0), padded((row.known for row in rows), -1)
        return {"tags": tags, "known": known}


def pieces_of(batch: Iterable[Window], vocabulary: Vocabulary) -> tuple[Array, Array]:
    """The pieces, and the word that each belongs to: -1 for a special piece, -2 for padding."""
    rows, owned = [], []
    for window in batch:
        pieces, owners, end = [vocabulary.special["cls"]], [-1], -1
        for index, word in enumerate(window.words):
            found = vocabulary.word(word.text[:WORD_LENGTH], word.start > end)
            pieces += found
            owners += [index] * len(found)
            end = word.end
        rows.append([*pieces, vocabulary.special["sep"]])
        owned.append([*owners, -1])
    return padded(rows, 0), padded(owned, -2)


def padded_spans(rows: Iterable[Iterable[Span]]) -> Array:
    """window × mention × (first, last), with -1 for padding."""
    return padded((np.reshape(list(row), (-1, 2)) for row in rows), -1)

"""Turns a sentence, its terms and a question into what the network reads."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from kgbuild.markup import Markup
from kgbuild.model.arrays import Array
from kgbuild.model.vocabulary import vocabulary_of
from kgbuild.pipeline import SpanSettings
from kgbuild.spanqa.relations import QUESTION_WORD, SLOT, Relation

REACH = 8
"""Two terms are a pair if at most so many terms apart, so pairs grow as the terms do."""
WINDOW = 500
"""The pieces that an encoder can take."""
MARKERS = {"": "", "open": "", "close": "", "e1": "first", "e2": "second"}
"""Each marker vector's name, and the words that it starts from. The first is no marker."""
_LONGEST_PIECE = 16
Token = tuple[int, int, int, int]
"""A piece and three marker vectors: for its side of a term, its role and its type."""
Pair = tuple[int, int]


class Row(NamedTuple):
    tokens: list[Token]
    begin: int
    """Where the sentence begins."""
    spans: dict[int, Pair]
    """The first and last token of each marked term, with its markers."""
    pairs: list[Pair]
    """The terms to label, the earlier one first."""


def role_markers(name: str, relation: Relation) -> dict[str, str]:
    return {f"{name}/{side}": role for side, role in enumerate(relation.roles)}


def _ends(tokens: list[Token], first: int, last: int) -> list[Token]:
    return tokens[:first] + tokens[max(first, len(tokens) - last) :]


class Rows:
    def __init__(self, settings: SpanSettings, markers: Sequence[str]) -> None:
        self.settings, self.markers = settings, {name: n for n, name in enumerate(markers)}
        self.vocabulary = vocabulary_of(settings)
        frame = self.vocabulary.encode("a", "a")
        first, second = (frame.sides.index(side) for side in (0, 1))
        tokens: list[Token] = [(piece, 0, 0, 0) for piece in frame.ids]
        self.before, self.between = tokens[:first], tokens[first + 1 : second]
        self.after, self.segment = tokens[-1:], frame.types[second]
        # SentencePiece starts Japanese text with a space of its own, which says nothing.
        space = self.vocabulary.word("▁", False)
        self._space = (
            space[0] if space[1:] == [] and space[0] != self.vocabulary.special["unk"] else None
        )
        self.plain = lru_cache(maxsize=20_000)(self._plain)

    def _plain(self, text: str) -> list[Token]:
        found = self.vocabulary.encode(text.rstrip())
        pieces = (piece for piece, side in zip(found.ids, found.sides, strict=True) if side == 0)
        return [(piece, 0, 0, 0) for piece in pieces if piece != self._space]

    def _stretch(self, text: str, start: int, end: int, pieces: int) -> list[Token]:
        """At least so many pieces from each end, with the space that a word's first piece has."""
        space, most = " " * (not start or text[start - 1] == " "), pieces * _LONGEST_PIECE
        if end - start > 2 * most:
            return self.plain(f"{space}{text[start : start + most]} {text[end - most : end]}")
        return self.plain(space + text[start:end])

    def _wrapped(self, tokens: list[Token], names: Sequence[str], kind: str = "") -> list[Token]:
        """A marker is a bracket plus trained vectors, so the embeddings can stay frozen."""
        typed = self.markers.get(f"type {kind}", 0)
        for name in names:
            opening, closing = (
                (self.plain(bracket)[-1][0], self.markers[side], self.markers[name], typed)
                for bracket, side in ((" [", "open"), (" ]", "close"))
            )
            tokens = [opening, *tokens, closing]
        return tokens

    def _row(
        self, lead: list[Token], sentence: Markup, names: dict[int, list[str]], pairs: list[Pair]
    ) -> Row:
        """What is far from every term is left out, and more of it until the row fits."""
        text, limit = sentence.text, WINDOW
        while True:
            tokens, spans, done = list(lead), dict[int, Pair](), 0
            context = min(self.settings.context, limit // 4)
            for index in sorted(names):
                term = sentence.mentions[index]
                gap = self._stretch(text, done, term.start, context)
                tokens += _ends(gap, context if spans else 0, context)
                inner = self._stretch(text, term.start, term.end, limit) or self.plain("?")
                inner = self._wrapped(_ends(inner, limit, limit), names[index], term.label)
                spans[index], done = (len(tokens), len(tokens) + len(inner) - 1), term.end
                tokens += inner
            tokens += self._stretch(text, done, len(text), context)[:context] + self.after
            if len(tokens) <= WINDOW:
                return Row(tokens, len(lead), spans, pairs)
            limit = limit * 3 // 4

    def first_pass(self, sentence: Markup) -> Iterator[Row]:
        """Rows without a question that together hold each pair once."""
        count = len(sentence.mentions)
        for start in range(0, max(count - REACH, 1), REACH):
            terms = range(start, min(start + 2 * REACH, count))
            pairs = [
                (i, j)
                for i, j in combinations(terms, 2)
                if j - i <= REACH and (not start or j >= start + REACH)
            ]
            if self.settings.answer == "cls":
                for i, j in pairs:
                    row = self._row(self.before, sentence, {i: ["e1"], j: ["e2"]}, [(i, j)])
                    yield row._replace(spans={i: (0, 0), j: (0, 0)})
            elif pairs:
                yield self._row(self.before, sentence, {index: [""] for index in terms}, pairs)

    def question(
        self, sentence: Markup, name: str, relation: Relation, terms: Pair, side: int
    ) -> Row:
        """Asks about `terms[side]`, for the other. The terms are in the order of the roles."""
        names = {}
        for index, role in zip(terms, role_markers(name, relation), strict=True):
            place = "e1" if index == min(terms) else "e2"
            choices = {"roles": [role], "terms": [place], "both": [role, place], "none": []}
            names[index] = choices[self.settings.markers]
        template, asked = relation.questions[side], sentence.mentions[terms[side]]
        slot, word = SLOT.search(template), QUESTION_WORD.search(template)
        assert slot and word
        lead, done = list(self.before), 0
        for part in sorted((slot, word), key=re.Match.start):
            lead += self._stretch(template, done, part.start(), WINDOW)
            space = " " * (template[: part.start()][-1:] in " ")
            if part is slot:
                inner = _ends(self.plain(space + sentence.text[asked.start : asked.end]), 24, 24)
                lead += self._wrapped(inner, names[terms[side]], asked.label)
            else:
                lead += self._wrapped(self.plain(space + word[1]), names[terms[1 - side]])
            done = part.end()
        lead += self._stretch(template, done, len(template), WINDOW)
        lead = _ends(lead, WINDOW // 4, WINDOW // 4) + self.between
        return self._row(lead, sentence, names, [(min(terms), max(terms))])

    def batch(self, rows: Sequence[Row]) -> dict[str, Array]:
        """The network's inputs."""
        tokens = np.zeros((len(rows), max(len(row.tokens) for row in rows), 4), np.int64)
        segments = np.zeros(tokens.shape[:2], np.int64)
        for number, row in enumerate(rows):
            tokens[number, : len(row.tokens)] = row.tokens
            segments[number, row.begin :] = self.segment * (row.begin > len(self.before))
        pairs = [
            (number, *row.spans[i], *row.spans[j], j - i)
            for number, row in enumerate(rows)
            for i, j in row.pairs
        ]
        return {
            "vectors": self.vocabulary.vectors(tokens[..., 0]),
            "markers": tokens[..., 1:].copy(),
            "segments": segments,
            "bounds": np.array([(row.begin, len(row.tokens)) for row in rows], np.int64),
            "pairs": np.array(pairs, np.int64),
        }

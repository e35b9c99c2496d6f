"""Reads a statement with a passage, whichever runtime the reader is on."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kgbuild.markup import Side
from kgbuild.model.arrays import Array, padded
from kgbuild.model.folder import files_of, settings_of
from kgbuild.model.runtime import load_network
from kgbuild.model.vocabulary import Encoded, Vocabulary, vocabulary_of

Pair = tuple[Side, Side]
"""A passage and a statement."""


class Scores(NamedTuple):
    """Log odds: that the passage decides the statement, and by each head that it is true."""

    relevance: float
    entailment: float
    term_vector: float
    cls: float


class EncodedPair(NamedTuple):
    ids: list[int]
    types: list[int]
    terms: list[tuple[bool, bool]]
    """Whether each piece counts in the passage's term vector, and in the statement's."""


def _term_pieces(side: Side, number: int, found: Encoded) -> list[bool]:
    """Which pieces lie in a term of this side; all of its pieces, if it has no term."""
    inside = {
        index
        for term in side.terms
        for match in re.finditer(re.escape(term), side.text)
        for index in range(*match.span())
    }
    own = [owner == number for owner in found.sides]
    terms = [
        is_own and end - 1 in inside for (_, end), is_own in zip(found.offsets, own, strict=True)
    ]
    return terms if any(terms) else own


def encode(pair: Pair, vocabulary: Vocabulary) -> EncodedPair:
    found = vocabulary.encode(*(side.text for side in pair))
    passage, statement = (_term_pieces(side, number, found) for number, side in enumerate(pair))
    return EncodedPair(found.ids, found.types, list(zip(passage, statement, strict=True)))


def inputs_of(pairs: Sequence[EncodedPair], vocabulary: Vocabulary) -> dict[str, Array]:
    ids, types, terms = zip(*pairs, strict=True)
    return vocabulary.inputs(ids) | {"types": padded(types, 0), "terms": padded(terms, 0)}


class Scorer:
    """A saved reader, ready to run."""

    def __init__(self, stem: Path) -> None:
        def reader() -> Any:
            from kgbuild.model.reader import Reader

            return Reader.load(stem)

        settings = settings_of(stem)
        self._network = load_network("reader", settings, files_of(stem), reader)
        self.threads = self._network.threads
        self._vocabulary = vocabulary_of(settings)

    def read(self, pair: Pair) -> Scores:
        inputs = inputs_of([encode(pair, self._vocabulary)], self._vocabulary)
        return Scores(*self._network("score", **inputs)[0][0].tolist())

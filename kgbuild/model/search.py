"""Ranks passages for a statement, by a sentence encoder and by the words that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file

from kgbuild.model.arrays import Array, by_length
from kgbuild.model.folder import files_of, settings_of
from kgbuild.model.runtime import load_network, run_all
from kgbuild.model.vocabulary import vocabulary_of
from kgbuild.pipeline import Settings

PIECES = 512
STEP = 256
"""Texts that are sorted into batches together."""


class Candidates(NamedTuple):
    statement: Array
    vectors: Array  # passage × size
    clues: Array  # passage × clue, the first being whether it is in the statement's language


# These two take arrays or, in training, tensors.
def turned(statements: Any, turn: Any) -> Any:
    moved = statements + statements @ turn
    return moved / (moved * moved).sum(-1)[..., None] ** 0.5


def logits(statement: Any, vectors: Any, clues: Any, mix: Any) -> Any:
    weights = mix[(clues[:, 0] > 0) * 1]
    return weights[:, 0] * (vectors @ statement) + (weights[:, 1:] * clues).sum(1)


class Searcher:
    """A retriever, ready to run. Its encoder is not trained, so a store's vectors serve every
    model trained on it."""

    def __init__(self, settings: Settings, weights: Mapping[str, Array]) -> None:
        def embedder() -> Any:
            from kgbuild.model.retriever import Embedder

            return Embedder(settings)

        self.settings = settings
        self._turn, self._mix = (np.asarray(weights[name], np.float32) for name in ("turn", "mix"))
        self._network = load_network("retriever", settings, (), embedder)
        self._vocabulary = vocabulary_of(settings)

    @classmethod
    def load(cls, stem: Path) -> Searcher:
        return cls(settings_of(stem), load_file(files_of(stem)[1]))

    def embed(self, texts: Sequence[str], report: Callable[[float], None] | None = None) -> Array:
        """A unit vector for each text."""
        vectors = np.zeros((len(texts), len(self._turn)), np.float32)

        def batches() -> Iterator[dict[int, list[int]]]:
            for start in range(0, len(texts), STEP):
                rows = [self._vocabulary.encode(text).ids for text in texts[start : start + STEP]]
                rows = [[*row[:-1][: PIECES - 1], row[-1]] for row in rows]
                for taken in by_length([len(row) for row in rows], self._network.batch_size):
                    yield {start + number: rows[number] for number in taken}

        def work(rows: dict[int, list[int]]) -> int:
            [vectors[list(rows)]] = self._network("embed", **self._vocabulary.inputs(rows.values()))
            return len(rows)

        for done in accumulate(run_all(work, batches(), self._network.threads)):
            if report:
                report(done / len(texts))
        return vectors

    def rank(self, candidates: Candidates) -> Array:
        """Each passage's log probability of being the one that decides."""
        statement, vectors, clues = candidates
        scores = logits(turned(statement, self._turn), vectors, clues, self._mix)
        return scores - np.logaddexp.reduce(scores.astype(float))

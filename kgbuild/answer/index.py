"""`search/` in a store: each document's passage vectors and word counts, made when first needed."""

import logging
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save
from scipy import sparse

from kgbuild.answer.passages import size
from kgbuild.answer.wording import features
from kgbuild.errors import KgbuildError
from kgbuild.files import replacing
from kgbuild.language.keys import digest
from kgbuild.language.script import language_of
from kgbuild.progress import Progress

if TYPE_CHECKING:
    from kgbuild.model.arrays import Array
    from kgbuild.model.search import Searcher

log = logging.getLogger(__name__)

VERSION = 1
"""Raise it when `features` changes."""
COLUMNS = 2**22
SATURATION, LENGTH_WEIGHT = 1.0, 0.6
"""BM25's k1 and b."""


def _columns(words: Iterable[str]) -> Counter[int]:
    return Counter(zlib.crc32(word.encode()) % COLUMNS for word in words)


def _made(keys: Sequence[str], vectors: "Array") -> "dict[str, Array]":
    rows = [_columns(features(key)) for key in keys]
    return {
        "vectors": vectors.astype(np.float16),
        "counts": np.array([count for row in rows for count in row.values()], np.float32),
        "columns": np.array([column for row in rows for column in row], np.int32),
        "ends": np.cumsum([0, *map(len, rows)], dtype=np.int32),
    }


def _counts(part: "dict[str, Array]") -> sparse.csr_array:
    shape = len(part["vectors"]), COLUMNS
    return sparse.csr_array((part["counts"], part["columns"], part["ends"]), shape)


def _read(path: Path) -> "dict[str, Array]":
    part = load(path.read_bytes())
    _counts(part).check_format(full_check=True)
    return part


class Index:
    def __init__(
        self,
        store: Path,
        keys: Mapping[str, Sequence[str]],
        retriever: "Searcher",
        progress: Progress,
    ) -> None:
        """`keys` holds each document's passages, as they are searched."""
        folder, settings = store / "search", retriever.settings
        parts, used, is_first = [], set(), True
        for document, texts in keys.items():
            made_by = (VERSION, settings.encoder, settings.revision, settings.layers)
            used.add(path := folder / f"{digest(repr((made_by, texts)))}.safetensors")
            try:
                parts.append(_read(path))
            except (OSError, SafetensorError, KeyError, ValueError):
                if is_first:
                    log.info("Indexing %s for questions. This is needed once.", store)
                is_first = False
                vectors = retriever.embed(texts, partial(progress, document))
                parts.append(_made(texts, vectors))
                try:
                    with replacing(path) as file:
                        file.write(save(parts[-1]))
                except KgbuildError as error:
                    log.warning("The index is not kept, and will be made again. %s", error)
        for path in set(folder.glob("*.safetensors")) - used:
            with suppress(OSError):
                path.unlink()
        texts = [text for each in keys.values() for text in each]
        self.vectors = np.concatenate([part["vectors"] for part in parts], dtype=np.float32)
        self._is_japanese = np.array([language_of(text) == "ja" for text in texts])
        self._sizes = np.log([size(text) / 200 for text in texts])
        counts = sparse.vstack(list(map(_counts, parts))).tocsc()
        lengths = counts.sum(1) + 1
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / lengths.mean())
        counts.data /= counts.data + damping[counts.indices]
        self._weights = counts

    def clues(self, statement: str, synonyms: Sequence[str]) -> "Array":
        """For each passage: whether it is in the statement's language, its BM25 score as a share
        of the best possible and by itself, and its length."""
        words = (word for text in (statement, *synonyms) for word in features(text))
        found = self._weights[:, list(_columns(words))]
        passages = np.diff(found.indptr)
        rarity = np.log(1 + len(self.vectors) / (passages + 0.5)) * (passages > 0)
        scores = found @ rarity
        is_same = self._is_japanese == (language_of(statement) == "ja")
        clues = is_same, scores / (rarity.sum() + 5), np.log1p(scores), self._sizes
        return np.stack(clues, 1, dtype=np.float32)

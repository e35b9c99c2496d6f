"""`search/` in a store: a file for each document, made when a question first needs it."""

import logging
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import numpy as np

from kgbuild import resources
from kgbuild.answer.passages import Outline, Passage
from kgbuild.answer.shard import Shard, columns_of
from kgbuild.answer.wording import features
from kgbuild.errors import KgbuildError
from kgbuild.language.keys import digest
from kgbuild.language.script import language_of
from kgbuild.model.arrays import Array
from kgbuild.model.search import Searcher
from kgbuild.progress import Progress
from kgbuild.store.documents import from_last_build
from kgbuild.store.manifest import Manifest
from kgbuild.store.objects import Objects

log = logging.getLogger(__name__)

SATURATION, LENGTH_WEIGHT = 1.0, 0.6
"""BM25's k1 and b."""


def _shards(
    store: Path, retriever: Searcher, progress: Progress, manifest: Manifest
) -> list[Shard]:
    """A file's name has a digest of its document, so that an unchanged one is not even read, and
    one of its passages, whose vectors outlast a correction or an upgrade."""
    folder, settings = store / "search", retriever.settings
    encoder = (settings.encoder, settings.revision, settings.layers)
    saved = list(folder.glob("*.safetensors"))
    by_version = {path.stem.partition("-")[0]: path for path in saved}
    by_content = {path.stem.partition("-")[2]: path for path in saved}
    announce = cache(lambda: log.info("Indexing %s for questions. This is needed once.", store))
    shards, used = [], set()
    for name, entry in sorted(manifest.documents.items()):
        version = digest(repr((encoder, resources.code(), name, entry.annotation)))
        if not (path := by_version.get(version)) or (shard := Shard.read(path)) is None:
            passages = list(Outline(name, Objects(store).annotation(name, entry)))
            if not (keys := [passage.key for passage in passages]):
                continue
            path = folder / f"{version}-{(content := digest(repr((encoder, keys))))}.safetensors"
            if content in by_content and (old := Shard.read(by_content[content])):
                shard = Shard.of(passages, old.arrays["vectors"])
            else:
                announce()
                shard = Shard.of(passages, retriever.embed(keys, partial(progress, name)))
            try:
                shard.write(path)
                by_content[content] = path
            except KgbuildError as error:
                log.warning("The index is not kept, and will be made again. %s", error)
        shards.append(shard)
        used.add(path)
    for path in set(saved) - used:
        with suppress(OSError):
            path.unlink()
    return shards


class Index:
    """The passages of all documents, by number."""

    def __init__(self, store: Path, retriever: Searcher, progress: Progress) -> None:
        self._shards = from_last_build(store, partial(_shards, store, retriever, progress))
        self._starts = [0, *accumulate(map(len, self._shards))]

        def joined(name: str, kind: type) -> Array:
            return np.concatenate([shard.arrays[name] for shard in self._shards], dtype=kind)

        self.vectors = joined("vectors", np.float32)
        for shard in self._shards:
            del shard.arrays["vectors"]
        self._is_japanese = joined("is_japanese", bool)
        self._sizes = np.log(joined("sizes", float) / 200)
        lengths = joined("lengths", np.float32) + 1
        self._damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / lengths.mean())

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, number: int) -> Passage:
        index = bisect_right(self._starts, number) - 1
        return self._shards[index].passage(number - self._starts[index])

    def clues(self, statement: str, synonyms: Sequence[str]) -> Array:
        """For each passage: whether it is in the statement's language, its BM25 score as a share
        of the best possible and by itself, and its length."""
        words = (word for text in (statement, *synonyms) for word in features(text))
        columns = np.array(list(columns_of(words)), np.int32)
        found = [
            (which, rows + start, counts)
            for shard, start in zip(self._shards, self._starts, strict=False)
            for which, rows, counts in [shard.matches(columns)]
        ]
        which, rows, counts = map(np.concatenate, zip(*found, strict=True))
        passages = np.bincount(which, minlength=len(columns))
        rarity = np.log(1 + len(self) / (passages + 0.5)) * (passages > 0)
        weights = counts / (counts + self._damping[rows])
        scores = np.bincount(rows, weights * rarity[which], len(self))
        is_same = self._is_japanese == (language_of(statement) == "ja")
        clues = is_same, scores / (rarity.sum() + 5), np.log1p(scores), self._sizes
        return np.stack(clues, 1, dtype=np.float32)

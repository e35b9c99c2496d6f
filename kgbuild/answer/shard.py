"""One document's part of the search index: its passages, with their vectors and word counts."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import batched
from pathlib import Path

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from kgbuild.answer.passages import Passage, size
from kgbuild.answer.wording import features
from kgbuild.files import replacing
from kgbuild.language.script import language_of
from kgbuild.model.arrays import Array

COLUMNS = 2**22
PAGE = 16
"""Passages are packed in pages, and unpacked only when a search finds them."""


def columns_of(words: Iterable[str]) -> Counter[int]:
    return Counter(zlib.crc32(word.encode()) % COLUMNS for word in words)


def _checksum(arrays: dict[str, Array]) -> list[int]:
    return [zlib.crc32(arrays[name].data) for name in sorted(arrays) if name != "check"]


class Shard:
    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays

    @classmethod
    def of(cls, passages: Sequence[Passage], vectors: Array) -> Shard:
        # Headings count for each passage under them, so a book's name does not find its preface.
        above = cache(lambda section: features(" ".join(section)))
        rows = [columns_of({*above(p.section)}) | columns_of(features(p.key)) for p in passages]
        columns = np.array([column for row in rows for column in row], np.int32)
        order = np.argsort(columns, kind="stable")
        words, starts = np.unique(columns[order], return_index=True)
        pages = [
            zlib.compress(msgspec.msgpack.encode(page))
            for page in batched(passages, PAGE, strict=False)
        ]
        arrays: dict[str, Array] = {
            "vectors": vectors.astype(np.float16),
            # From words[n]'s start to the next: the passages that have it, and how often.
            "words": words,
            "starts": np.append(starts, len(order)).astype(np.int32),
            "rows": np.repeat(np.arange(len(rows), dtype=np.int32), [*map(len, rows)])[order],
            "counts": np.array([n for row in rows for n in row.values()], np.uint16)[order],
            "lengths": np.array([row.total() for row in rows], np.float32),
            "sizes": np.array([size(passage.key) for passage in passages], np.int32),
            "is_japanese": np.array([language_of(passage.key) == "ja" for passage in passages]),
            "pages": np.frombuffer(b"".join(pages), np.uint8),
            "page_starts": np.cumsum([0, *map(len, pages)]),
        }
        return cls(arrays | {"check": np.array(_checksum(arrays), np.uint32)})

    @classmethod
    def read(cls, path: Path) -> Shard | None:
        """Nothing, if the file is missing or damaged."""
        with suppress(OSError, SafetensorError, KeyError):
            arrays = load(path.read_bytes())
            if arrays["check"].tolist() == _checksum(arrays):
                return cls(arrays)
        return None

    def write(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(save(self.arrays))

    def __len__(self) -> int:
        return len(self.arrays["sizes"])

    def passage(self, number: int) -> Passage:
        page, place = divmod(number, PAGE)
        start, end = self.arrays["page_starts"][page : page + 2]
        data = zlib.decompress(self.arrays["pages"][start:end].tobytes())
        return msgspec.msgpack.decode(
            msgspec.msgpack.decode(data, type=list[msgspec.Raw])[place], type=Passage
        )

    def matches(self, columns: Array) -> tuple[Array, Array, Array]:
        """For each use of one of these words: its place among them, the passage, and the count."""
        words, starts = self.arrays["words"], self.arrays["starts"]
        first, last = (starts[words.searchsorted(columns, side)] for side in ("left", "right"))
        sizes = last - first
        taken = np.arange(sizes.sum()) + np.repeat(last - sizes.cumsum(), sizes)
        which = np.repeat(np.arange(len(columns)), sizes)
        return which, self.arrays["rows"][taken], self.arrays["counts"][taken]

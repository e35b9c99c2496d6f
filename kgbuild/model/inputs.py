"""Turns sentences into windows of word pieces, and windows into padded tensors."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from tokenizers.models import Unigram
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgbuild.language.words import Word, split_words
from kgbuild.markup import Mention
from kgbuild.model import lexicon
from kgbuild.model.lexicon import Lexicon, Span

WINDOW = 160
"""Word pieces per encoder pass: few training sentences are longer."""
WORD_PIECES = 16
TAGS = 512


@dataclass(frozen=True)
class Window:
    words: list[Word]
    pieces: list[list[int]]

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces))

    def locate(self, mentions: Sequence[Mention]) -> dict[Span, int]:
        """The words that each mention starting in this window covers, and the mention's index."""
        starts, ends = [word.start for word in self.words], [word.end for word in self.words]
        spans = {
            (bisect_right(ends, mention.start), bisect_left(starts, mention.end) - 1): index
            for index, mention in enumerate(mentions)
            if starts[0] <= mention.start < ends[-1]
        }
        return dict(sorted(spans.items()))


class Batch(NamedTuple):
    pieces: Tensor  # window × piece
    owners: Tensor  # window × piece: the piece's word, -1 for special pieces, -2 for padding
    tags: Tensor  # window × word × 2: part of speech and inflection
    known: Tensor  # window × word × width: the lexicon's feature, -1 past the last word


class Splitter:
    """Splits word by word, because SentencePiece's own pieces cross Japanese word boundaries."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self._pieces = lru_cache(maxsize=100_000)(self._split)

    def _split(self, word: str, after_space: bool) -> list[int]:
        backend = self.tokenizer.backend_tokenizer
        if isinstance(backend.model, Unigram) and not after_space:
            ids = [piece.id for piece in backend.model.tokenize(word)]
        else:
            ids = self.tokenizer.encode(word, add_special_tokens=False)
        return ids[:WORD_PIECES] or [self.tokenizer.unk_token_id]

    def windows(self, text: str) -> Iterator[Window]:
        """Covers the whole text, cutting a long one after a comma where there is one."""
        words = split_words(text)
        pieces = [self._pieces(w.text, not text[w.start - 1 : w.start].strip()) for w in words]
        start = 0
        while start < len(words):
            end, size, comma = start, 0, 0
            while end < len(words) and (size := size + len(pieces[end])) <= WINDOW:
                end += 1
                if words[end - 1].text in "、," and size > WINDOW // 2:
                    comma = end
            if end < len(words):
                end = comma or end
            yield Window(words[start:end], pieces[start:end])
            start = end

    def tensors(self, window: Window, known: Lexicon) -> Batch:
        """One window's row of a batch."""
        pieces = [piece for word in window.pieces for piece in word]
        owners = [index for index, word in enumerate(window.pieces) for _ in word]
        tags = [[zlib.crc32(tag.encode()) % TAGS for tag in (w.pos, w.form)] for w in window.words]
        features = [[-1] * lexicon.MAX_WIDTH for _ in window.words]
        for (first, last), key in lexicon.span_keys(window.words):
            features[first][last - first] = lexicon.feature(known[key]) if key in known else 0
        return Batch(
            torch.tensor([self.tokenizer.cls_token_id, *pieces, self.tokenizer.sep_token_id]),
            torch.tensor([-1, *owners, -1]),
            torch.tensor(tags),
            torch.tensor(features),
        )


def pad(rows: Sequence[Tensor], value: int, device: torch.device) -> Tensor:
    return pad_sequence(list(rows), batch_first=True, padding_value=value).to(device)


def stack(rows: Sequence[Batch], device: torch.device) -> Batch:
    columns = zip(zip(*rows, strict=True), (0, -2, 0, -1), strict=True)
    return Batch(*(pad(column, value, device) for column, value in columns))


def span_tensor(spans: Sequence[Span]) -> Tensor:
    return torch.tensor(spans, dtype=torch.long).view(-1, 2)

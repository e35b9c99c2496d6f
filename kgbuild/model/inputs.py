"""Turns sentences into windows of words, and windows into padded tensors."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgbuild.language.words import Word, split_words
from kgbuild.markup import Mention
from kgbuild.model import lexicon
from kgbuild.model.lexicon import Lexicon, Span

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_HAS_BFLOAT16 = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE.type == "cuda"
    else torch.cpu._is_avx512_bf16_supported()
)
FAST_TYPE = torch.bfloat16 if _HAS_BFLOAT16 else torch.float32
"""Where bfloat16 is emulated it is the slower one."""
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


class Row(NamedTuple):
    window: Window
    tags: Tensor  # word × 2: part of speech and inflection
    known: Tensor  # word × width: the lexicon's feature of each span, -1 past the last word

    @classmethod
    def of(cls, window: Window, known: Lexicon, width: int) -> "Row":
        tags = [[zlib.crc32(tag.encode()) % TAGS for tag in (w.pos, w.form)] for w in window.words]
        features = [[-1] * width for _ in window.words]
        for (first, last), key in lexicon.span_keys(window.words, width):
            features[first][last - first] = lexicon.feature(known[key]) if key in known else 0
        return cls(window, torch.tensor(tags), torch.tensor(features))


class Batch:
    """Rows, the longest first."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.windows = [row.window for row in rows]
        self.tags = pad((row.tags for row in rows), 0)
        self.known = pad((row.known for row in rows), -1)
        self.present = self.known[..., 0] >= 0


def pad(rows: Iterable[Tensor], value: int) -> Tensor:
    return pad_sequence(list(rows), batch_first=True, padding_value=value).to(DEVICE)


def pad_numbers(rows: Iterable[Iterable[int]], value: int) -> Tensor:
    return pad((torch.tensor(list(row), dtype=torch.long) for row in rows), value)


def pad_spans(rows: Iterable[Iterable[Span]]) -> Tensor:
    """window × mention × (first, last), with -1 for padding."""
    return pad((torch.tensor(list(row), dtype=torch.long).view(-1, 2) for row in rows), -1)


def hide(values: Tensor, share: float, blank: int) -> Tensor:
    return values.masked_fill(torch.rand(values.shape, device=values.device) < share, blank)

"""Layers that turn an encoder's words into mentions."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from kgbuild.model.encoder import Encoder
from kgbuild.model.inputs import Batch
from kgbuild.model.lexicon import FEATURES
from kgbuild.model.windows import TAGS

SIZE = 384


def embedding(count: int, size: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(count, size) * 0.1, freeze=False)


class Context(nn.Module):
    """A residual BiLSTM that never reads padding, so batch-mates do not change a result."""

    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(SIZE, SIZE // 2, batch_first=True, bidirectional=True)
        self.norm = nn.LayerNorm(SIZE)
        self.drop = nn.Dropout(0.2)

    def forward(self, items: Tensor, present: Tensor) -> Tensor:
        lengths = present.sum(1).clamp(min=1).cpu()
        packed = pack_padded_sequence(self.drop(items), lengths, True, enforce_sorted=False)
        context, _ = pad_packed_sequence(self.lstm(packed)[0], True, total_length=items.size(1))
        return self.drop(self.norm(items + 2 * context))


class Words(nn.Module):
    """window × word × SIZE, from an encoder and each word's part of speech."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.word = nn.Linear(encoder.size, SIZE)
        self.tag = embedding(TAGS, SIZE)
        self.context = Context()

    def forward(self, batch: Batch) -> Tensor:
        words = self.word(self.encoder(batch)) + self.tag(batch.tags).sum(2)
        return self.context(words, batch.present)


class Spans(nn.Module):
    """window × span × size, from each span's start, mean and end."""

    def __init__(self, word_size: int, size: int = SIZE) -> None:
        super().__init__()
        self.project = nn.Linear(word_size, 3 * size)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        first, last = spans.clamp(min=0).unbind(-1)
        start, inner, end = self.project(words).float().chunk(3, -1)
        total = inner.cumsum(1)
        row = torch.arange(words.size(0), device=words.device)[:, None]
        mean = (total[row, last] - (total - inner)[row, first]) / (last - first + 1)[..., None]
        return start[row, first] + mean + end[row, last]


class SpanFinder(nn.Module):
    """Scores every span of up to `width` words as a mention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.spans = Spans(SIZE, 128)
        self.width = embedding(width, 128)
        self.known = embedding(FEATURES, 128)
        self.is_mention = nn.Linear(128, 1)

    def _logits(self, words: Tensor, batch: Batch) -> Tensor:
        rows, length, width = batch.known.shape
        places = torch.arange(length * width, device=words.device)
        first = places // width
        last = first + places % width
        spans = self.spans(words, torch.stack([first, last.clamp(max=length - 1)], -1)[None])
        spans = spans.view(rows, length, width, -1) + self.width.weight
        return self.is_mention(gelu(spans + self.known(batch.known.clamp(min=0)))).squeeze(-1)

    def forward(self, words: Tensor, batch: Batch) -> Tensor:
        """window × first word × width: the odds that this span is a mention."""
        return self._logits(words, batch).sigmoid() * (batch.known >= 0)

    def loss(self, words: Tensor, batch: Batch, expected: Tensor) -> Tensor:
        inside = batch.known >= 0
        logits = self._logits(words, batch)[inside]
        return binary_cross_entropy_with_logits(logits, expected[inside], reduction="sum")

"""The network: one encoder pass, then heads for boundaries, types and links."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from kgbuild.model.inputs import TAGS, Batch
from kgbuild.model.lexicon import FEATURES, MAX_WIDTH

SIZE = 384
PAIR_SIZE = 256
REACH = 12
"""Mentions further apart than this share one distance embedding."""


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


def _embedding(count: int, size: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(count, size) * 0.1, freeze=False)


def _span_sum(projected: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """Adds a span's start, mean and end, from words projected to those three parts."""
    start, inner, end = projected.chunk(3, -1)
    total = inner.cumsum(1)
    row = torch.arange(len(projected), device=first.device)[:, None]
    mean = (total[row, last] - (total - inner)[row, first]) / (last - first + 1)[..., None]
    return start[row, first] + mean + end[row, last]


class Network(nn.Module):
    def __init__(self, encoder: nn.Module, hidden: int, types: int, links: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.word = nn.Linear(hidden, SIZE)
        self.tag = _embedding(TAGS, SIZE)
        self.word_context = Context()
        self.boundary = nn.Linear(SIZE, 3 * 128)
        self.width = _embedding(MAX_WIDTH, 128)
        self.known = _embedding(FEATURES, 128)
        self.is_mention = nn.Linear(128, 1)
        self.mention = nn.Linear(SIZE, 3 * SIZE)
        self.typer = nn.Sequential(nn.LayerNorm(SIZE), nn.Dropout(0.2), nn.Linear(SIZE, types))
        self.kind = _embedding(types + 1, 64)  # the last row stands for a withheld type
        self.node = nn.Linear(SIZE + 64, SIZE)
        self.mention_context = Context()
        self.head = nn.Linear(SIZE, 2 * PAIR_SIZE)
        self.tail = nn.Linear(SIZE, 2 * PAIR_SIZE)
        self.distance = _embedding(2 * REACH + 1, PAIR_SIZE)
        self.gap = _embedding(REACH + 1, PAIR_SIZE)
        self.link = nn.Linear(PAIR_SIZE, links)

    def words(self, batch: Batch) -> Tensor:
        """window × word × SIZE"""
        states = self.encoder(batch.pieces, attention_mask=batch.owners > -2).last_hidden_state
        index = torch.arange(batch.tags.size(1), device=states.device)
        owned = (batch.owners[:, None] == index[:, None]).float()
        pooled = owned @ states / owned.sum(-1, keepdim=True).clamp(min=1)
        words = self.word(pooled) + self.tag(batch.tags).sum(2)
        return self.word_context(words, batch.known[..., 0] >= 0)

    def boundaries(self, words: Tensor, batch: Batch) -> Tensor:
        """window × first word × width: the logit that this span is a mention."""
        rows, length, _ = batch.known.shape
        first = torch.arange(length, device=words.device).repeat_interleave(MAX_WIDTH)
        last = first + torch.arange(MAX_WIDTH, device=words.device).repeat(length)
        spans = _span_sum(self.boundary(words), first[None], last.clamp(max=length - 1)[None])
        spans = spans.view(rows, length, MAX_WIDTH, -1) + self.width.weight
        return self.is_mention(gelu(spans + self.known(batch.known.clamp(min=0)))).squeeze(-1)

    def mentions(self, words: Tensor, spans: Tensor) -> Tensor:
        """window × mention × SIZE, for spans given as window × mention × (first, last)."""
        return _span_sum(self.mention(words), *spans.clamp(min=0).unbind(-1))

    def links(self, mentions: Tensor, spans: Tensor, types: Tensor) -> Tensor:
        """window × i × j × (no link, each label from i to j, each label from j to i).

        After Yagi et al.: a mention has one vector as a head and one as a tail, and the two
        directions of a pair compete.
        """
        first, last = spans.unbind(-1)
        nodes = self.node(torch.cat([gelu(mentions), 4 * self.kind(types)], -1))
        nodes = self.mention_context(nodes, first >= 0)
        head, head_gate = self.head(nodes)[:, :, None].chunk(2, -1)
        tail, tail_gate = self.tail(nodes)[:, None].chunk(2, -1)
        order = torch.arange(spans.size(1), device=spans.device)
        distance = (order - order[:, None]).clamp(-REACH, REACH) + REACH
        gap = first[:, None] - last[:, :, None]
        gap = torch.maximum(gap, gap.transpose(1, 2)).clamp(0, REACH)
        pairs = head + tail + head_gate * tail_gate + self.distance(distance) + self.gap(gap)
        # Most pairs have no link; the offset lets training start from there.
        scores = self.link(gelu(pairs)) - 4
        return torch.cat([torch.zeros_like(scores[..., :1]), scores, scores.transpose(1, 2)], -1)

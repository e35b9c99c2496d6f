"""Scores the links between mentions.

After Yagi et al.: a mention has one vector as a head and one as a tail, and the two directions
of a pair compete. Scores are window × i × j × (no link, each label from i to j, each from j to i).
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from kgbuild.model.layers import SIZE, Context, embedding

PAIR_SIZE = 256
GRID_SIZE = 64
REACH = 12
"""Mentions further apart than this share one distance embedding."""


def _compete(scores: Tensor) -> Tensor:
    # Most pairs have no link; the offset lets training start from there.
    scores = scores.float() - 4
    return torch.cat([torch.zeros_like(scores[..., :1]), scores, scores.transpose(1, 2)], -1)


class HeadTail(nn.Module):
    """window × i × j × PAIR_SIZE, from the vectors of the two mentions and their distance."""

    def __init__(self) -> None:
        super().__init__()
        self.head = nn.Linear(SIZE, 2 * PAIR_SIZE)
        self.tail = nn.Linear(SIZE, 2 * PAIR_SIZE)
        self.distance = embedding(2 * REACH + 1, PAIR_SIZE)
        self.gap = embedding(REACH + 1, PAIR_SIZE)

    def forward(self, nodes: Tensor, spans: Tensor) -> Tensor:
        first, last = spans.unbind(-1)
        head, head_gate = self.head(nodes)[:, :, None].chunk(2, -1)
        tail, tail_gate = self.tail(nodes)[:, None].chunk(2, -1)
        order = torch.arange(spans.size(1), device=spans.device)
        distance = (order - order[:, None]).clamp(-REACH, REACH) + REACH
        gap = first[:, None] - last[:, :, None]
        gap = torch.maximum(gap, gap.transpose(1, 2)).clamp(0, REACH)
        return head + tail + head_gate * tail_gate + self.distance(distance) + self.gap(gap)


class Exchange(nn.Module):
    """Tells each pair of its neighbours, its reverse, and the best of its row and its column."""

    def __init__(self, reach: int) -> None:
        super().__init__()
        self.near = nn.Conv2d(GRID_SIZE, GRID_SIZE, 3, padding=reach, dilation=reach)
        self.far = nn.Linear(4 * GRID_SIZE, GRID_SIZE)
        self.drop = nn.Dropout(0.1)

    def forward(self, grid: Tensor) -> Tensor:
        # Padding is zero, so with a floor of zero a sentence's batch-mates change nothing.
        best = (grid.amax(side, keepdim=True).clamp(min=0).expand_as(grid) for side in (2, 1))
        near = self.near(grid.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        far = self.far(torch.cat([grid, grid.transpose(1, 2), *best], -1))
        return grid + self.drop(gelu(near + far))


class Review(nn.Module):
    """Scores the pairs again, each in the light of the others: a word has few domains, and
    coordinated terms have the same links."""

    def __init__(self, links: int) -> None:
        super().__init__()
        self.inner = nn.Linear(PAIR_SIZE, GRID_SIZE)
        self.exchanges = nn.ModuleList([Exchange(1), Exchange(2)])
        self.outer = nn.Linear(GRID_SIZE, PAIR_SIZE)
        self.link = nn.Linear(PAIR_SIZE, links)

    def forward(self, pairs: Tensor, present: Tensor) -> Tensor:
        inside = (present[:, :, None] & present[:, None])[..., None]
        grid = gelu(self.inner(gelu(pairs))) * inside
        for exchange in self.exchanges:
            grid = exchange(grid) * inside
        return self.link(gelu(pairs + self.outer(grid)))


class Linker(nn.Module):
    """Without `context` it is the paper's, which sees each pair by itself."""

    def __init__(self, types: int, links: int, context: bool) -> None:
        super().__init__()
        self.kind = embedding(1 + types, 64)  # The first row stands for a withheld type.
        self.node = nn.Linear(SIZE + 64, SIZE)
        self.context = Context() if context else None
        self.pairs = HeadTail()
        self.link = nn.Linear(PAIR_SIZE, links)
        self.review = Review(links) if context else None

    def forward(self, mentions: Tensor, spans: Tensor, types: Tensor) -> list[Tensor]:
        """The scores of each round, the best last. A type of -1 is unknown."""
        nodes = self.node(torch.cat([gelu(mentions), 4 * self.kind(types + 1)], -1))
        present = spans[..., 0] >= 0
        pairs = self.pairs(self.context(nodes, present) if self.context else nodes, spans)
        reviewed = [self.review(pairs, present)] if self.review else []
        return [_compete(scores) for scores in (self.link(gelu(pairs)), *reviewed)]

"""The first paper's link encoder: a CNN over word vectors and their distance from a mention."""

import torch
from torch import Tensor, nn

from kgbuild.model.encoder import Encoder
from kgbuild.model.layers import SIZE, embedding

REACH = 20


class WordVectors(Encoder):
    """An encoder's table of embeddings alone, with no context."""

    hides = False

    def states(self, vectors: Tensor, present: Tensor) -> Tensor:
        return nn.functional.layer_norm(vectors, [self.size])


class Convolution(nn.Module):
    """window × mention × SIZE. A convolution is linear, so one pass over the words serves every
    mention, and what it makes of the distances is a table."""

    def __init__(self, word_size: int) -> None:
        super().__init__()
        self.drop = nn.Dropout(0.2)
        self.filters = nn.Conv1d(word_size, SIZE, 3, padding=1)
        self.distance = embedding(2 * REACH + 1, SIZE)
        self.norm = nn.LayerNorm(SIZE)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        first, last = spans[..., None].unbind(-2)
        place = torch.arange(words.size(1), device=words.device)
        distance = ((place - last).clamp(min=0) + (place - first).clamp(max=0)).clamp(-REACH, REACH)
        features = self.filters(self.drop(words).transpose(1, 2)).transpose(1, 2)
        features = features.masked_fill(words.abs().amax(-1, keepdim=True) == 0, -torch.inf)
        # Each filter starts by looking near the mention.
        located = (
            features[:, None] + 8 * self.distance(distance + REACH) - distance.abs()[..., None]
        )
        return self.drop(self.norm(located.amax(2)))

"""DeBERTa's attention, for short inputs.

The original scores every piece against all 512 distances and then gathers. This scores it
against the distances that occur, and reads the result along its diagonals.
"""

from typing import Any

import torch
from torch import Tensor, nn


def _diagonals(pieces: Tensor, places: Tensor) -> Tensor:
    """[..., i, j] is the product of piece i of n with place n - 1 - i + j of 2n."""
    heads, rows, n, _ = pieces.shape
    scores = pieces.flatten(1, 2) @ places[:, 0].transpose(1, 2)
    return scores.reshape(heads, rows, -1)[..., n - 1 : -1].reshape(heads, rows, n, -1)[..., :n]


class Attention(nn.Module):
    def __init__(self, original: Any) -> None:
        super().__init__()
        self.query_proj, self.key_proj = original.query_proj, original.key_proj
        self.value_proj, self.heads = original.value_proj, original.num_attention_heads
        self.scale = (3 * original.attention_head_size) ** -0.5
        self._places: tuple[Tensor, Tensor] | None = None

    def _split(self, states: Tensor) -> Tensor:
        """From row × piece × channel to head × row × piece × size."""
        return states.view(*states.shape[:2], self.heads, -1).permute(2, 0, 1, 3)

    def _project(self, table: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The keys and queries of some distances. Outside training they never change."""
        back = rows.flip(0).roll(-1, 0)
        if self.training:
            self._places = None
            return self.key_proj(table[rows]), self.query_proj(table[back])
        self._places = self._places or (self.key_proj(table), self.query_proj(table))
        return self._places[0][rows], self._places[1][back]

    def forward(
        self,
        states: Tensor,
        mask: Tensor,
        *_: object,
        relative_pos: Tensor,
        rel_embeddings: Tensor,
        **__: object,
    ) -> tuple[Tensor, None]:
        query, key, value = (
            self._split(project(states))
            for project in (self.query_proj, self.key_proj, self.value_proj)
        )
        count, ahead = len(rel_embeddings), relative_pos[0, 0]
        distances = torch.cat([-ahead.flip(0), ahead[1:], ahead[:1]])
        places = self._project(rel_embeddings, (distances + count // 2).clamp(0, count - 1))
        to_place, from_place = (
            _diagonals(side, self._split(place[None]))
            for side, place in zip((query, key), places, strict=True)
        )
        scores = query @ key.transpose(2, 3) + to_place + from_place.transpose(2, 3)
        padding = (mask[:, 0, :1] == 0) * -1e4
        scores = torch.add(padding.to(scores.dtype), scores, alpha=self.scale)
        return (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2), None


def speed_up(network: Any) -> None:
    """Leaves any network but a DeBERTa v3 as it is."""
    config = network.config
    if getattr(config, "share_att_key", False) and set(config.pos_att_type) == {"c2p", "p2c"}:
        for layer in network.base_model.encoder.layer:
            layer.attention.self = Attention(layer.attention.self)

"""A base encoder on torch."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from unittest.mock import patch

import torch
import transformers
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from kgbuild.model.hub import encoder_folder
from kgbuild.model.inputs import Batch, hide, pad, tensor
from kgbuild.model.vocabulary import vocabulary_of
from kgbuild.model.windows import Window, pieces_of
from kgbuild.pipeline import Settings

FROZEN = ("embeddings.", "encoder.layer.0.")
"""What stays as in the base encoder, and so takes no room in a saved model."""
HIDDEN_PIECES = 0.08
"""Hiding some words makes a model read the context, as it must for unknown terms."""
OPTIONS = {"attn_implementation": "eager", "use_safetensors": True, "dtype": "float32"}
"""torch's fused attention is the slower one to train in bfloat16."""


def unscripted() -> AbstractContextManager[object]:
    """torch has dropped TorchScript, which DeBERTa imports in the transformers that Flair needs."""
    return patch("torch.jit.script", lambda function: function, create=True)


@contextmanager
def loading(settings: Settings) -> Iterator[tuple[str, dict[str, Any]]]:
    """The encoder's folder, and the changes to its configuration."""
    transformers.logging.set_verbosity_error()
    with encoder_folder(settings) as folder, unscripted():
        depth = AutoConfig.from_pretrained(folder).num_hidden_layers
        layers = min(settings.layers or depth, depth)
        yield str(folder), {"num_hidden_layers": layers, "attention_probs_dropout_prob": 0.0}


def freeze(network: Any, settings: Settings) -> None:
    network.pooler = None
    for name, weight in network.named_parameters():
        weight.requires_grad_(settings.encoder_rate > 0 and not name.startswith(FROZEN))
    network.get_input_embeddings().requires_grad_(False)


def example_inputs(settings: Settings, rows: int, length: int) -> dict[str, Tensor]:
    """Pieces to export a network with. All rows but the first end in padding."""
    pieces = [range(row, length) for row in range(rows)]
    return {name: torch.from_numpy(a) for name, a in vocabulary_of(settings).inputs(pieces).items()}


class Encoder(nn.Module):
    """Gives each word the mean of its pieces' vectors."""

    hides = True

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        with loading(settings) as (folder, changes):
            config = AutoConfig.from_pretrained(folder, **changes)
            self.network = AutoModel.from_pretrained(folder, config=config, **OPTIONS)
        freeze(self.network, settings)
        self.size: int = config.hidden_size
        self.vocabulary = vocabulary_of(settings)

    def _look_up(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        pieces, owners = map(tensor, pieces_of(windows, self.vocabulary))
        if self.training and self.hides:
            pieces = hide(pieces, HIDDEN_PIECES, self.vocabulary.special["mask"])
        return self.network.get_input_embeddings()(pieces), owners

    def states(self, vectors: Tensor, present: Tensor) -> Tensor:
        return self.network(inputs_embeds=vectors, attention_mask=present).last_hidden_state

    def forward(self, batch: Batch) -> Tensor:
        """window × word × size"""
        vectors, owners = batch.vectors, batch.owners
        if vectors is None or owners is None:
            vectors, owners = self._look_up(batch.windows)
        states = self.states(vectors, owners > -2)
        index = torch.arange(batch.tags.size(1), device=states.device)
        owned = (owners[:, None] == index[:, None]).float()
        return owned @ states / owned.sum(-1, keepdim=True).clamp(min=1)


class FixedEncoder(Encoder):
    """An encoder that is not tuned, and so reads each training sentence only once."""

    hides = False

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.size *= 2
        self._read: dict[Window, Tensor] = {}

    def states(self, vectors: Tensor, present: Tensor) -> Tensor:
        """The middle layer knows the words, and the last the sentence."""
        layers = self.network.eval()(
            inputs_embeds=vectors, attention_mask=present, output_hidden_states=True
        ).hidden_states
        chosen = layers[len(layers) // 2], layers[-1]
        return torch.cat([nn.functional.layer_norm(s, [self.size // 2]) for s in chosen], -1)

    def forward(self, batch: Batch) -> Tensor:
        if not self.training:
            return super().forward(batch)
        if any(window not in self._read for window in batch.windows):
            for window, words in zip(batch.windows, super().forward(batch), strict=True):
                self._read[window] = words[: len(window.words)].half()
        words = pad((self._read[window] for window in batch.windows), 0).float()
        return nn.functional.dropout(nn.functional.dropout1d(words, HIDDEN_PIECES), 0.2)

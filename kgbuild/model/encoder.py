"""A base encoder from the Hugging Face cache, or from the hub the first time."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from huggingface_hub import snapshot_download
from safetensors import SafetensorError
from tokenizers.models import Unigram
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from kgbuild.errors import KgbuildError
from kgbuild.model.inputs import WORD_LENGTH, Batch, Window, hide, pad, pad_numbers
from kgbuild.pipeline import Settings

log = logging.getLogger(__name__)

_FILES = ["config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json"]
FROZEN = ("embeddings.", "encoder.layer.0.")
"""What stays as in the base encoder, and so takes no room in a saved model."""
HIDDEN_PIECES = 0.08
"""Hiding some words makes a model read the context, as it must for unknown terms."""
OPTIONS = {"attn_implementation": "eager", "use_safetensors": True, "dtype": "float32"}
"""torch's fused attention is the slower one to train in bfloat16."""


def _folder(settings: Settings) -> str:
    if Path(settings.encoder).is_dir():
        return settings.encoder
    name, revision = settings.encoder, settings.revision
    cached = [
        huggingface_hub.try_to_load_from_cache(name, file, revision=revision)
        for file in ("config.json", "model.safetensors", "tokenizer.json")
    ]
    if all(isinstance(path, str) for path in cached):
        return str(Path(str(cached[0])).parent)
    log.info("Downloading the encoder %s. This is needed once.", name)
    return snapshot_download(name, revision=revision, allow_patterns=_FILES)


@contextmanager
def loading(settings: Settings) -> Iterator[tuple[str, dict[str, Any]]]:
    """The encoder's folder, and the changes to its configuration."""
    transformers.logging.set_verbosity_error()
    huggingface_hub.logging.set_verbosity_error()
    try:
        folder = _folder(settings)
        depth = AutoConfig.from_pretrained(folder).num_hidden_layers
        layers = min(settings.layers or depth, depth)
        yield folder, {"num_hidden_layers": layers, "attention_probs_dropout_prob": 0.0}
    except (OSError, ValueError, SafetensorError) as error:
        raise KgbuildError(
            f"Cannot load the encoder {settings.encoder}: {str(error).splitlines()[0][:160]}\n"
            "It is downloaded from huggingface.co once. Check the name and your connection, or "
            "set HF_HOME to a cache that has it."
        ) from error


def freeze(network: Any, settings: Settings) -> None:
    network.pooler = None
    for name, weight in network.named_parameters():
        weight.requires_grad_(settings.encoder_rate > 0 and not name.startswith(FROZEN))


class Encoder(nn.Module):
    """Gives each word the mean of its pieces' vectors."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        with loading(settings) as (folder, changes):
            config = AutoConfig.from_pretrained(folder, **changes)
            self.network = AutoModel.from_pretrained(folder, config=config, **OPTIONS)
            self.tokenizer = AutoTokenizer.from_pretrained(folder)
        freeze(self.network, settings)
        self.size: int = config.hidden_size
        self._pieces = lru_cache(maxsize=100_000)(self._split)

    def _split(self, word: str, after_space: bool) -> list[int]:
        """Word by word, because SentencePiece's own pieces cross Japanese word boundaries."""
        backend = self.tokenizer.backend_tokenizer
        if isinstance(backend.model, Unigram) and not after_space:
            ids = [piece.id for piece in backend.model.tokenize(word)]
        else:
            ids = self.tokenizer.encode(word, add_special_tokens=False)
        return ids[: len(word) + 1] or [self.tokenizer.unk_token_id]

    def _row(self, window: Window) -> tuple[list[int], list[int]]:
        """The pieces, and the word that each belongs to."""
        pieces, owners, end = [self.tokenizer.cls_token_id], [-1], -1
        for index, word in enumerate(window.words):
            found = self._pieces(word.text[:WORD_LENGTH], word.start > end)
            pieces += found
            owners += [index] * len(found)
            end = word.end
        return [*pieces, self.tokenizer.sep_token_id], [*owners, -1]

    def states(self, pieces: Tensor, present: Tensor) -> Tensor:
        if self.training:
            pieces = hide(pieces, HIDDEN_PIECES, self.tokenizer.mask_token_id)
        return self.network(pieces, attention_mask=present).last_hidden_state

    def forward(self, batch: Batch) -> Tensor:
        """window × word × size"""
        pieces, rows = zip(*map(self._row, batch.windows), strict=True)
        owners = pad_numbers(rows, -2)
        states = self.states(pad_numbers(pieces, 0), owners > -2)
        index = torch.arange(batch.tags.size(1), device=states.device)
        owned = (owners[:, None] == index[:, None]).float()
        return owned @ states / owned.sum(-1, keepdim=True).clamp(min=1)


class FixedEncoder(Encoder):
    """An encoder that is not tuned, and so reads each training sentence only once."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.size *= 2
        self._read: dict[Window, Tensor] = {}

    def states(self, pieces: Tensor, present: Tensor) -> Tensor:
        """The middle layer knows the words, and the last the sentence."""
        outputs = self.network.eval()(pieces, attention_mask=present, output_hidden_states=True)
        layers = outputs.hidden_states
        chosen = layers[len(layers) // 2], layers[-1]
        return torch.cat([nn.functional.layer_norm(s, s.shape[-1:]) for s in chosen], -1)

    def forward(self, batch: Batch) -> Tensor:
        if not self.training:
            return super().forward(batch)
        if any(window not in self._read for window in batch.windows):
            for window, words in zip(batch.windows, super().forward(batch), strict=True):
                self._read[window] = words[: len(window.words)].half()
        words = pad((self._read[window] for window in batch.windows), 0).float()
        return nn.functional.dropout(nn.functional.dropout1d(words, HIDDEN_PIECES), 0.2)

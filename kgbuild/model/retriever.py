"""Ranks passages for a statement, by a sentence encoder and by the words that they share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from kgbuild.model.encoder import loading
from kgbuild.model.inputs import DEVICE, FAST_TYPE
from kgbuild.model.tuned import Tuned
from kgbuild.model.weights import Weights
from kgbuild.pipeline import Settings

Array = NDArray[Any]
BATCH_PIECES = 2048


class Candidates(NamedTuple):
    statement: Array
    vectors: Array  # passage × size
    clues: Array  # passage × clue, the first being whether it is in the statement's language


class Retriever(Tuned):
    """The encoder stays as it is, so a store's vectors serve every model trained on it."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        with loading(settings) as (folder, changes):
            network = AutoModel.from_pretrained(folder, dtype=FAST_TYPE, **changes)
            self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.network = network.requires_grad_(False).to(DEVICE)
        size = network.config.hidden_size
        self.turn = nn.Parameter(torch.zeros(size, size))
        """Moves a statement's vector toward those of the passages that decide it."""
        self.mix = nn.Parameter(torch.tensor([[10.0, 0, 10, 0, 0]] * 2))
        """The weights of the cosine and the clues: across languages, and within one."""

    @property
    def pretrained(self) -> Weights:
        return {"turn": self.turn}

    @torch.inference_mode()
    def embed(self, texts: Sequence[str], report: Callable[[float], None] | None = None) -> Array:
        """A unit vector for each text."""
        vectors = torch.zeros(len(texts), len(self.turn))
        rows = (
            self.tokenizer(list(texts), truncation=True, max_length=512).input_ids if texts else []
        )
        waiting = sorted(range(len(rows)), key=lambda n: -len(rows[n]))
        while waiting:
            count = BATCH_PIECES // len(rows[waiting[0]])
            taken, waiting = waiting[:count], waiting[count:]
            batch = self.tokenizer.pad({"input_ids": [rows[n] for n in taken]}, return_tensors="pt")
            states = self.network.eval()(**batch.to(DEVICE)).last_hidden_state.float()
            vectors[taken] = (states * batch.attention_mask[..., None]).sum(1).cpu()
            if report:
                report(1 - len(waiting) / len(rows))
        return nn.functional.normalize(vectors).numpy()

    def _turned(self, statements: Array) -> Tensor:
        vectors = torch.from_numpy(statements)
        return nn.functional.normalize(vectors + vectors @ self.turn, dim=-1)

    def _scores(self, turned: Tensor, vectors: Array, clues: Array) -> Tensor:
        cosines, given = torch.from_numpy(vectors) @ turned, torch.from_numpy(clues)
        both = torch.cat([cosines[:, None], given], 1) @ self.mix.T
        return torch.where(given[:, 0] > 0, both[:, 1], both[:, 0]).log_softmax(0)

    @torch.inference_mode()
    def rank(self, candidates: Candidates) -> Array:
        """Each passage's log probability of being the one that decides."""
        statement, vectors, clues = candidates
        return self._scores(self._turned(statement), vectors, clues).numpy()

    def loss(self, lessons: list[tuple[Candidates, Array, Array]]) -> Tensor:
        """Each lesson has the numbers of some passages, their clues, and which of them decide."""
        with torch.autocast("cpu", enabled=False):
            turned = self._turned(np.stack([found.statement for found, _, _ in lessons]))
            losses = [
                -self._scores(statement, found.vectors[kept], found.clues)[right].logsumexp(0)
                for statement, (found, kept, right) in zip(turned, lessons, strict=True)
            ]
        return torch.stack(losses).mean() + 0.002 * self.turn.square().sum()

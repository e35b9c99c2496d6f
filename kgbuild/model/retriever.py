"""The retriever on torch: its sentence encoder, and the few weights that it learns."""

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from kgbuild.model.arrays import Array
from kgbuild.model.encoder import OPTIONS, example_inputs, loading
from kgbuild.model.inputs import DEVICE
from kgbuild.model.search import Candidates, Searcher, logits, turned
from kgbuild.model.tuned import Tuned
from kgbuild.model.weights import Weights
from kgbuild.pipeline import Settings


class Embedder(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        with loading(settings) as (folder, changes):
            config = AutoConfig.from_pretrained(folder, **changes)
            self.network = AutoModel.from_pretrained(folder, config=config, **OPTIONS)
        self.network.set_input_embeddings(nn.Identity())
        self.to(DEVICE)

    def embed(self, vectors: Tensor, present: Tensor) -> tuple[Tensor]:
        states = self.network(inputs_embeds=vectors, attention_mask=present).last_hidden_state
        return (nn.functional.normalize((states * present[..., None]).sum(1)),)

    def examples(self, rows: int, length: int) -> dict[str, dict[str, Tensor]]:
        return {"embed": example_inputs(self.settings, rows, length)}


class Retriever(Tuned):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        with loading(settings) as (folder, _):
            size = AutoConfig.from_pretrained(folder).hidden_size
        self.turn = nn.Parameter(torch.zeros(size, size))
        """Moves a statement's vector toward those of the passages that decide it."""
        self.mix = nn.Parameter(torch.tensor([[10.0, 0, 10, 0, 0]] * 2))
        """The weights of the cosine and the clues: across languages, and within one."""

    @property
    def pretrained(self) -> Weights:
        return {"turn": self.turn}

    def searcher(self) -> Searcher:
        """It shares the weights, and so follows their training."""
        return Searcher(self.settings, {n: w.detach().numpy() for n, w in self.trainable.items()})

    def loss(self, lessons: list[tuple[Candidates, Array, Array]]) -> Tensor:
        """Each lesson has the numbers of some passages, their clues, and which of them decide."""
        losses = []
        with torch.autocast("cpu", enabled=False):
            statements = torch.from_numpy(np.stack([found.statement for found, _, _ in lessons]))
            for statement, (found, kept, right) in zip(
                turned(statements, self.turn), lessons, strict=True
            ):
                vectors, clues = map(torch.from_numpy, (found.vectors[kept], found.clues))
                scores = logits(statement, vectors, clues, self.mix)
                losses.append(-scores.log_softmax(0)[right].logsumexp(0))
        return torch.stack(losses).mean() + 0.002 * self.turn.square().sum()

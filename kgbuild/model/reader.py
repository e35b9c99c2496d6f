"""Reads a statement with a passage. One encoder pass gives every score."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from kgbuild.markup import Side
from kgbuild.model.adapters import adapt, merge
from kgbuild.model.attention import speed_up
from kgbuild.model.encoder import loading
from kgbuild.model.inputs import DEVICE, FAST_TYPE
from kgbuild.model.tuned import Tuned
from kgbuild.model.weights import Weights
from kgbuild.pipeline import Settings

TUNED_LAYERS = 8
"""The upper layers take adapters. Leaving the rest alone spares their backward pass."""
TERM_SIZE = 128
LIKE_LENGTH = 0.8
"""A shorter pair is read in a batch of its own, which costs less than its padding."""
_CLASSES = ("entailment", "neutral", "contradiction")
_NO_DROPOUT = {"hidden_dropout_prob": 0.0, "pooler_dropout": 0.0}


class Scores(NamedTuple):
    """Log odds: that the passage decides the statement, and by each head that it is true."""

    relevance: float
    entailment: float
    term_vector: float
    cls: float


class Example(NamedTuple):
    passage: Side
    statement: Side
    answer: bool | None
    """None where the passage does not decide."""


class Reader(Tuned):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        torch.manual_seed(settings.seed)
        with loading(settings) as (folder, changes):
            config = AutoConfig.from_pretrained(folder, **changes, **_NO_DROPOUT)
            # An entailment model's own head is a head start; any other encoder gets a new one.
            self.order = [config.label2id.get(name, n) for n, name in enumerate(_CLASSES)]
            config.num_labels = len(_CLASSES)
            network = AutoModelForSequenceClassification.from_pretrained(
                folder, config=config, use_safetensors=True, dtype=FAST_TYPE
            )
            self.tokenizer = AutoTokenizer.from_pretrained(folder)
        speed_up(network)
        self.network = network.requires_grad_(False)
        network.classifier.requires_grad_(True)
        for layer in network.base_model.encoder.layer[-TUNED_LAYERS:]:
            adapt(layer)
        self.sides = nn.ModuleList(nn.Linear(config.hidden_size, TERM_SIZE) for _ in range(2))
        self.cls = nn.Linear(config.hidden_size, 1)
        for weight in self.trainable.values():
            weight.data = weight.data.float()
        self.to(DEVICE)

    @property
    def pretrained(self) -> Weights:
        return {name: w for name, w in self.trainable.items() if name.startswith("network.")}

    @classmethod
    def load(cls, settings: Settings, path: Path) -> Self:
        reader = super().load(settings, path)
        merge(reader.network)
        return reader

    def forward(self, pairs: Sequence[tuple[Side, Side]]) -> Tensor:
        """pair × score"""
        texts = [(passage.text, statement.text) for passage, statement in pairs]
        batch = self.tokenizer(texts, padding=True, return_tensors="pt")
        output = self.network(**batch.to(DEVICE), output_hidden_states=True)
        states = output.hidden_states[-1].float()
        entailed, neutral, contradicted = output.logits.float()[:, self.order].unbind(1)
        # Suzuki et al.: the mean of each side's term vectors, and the dot product of the two.
        means = []
        for side, project in enumerate(self.sides):
            rows = [
                _term_pieces(pair[side], found.offsets, [s == side for s in found.sequence_ids])
                for pair, found in zip(pairs, batch.encodings, strict=True)
            ]
            shares = nn.functional.normalize(torch.tensor(rows, device=DEVICE).float(), 1)
            means.append(project((shares[..., None] * states).sum(1)).float())
        scores = (
            torch.logaddexp(entailed, contradicted) - neutral,
            entailed - contradicted,
            (means[0] * means[1]).sum(1) / TERM_SIZE**0.5,
            self.cls(states[:, 0])[:, 0].float(),
        )
        return torch.stack(scores, 1)

    @torch.inference_mode()
    def read(self, pairs: Sequence[tuple[Side, Side]]) -> list[Scores]:
        """Each pair is a passage and a statement."""
        rows = self.tokenizer([(passage.text, statement.text) for passage, statement in pairs])
        lengths = [len(row) for row in rows.input_ids]
        waiting = sorted(range(len(pairs)), key=lambda n: -lengths[n])
        scores: dict[int, list[float]] = {}
        while waiting:
            taken = [n for n in waiting if lengths[n] > LIKE_LENGTH * lengths[waiting[0]]]
            scores.update(zip(taken, self([pairs[n] for n in taken]).tolist(), strict=True))
            waiting = waiting[len(taken) :]
        return [Scores(*scores[n]) for n in range(len(pairs))]

    def length(self, group: list[Example]) -> int:
        return max(len(self.tokenizer(e.passage.text, e.statement.text).input_ids) for e in group)

    def loss(self, groups: list[list[Example]]) -> Tensor:
        examples = [example for group in groups for example in group]
        scores = self([(example.passage, example.statement) for example in examples])
        decided = torch.tensor([example.answer is not None for example in examples], device=DEVICE)
        true = torch.tensor([bool(example.answer) for example in examples], device=DEVICE)
        wanted = torch.stack([decided, true, true, true], 1).float()
        weights = torch.stack([torch.ones_like(decided), decided, decided, decided], 1)
        weights = weights * torch.tensor([0.5, 1, 0.3, 0.1], device=DEVICE)
        return binary_cross_entropy_with_logits(scores, wanted * 0.96 + 0.02, weights) * 4


def _term_pieces(side: Side, offsets: list[tuple[int, int]], own: list[bool]) -> list[bool]:
    """Which pieces lie in a term of this side; all of its pieces, if it has no term."""
    inside = {
        index
        for term in side.terms
        for match in re.finditer(re.escape(term), side.text)
        for index in range(*match.span())
    }
    found = [is_own and end - 1 in inside for (_, end), is_own in zip(offsets, own, strict=True)]
    return found if any(found) else own

"""The reader on torch. One encoder pass gives every score."""

from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, softplus
from transformers import AutoConfig, AutoModelForSequenceClassification

from kgbuild.markup import Side
from kgbuild.model.adapters import adapt, merge
from kgbuild.model.attention import speed_up
from kgbuild.model.encoder import example_inputs, loading
from kgbuild.model.folder import settings_of
from kgbuild.model.inputs import DEVICE, FAST_TYPE, tensor
from kgbuild.model.reading import encode, inputs_of
from kgbuild.model.tuned import Tuned
from kgbuild.model.vocabulary import vocabulary_of
from kgbuild.model.weights import Weights
from kgbuild.pipeline import Settings

TUNED_LAYERS = 8
"""The upper layers take adapters. Leaving the rest alone spares their backward pass."""
TERM_SIZE = 128
GUESS = 0.5
"""The weight of an answer that the passage does not decide."""
_CLASSES = ("entailment", "neutral", "contradiction")
_NO_DROPOUT = {"hidden_dropout_prob": 0.0, "pooler_dropout": 0.0}


class Example(NamedTuple):
    passage: Side
    statement: Side
    decides: bool | None
    answer: bool | None
    """Each is None where it is not to be learned."""


class Reader(Tuned):
    def __init__(self, settings: Settings, dtype: torch.dtype = FAST_TYPE) -> None:
        super().__init__(settings)
        torch.manual_seed(settings.seed)
        with loading(settings) as (folder, changes):
            config = AutoConfig.from_pretrained(folder, **changes, **_NO_DROPOUT)
            # An entailment model's own head is a head start; any other encoder gets a new one.
            self.order = [config.label2id.get(name, n) for n, name in enumerate(_CLASSES)]
            config.num_labels = len(_CLASSES)
            network = AutoModelForSequenceClassification.from_pretrained(
                folder, config=config, use_safetensors=True, dtype=dtype
            )
        self.vocabulary = vocabulary_of(settings)
        network.set_input_embeddings(nn.Identity())  # The vocabulary has them.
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
    def load(cls, stem: Path) -> Self:
        """For reading only."""
        reader = cls(settings_of(stem), torch.float32)
        reader.take(stem)
        merge(reader.network)
        return reader.eval()

    def score(
        self, vectors: Tensor, present: Tensor, types: Tensor, terms: Tensor
    ) -> tuple[Tensor]:
        """pair × score"""
        output = self.network(
            inputs_embeds=vectors.to(self.network.dtype),
            attention_mask=present,
            token_type_ids=types,
            output_hidden_states=True,
        )
        states = output.hidden_states[-1].float()
        entailed, neutral, contradicted = output.logits.float()[:, self.order].unbind(1)
        # Suzuki et al.: the mean of each side's term vectors, and the dot product of the two.
        shares = nn.functional.normalize(terms.float(), 1)
        passage, statement = (
            project((shares[..., side, None] * states).sum(1)).float()
            for side, project in enumerate(self.sides)
        )
        scores = (
            entailed + softplus(contradicted - entailed) - neutral,
            entailed - contradicted,
            (passage * statement).sum(1) / TERM_SIZE**0.5,
            self.cls(states[:, 0])[:, 0].float(),
        )
        return (torch.stack(scores, 1),)

    def examples(self, rows: int, length: int) -> dict[str, dict[str, Tensor]]:
        inputs = example_inputs(self.settings, rows, length)
        terms = inputs["present"][..., None].repeat(1, 1, 2)
        return {"score": inputs | {"types": terms[..., 0] * 0, "terms": terms}}

    def length(self, group: list[Example]) -> int:
        return max(len(self.vocabulary.encode(e.passage.text, e.statement.text).ids) for e in group)

    def read(self, examples: list[Example]) -> Tensor:
        pairs = [encode((e.passage, e.statement), self.vocabulary) for e in examples]
        return self.score(**{k: tensor(v) for k, v in inputs_of(pairs, self.vocabulary).items()})[0]

    def loss(self, groups: list[list[Example]]) -> Tensor:
        examples = [example for group in groups for example in group]
        scores = self.read(examples)
        wanted = [[bool(e.decides), *[bool(e.answer)] * 3] for e in examples]
        weights = [
            [e.decides is not None, *[(e.answer is not None) * (1 if e.decides else GUESS)] * 3]
            for e in examples
        ]
        smoothed = scores.new_tensor(wanted) * 0.96 + 0.02
        weighed = scores.new_tensor(weights) * scores.new_tensor([0.5, 1, 0.3, 0.1])
        return binary_cross_entropy_with_logits(scores, smoothed, weighed) * 4

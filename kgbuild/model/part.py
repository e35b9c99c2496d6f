"""One trained network. It tags terms, links them, or does both in one encoder pass."""

from collections import Counter
from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from transformers import PreTrainedModel

from kgbuild.files import replacing
from kgbuild.model import weights
from kgbuild.model.cnn import Convolution, WordVectors
from kgbuild.model.description import Description
from kgbuild.model.encoder import Encoder, FixedEncoder, example_inputs
from kgbuild.model.folder import files_of
from kgbuild.model.inputs import DEVICE, Batch
from kgbuild.model.layers import SIZE, SpanFinder, Spans, Words
from kgbuild.model.linker import Linker
from kgbuild.model.weights import Weights
from kgbuild.model.windows import TAGS


def _layers(description: Description) -> tuple[Any, Any, nn.Module]:
    """The layers that read the words, find the mentions and give each mention a vector."""
    settings = description.settings
    if settings.kind == "cnn":
        vectors = WordVectors(settings.changed({"layers": 1, "encoder_rate": 0}))
        return vectors, None, Convolution(vectors.size)
    if description.is_flair:
        from kgbuild.model import flair_tagger as flair  # Flair takes seconds to import.

        words = (
            flair.TransformerWords(settings)
            if settings.kind == "flair"
            else flair.CharacterWords(description.alphabet)
        )
        return words, flair.CrfFinder(words), Spans(words.size)
    encoder = (Encoder if settings.encoder_rate else FixedEncoder)(settings)
    return Words(encoder), SpanFinder(description.width) if settings.tags else None, Spans(SIZE)


class Part(nn.Module):
    def __init__(self, description: Description) -> None:
        super().__init__()
        self.description, self.settings = description, description.settings
        self.types, self.links, self.width = description.types, description.links, description.width
        self.type_index = {label: index for index, label in enumerate(self.types)}
        self.lexicon = {key: Counter(labels) for key, labels in description.lexicon.items()}
        self.words, self.finder, self.mentions = _layers(description)
        if self.settings.tags:
            typer = nn.Linear(SIZE, len(self.types))
            self.typer = nn.Sequential(nn.LayerNorm(SIZE), nn.Dropout(0.2), typer)
        if self.settings.links:
            self.linker = Linker(len(self.types), len(self.links), self.settings.kind != "cnn")
        self.to(DEVICE)

    def read(self, **batch: Any) -> tuple[Tensor, ...]:
        """The words' vectors and, if this part tags, the odds that each span is a mention."""
        words = self.words(Batch(**batch))
        return (words, self.finder(words, Batch(**batch))) if self.settings.tags else (words,)

    def describe(self, words: Tensor, spans: Tensor) -> tuple[Tensor, ...]:
        """The mentions' vectors and, if this part tags, the logits of their types."""
        mentions = self.mentions(words, spans)
        return (mentions, self.typer(mentions)) if self.settings.tags else (mentions,)

    def link(self, mentions: Tensor, spans: Tensor, types: Tensor) -> tuple[Tensor]:
        return (self.linker(mentions, spans, types)[-1].softmax(-1),)

    def examples(self, rows: int, length: int) -> dict[str, dict[str, Tensor]]:
        pieces = example_inputs(self.settings, rows, length)
        owners = torch.arange(length).where(pieces["present"] > 0, -2)
        places = owners[:, 1:].clamp(min=0) - 1
        read = {
            "tags": torch.randint(TAGS, (*places.shape, 2)),
            "known": places.clamp(max=0)[..., None].repeat(1, 1, self.width),
            "vectors": pieces["vectors"],
            "owners": owners - (owners >= 0).long(),
        }
        words, spans = self.read(**read)[0], places[:, 1:, None].repeat(1, 1, 2)
        stages = {"read": read, "describe": {"words": words, "spans": spans}}
        link = {"mentions": self.mentions(words, spans), "spans": spans, "types": spans[..., 0] * 0}
        return stages | {"link": link} if self.settings.links else stages

    @property
    def trainable(self) -> Weights:
        return {name: w for name, w in self.named_parameters() if w.requires_grad}

    @property
    def pretrained(self) -> Weights:
        """The trainable weights that come from the base encoder."""
        encoders = (module for module in self.modules() if isinstance(module, PreTrainedModel))
        inside = {id(weight) for encoder in encoders for weight in encoder.parameters()}
        return {name: weight for name, weight in self.trainable.items() if id(weight) in inside}

    def take(self, stem: Path) -> None:
        """Gives a new part the weights of a saved one, which may have had fewer labels."""
        packed = load_file(files_of(stem)[1], str(DEVICE))
        saved = weights.unpack(packed, {name: w.data for name, w in self.pretrained.items()})
        for name, weight in self.trainable.items():
            weight.data[tuple(map(slice, saved[name].shape))] = saved[name]

    @classmethod
    def load(cls, stem: Path) -> Part:
        part = cls(Description.load(stem))
        part.take(stem)
        return part

    def save(self, packed: Weights, stem: Path) -> None:
        described, stored = files_of(stem)
        with replacing(described) as first, replacing(stored) as second:
            first.write(msgspec.json.encode(self.description))
            second.write(save(packed))

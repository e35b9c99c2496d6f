"""A network of which only a few weights are trained, and saved."""

from pathlib import Path

import msgspec
from safetensors.torch import load_file, save
from torch import nn

from kgbuild.files import replacing
from kgbuild.model.folder import files_of
from kgbuild.model.weights import Weights
from kgbuild.pipeline import Settings


class Tuned(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings

    @property
    def trainable(self) -> Weights:
        return {name: w for name, w in self.named_parameters() if w.requires_grad}

    def save(self, stem: Path) -> None:
        described, stored = files_of(stem)
        with replacing(described) as first, replacing(stored) as second:
            first.write(msgspec.json.encode(self.settings))
            second.write(save({name: w.detach().half() for name, w in self.trainable.items()}))

    def take(self, stem: Path) -> None:
        saved = load_file(files_of(stem)[1])
        for name, weight in self.trainable.items():
            weight.data.copy_(saved[name])

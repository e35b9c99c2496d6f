"""A network of which only a few weights are trained, and saved."""

from pathlib import Path
from typing import Self

from safetensors.torch import load_file, save
from torch import nn

from kgbuild.files import replacing
from kgbuild.model.weights import Weights
from kgbuild.pipeline import Settings


class Tuned(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings

    @property
    def trainable(self) -> Weights:
        return {name: w for name, w in self.named_parameters() if w.requires_grad}

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(save({name: w.detach().half() for name, w in self.trainable.items()}))

    def take(self, path: Path) -> None:
        saved = load_file(path)
        for name, weight in self.trainable.items():
            weight.data.copy_(saved[name])

    @classmethod
    def load(cls, settings: Settings, path: Path) -> Self:
        tuned = cls(settings)
        tuned.take(path)
        return tuned.eval()

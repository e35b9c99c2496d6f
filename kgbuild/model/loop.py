"""The training loop. A run is seeded, and resumes from its last finished epoch."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import Protocol

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from kgbuild.files import replacing
from kgbuild.model.inputs import DEVICE, FAST_TYPE
from kgbuild.model.weights import Weights
from kgbuild.pipeline import Settings

log = logging.getLogger(__name__)

WARM_UP = 0.06


class Learner(Protocol):
    settings: Settings

    @property
    def trainable(self) -> Weights: ...

    @property
    def pretrained(self) -> Weights:
        """The trainable weights that learn at the encoder's rate."""

    def train(self) -> object: ...


def _batches[Item](
    items: Sequence[tuple[int, Item]], size: int, chance: random.Random
) -> list[list[Item]]:
    """Batches of about equal length that differ from one epoch to the next."""
    ordered = [item for _, item in sorted(items, key=lambda i: i[0] * chance.uniform(0.9, 1.1))]
    batches = list(map(list, batched(ordered, size, strict=False)))
    chance.shuffle(batches)
    return batches


class Loop:
    def __init__(
        self, part: Learner, checkpoint: Path, epochs: int, batch_size: int, unit: str = "epoch"
    ) -> None:
        self.part, self.checkpoint, self.unit = part, checkpoint, unit
        self.epochs, self.batch_size = epochs, batch_size
        self.weights, encoder = part.trainable, part.pretrained
        heads = [weight for name, weight in self.weights.items() if name not in encoder]
        groups = [{"params": list(encoder.values())}, {"params": heads}]
        self.optimizer = torch.optim.AdamW(groups, fused=True)
        self.kept: Weights = {}
        """Whatever the caller wants to outlive a kill."""

    def _save(self, epoch: int) -> None:
        state = {"epoch": torch.tensor(epoch)} | {f"/{key}": v for key, v in self.kept.items()}
        for name, weight in self.weights.items():
            state[name] = weight.detach()
            state |= {f"{name}/{key}": v for key, v in self.optimizer.state[weight].items()}
        with replacing(self.checkpoint) as file:
            file.write(save(state))

    def _restore(self) -> int:
        """The number of epochs done."""
        if not self.checkpoint.exists():
            return 0
        state = load_file(self.checkpoint)
        epoch = int(state.pop("epoch"))
        for entry, value in state.items():
            name, _, key = entry.partition("/")
            if not name:
                self.kept[key] = value.clone()
            elif key:
                self.optimizer.state[self.weights[name]][key] = value.to(DEVICE, copy=True)
            else:
                self.weights[name].data.copy_(value)
        log.info("Resuming after %s %d.", self.unit, epoch)
        return epoch

    def run[Item](
        self,
        items: Callable[[int], Sequence[tuple[int, Item]]],
        loss: Callable[[list[Item]], Tensor],
        report: Callable[[float], None],
    ) -> Iterator[int]:
        """Learns from each epoch's items, each with its length. Yields its number at its end."""
        settings = self.part.settings
        rates = settings.encoder_rate, settings.head_rate
        for epoch in range(self._restore(), self.epochs):
            chance = random.Random(f"{settings.seed} {epoch}")
            torch.manual_seed(chance.getrandbits(32))
            self.part.train()
            batches = _batches(items(epoch), self.batch_size, chance)
            for step, batch in enumerate(batches):
                done = (epoch + (step + 0.5) / len(batches)) / self.epochs
                for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                self.optimizer.zero_grad()
                with torch.autocast(
                    DEVICE.type, torch.bfloat16, enabled=torch.bfloat16 == FAST_TYPE
                ):
                    value = loss(batch)
                if value.requires_grad:  # A linker learns nothing from sentences without terms.
                    value.backward()
                    torch.nn.utils.clip_grad_norm_(self.weights.values(), 5.0, foreach=True)
                    self.optimizer.step()
                report(done)
            yield epoch + 1
            self._save(epoch + 1)

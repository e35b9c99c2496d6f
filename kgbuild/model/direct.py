"""Runs a network on torch: on a GPU, during training, or where it cannot be exported."""

from typing import Any

import numpy as np
import torch
from torch import nn

from kgbuild.model.arrays import Array
from kgbuild.model.inputs import DEVICE, tensor


class Direct:
    threads = 1  # torch has its own.
    batch_size = 1024 if DEVICE.type == "cpu" else 16_384

    def __init__(self, network: nn.Module) -> None:
        self.network = network

    @torch.inference_mode()
    def __call__(self, stage: str, /, **inputs: Any) -> list[Array]:
        given = {name: tensor(v) if isinstance(v, np.ndarray) else v for name, v in inputs.items()}
        outputs = getattr(self.network.eval(), stage)(**given)
        return [output.float().cpu().numpy() for output in outputs]

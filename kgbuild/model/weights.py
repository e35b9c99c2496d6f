"""Stores trained weights as int8 differences from the base encoder, a quarter of their size."""

import torch
from torch import Tensor

Weights = dict[str, Tensor]
EXACT = 1024
"""A matrix this small stays exact: a CRF's, for one, has values too far apart for int8."""


def pack(trained: Weights, base: Weights) -> Weights:
    packed = {}
    for name, weight in trained.items():
        change = weight.detach().cpu() - base.get(name, 0)
        if change.dim() == 2 and change.numel() > EXACT:
            scale = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            packed[f"{name}.scale"] = scale
            change = (change / scale).round().to(torch.int8)
        packed[name] = change
    return packed


def unpack(packed: Weights, base: Weights) -> Weights:
    return {
        name: change * packed.get(f"{name}.scale", 1) + base.get(name, 0)
        for name, change in packed.items()
        if not name.endswith(".scale")
    }

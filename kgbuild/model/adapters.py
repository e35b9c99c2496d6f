"""Low-rank adapters (Hu et al., 2021). peft's warn on the transformers that Flair needs."""

import torch
from torch import Tensor, nn

RANK = 16


class _Adapted(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(base.in_features, RANK) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, base.out_features))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        return torch.addmm(self.base(rows), rows @ self.down, self.up).view(*states.shape[:-1], -1)


def adapt(network: nn.Module) -> None:
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Linear):
            network.set_submodule(name, _Adapted(module))


@torch.no_grad()
def merge(network: nn.Module) -> None:
    """Folds the adapters in, so that they cost nothing, and gives all weights one type."""
    for name, module in list(network.named_modules()):
        if isinstance(module, _Adapted):
            module.base.weight += (module.down @ module.up).T
            network.set_submodule(name, module.base)
    network.to(next(network.parameters()).dtype)

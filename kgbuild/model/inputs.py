"""A network's inputs as tensors, on the device that torch runs on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kgbuild.model.arrays import Array, padded
from kgbuild.model.windows import Row, Window

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_HAS_BFLOAT16 = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE.type == "cuda"
    else torch.cpu._is_avx512_bf16_supported()
)
FAST_TYPE = torch.bfloat16 if _HAS_BFLOAT16 else torch.float32
"""Where bfloat16 is emulated it is the slower one."""


class Batch(NamedTuple):
    """Windows, the longest first."""

    tags: Tensor
    known: Tensor
    windows: Sequence[Window] = ()
    vectors: Tensor | None = None
    """Those of the pieces. In training the encoder looks them up, since it hides some."""
    owners: Tensor | None = None

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Batch:
        arrays = Row.stack(rows)
        return cls(tensor(arrays["tags"]), tensor(arrays["known"]), [row.window for row in rows])

    @property
    def present(self) -> Tensor:
        return self.known[..., 0] >= 0


def tensor(array: Array) -> Tensor:
    return torch.from_numpy(array).to(DEVICE, non_blocking=True)


def pad(rows: Iterable[Tensor], value: int) -> Tensor:
    return pad_sequence(list(rows), batch_first=True, padding_value=value).to(DEVICE)


def pad_numbers(rows: Iterable[Iterable[int]], value: int) -> Tensor:
    return tensor(padded(map(list, rows), value))


def hide(values: Tensor, share: float, blank: int) -> Tensor:
    return values.masked_fill(torch.rand(values.shape, device=values.device) < share, blank)

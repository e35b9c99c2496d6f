"""Turns a torch network into one int8 ONNX graph for each of its stages."""

import io
import logging
import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from kgbuild.model.quantise import quantised
from kgbuild.model.runtime import Exported

log = logging.getLogger(__name__)

Inputs = dict[str, Tensor]


class _Stage(nn.Module):
    def __init__(self, network: nn.Module, name: str, arguments: list[str]) -> None:
        super().__init__()
        self.network, self.name, self.arguments = network, name, arguments

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return getattr(self.network, self.name)(**dict(zip(self.arguments, inputs, strict=True)))


def _traced(network: nn.Module, name: str, example: Inputs, other: Inputs) -> bytes:
    """A trace may take its example's sizes for constants, so it is tried on another."""
    stage, graph = _Stage(network, name, list(example)).eval(), io.BytesIO()
    expected = stage(*other.values())
    free = {
        argument: [
            axis for axis, size in enumerate(given.shape) if other[argument].size(axis) != size
        ]
        for argument, given in example.items()
    }
    torch.onnx.export(
        stage,
        tuple(example.values()),
        graph,  # type: ignore[arg-type]
        input_names=list(example),
        dynamic_axes=free,
        opset_version=20,
        dynamo=False,  # The newer exporter takes ten times as long, and no packed sequences.
    )
    found = Exported({name: graph.getvalue()})(name, **{k: v.numpy() for k, v in other.items()})
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs.numpy(), rtol=0.01, atol=0.01)
    return graph.getvalue()


@torch.no_grad()
def export(network: Any) -> dict[str, bytes]:
    """Empty for an encoder that ONNX cannot express."""
    torch._C._jit_set_onnx_log_output_stream("stderr")  # A failure prints the graph.
    network = network.eval().to("cpu", torch.float32)
    with warnings.catch_warnings(action="ignore"), torch.random.fork_rng([]):
        torch.manual_seed(0)
        examples, others = network.examples(2, 7), network.examples(3, 12)
        try:
            return {n: quantised(_traced(network, n, examples[n], others[n])) for n in examples}
        except MemoryError:
            raise
        except Exception as error:  # ONNX Runtime's errors have no other base.
            cause = str(error).strip().partition("\n")[0][:160]
            log.warning("This model stays on torch, which is slower. It does not export: %s", cause)
            return {}

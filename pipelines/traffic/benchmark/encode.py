"""Prints the seconds that the bare encoder takes on a JSON list of sentences.

It is the default pipeline's base with all twelve layers, quantised by ONNX Runtime's own tool.
Loading and tokenising are not timed.
"""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import timed
from tokenizers import Tokenizer

from kgbuild.model.cache import cached
from kgbuild.model.hub import encoder_folder
from kgbuild.model.runtime import cores
from kgbuild.pipeline import load_pipeline

BATCH_TOKENS, LONGEST = 32 * 40, 512
INPUTS = ["input_ids", "attention_mask"]


def exported(folder: Path) -> bytes:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    model = AutoModel.from_pretrained(folder, add_pooling_layer=False, attn_implementation="eager")
    example = torch.ones(2, 7, dtype=torch.long)
    with TemporaryDirectory() as work:
        whole, small = f"{work}/float.onnx", f"{work}/int8.onnx"
        axes = {name: [0, 1] for name in INPUTS}
        torch.onnx.export(
            model, (example, example), whole, input_names=INPUTS, dynamic_axes=axes, dynamo=False
        )
        quantize_dynamic(whole, small)
        return Path(small).read_bytes()


def batches(folder: Path, sentences: list[str]) -> Iterator[dict[str, np.ndarray]]:
    """Of like length. A long sentence is read whole, in windows."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    whole = (encoding.ids for encoding in tokenizer.encode_batch(sentences))
    rows = sorted((r[n : n + LONGEST] for r in whole for n in range(0, len(r), LONGEST)), key=len)
    while rows:
        width = len(rows[-1])
        batch, rows = rows[-(BATCH_TOKENS // width) :], rows[: -(BATCH_TOKENS // width)]
        ids = np.array([row + [-1] * (width - len(row)) for row in batch], np.int64)
        yield dict(zip(INPUTS, [ids.clip(0), (ids >= 0).astype(np.int64)], strict=True))


def main(sentences: Path) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    [settings] = load_pipeline("traffic").parts.values()
    with encoder_folder(settings) as folder:
        graph = cached("bare-encoder", str(folder), lambda: exported(folder), bytes)
        inputs = list(batches(folder, json.loads(sentences.read_bytes())))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    session.run(None, inputs[0])
    print(timed(lambda: sum(len(session.run(None, batch)) for batch in inputs)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

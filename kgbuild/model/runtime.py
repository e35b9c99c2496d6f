"""Runs a trained network: in int8 on ONNX Runtime, or as it is on torch.

A network is a torch module. Its stages are methods from tensors to a tuple of tensors, and
`examples(rows, length)` gives the arguments of each. Callers see only numpy arrays.
"""

import hashlib
import logging
import os
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

from kgbuild.errors import KgbuildError
from kgbuild.model.arrays import Array
from kgbuild.model.cache import cached
from kgbuild.model.hub import encoder_version
from kgbuild.pipeline import Settings

log = logging.getLogger(__name__)

MOST_THREADS = 8
"""Beyond this they would wait for the Python between the stages."""
AHEAD = 24
"""The batches that wait for each thread."""


class Network(Protocol):
    threads: int
    """How many batches to run at once."""
    batch_size: int
    """The words or pieces in a batch."""

    def __call__(self, stage: str, /, **inputs: Any) -> list[Array]: ...


def cores() -> int:
    """OMP_NUM_THREADS is how schedulers, Ray among them, give a process its share."""
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(given):
        return int(given)
    return os.process_cpu_count() or 1


class Exported:
    """Each core takes a batch."""

    batch_size = 256  # A larger one no longer fits a core's cache, and is slower.

    def __init__(self, stages: dict[str, bytes]) -> None:
        import onnxruntime

        self.threads = min(cores(), MOST_THREADS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cores() // self.threads
        options.log_severity_level = 4  # Errors are raised too.
        options.enable_mem_pattern = False  # It would keep a plan for every shape.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._sessions = {
            stage: onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            for stage, graph in stages.items()
        }

    def __call__(self, stage: str, /, **inputs: Any) -> list[Array]:
        session = self._sessions[stage]
        return session.run(None, {taken.name: inputs[taken.name] for taken in session.get_inputs()})


def on_torch(network: Any) -> Network:
    from kgbuild.model.direct import Direct

    return Direct(network)


def _prefers_torch() -> bool:
    choice = os.environ.get("KGBUILD_RUNTIME", "")
    if choice not in ("", "onnx", "torch"):
        raise KgbuildError(f"KGBUILD_RUNTIME is {choice}. Set it to onnx or torch, or unset it.")
    if choice or not shutil.which("nvidia-smi"):
        return choice == "torch"
    import torch

    return torch.cuda.is_available()


def load_network(
    name: str, settings: Settings, files: Iterable[Path], load: Callable[[], Any]
) -> Network:
    """`load` makes the torch module from the encoder and `files`. It is called only if needed."""

    def prepare() -> dict[str, bytes]:
        log.info("Preparing the %s for this machine. This is needed once.", name)
        from kgbuild.model.export import export

        return export(load())

    if _prefers_torch():
        return on_torch(load())
    hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    key = hashes, settings.layers, encoder_version(settings)
    stages = cached(name, repr(key), prepare, dict[str, bytes])
    return Exported(stages) if stages else on_torch(load())


def run_all[Item, Result](
    work: Callable[[Item], Result], batches: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Gives the batches' results in order, and works ahead while the caller uses them."""
    if threads == 1:
        yield from map(work, batches)
        return
    # A thread needs the interpreter dozens of times a batch, and by default waits 5 ms for it.
    sys.setswitchinterval(min(sys.getswitchinterval(), 0.0003))
    pool, started = ThreadPoolExecutor(threads), deque[Future[Result]]()
    try:
        for batch in batches:
            started.append(pool.submit(work, batch))
            if len(started) > AHEAD * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

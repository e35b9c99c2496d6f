"""Sends documents through Ray Data, a block each, and yields annotations as they come back."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import pyarrow
import ray
import ray.data
from ray.data.exceptions import ExecutionTimeoutError
from ray.exceptions import RayError

from kgbuild.annotation import Annotation
from kgbuild.cluster import last_line
from kgbuild.cluster.kit import pack
from kgbuild.cluster.worker import Result, Worker
from kgbuild.errors import KgbuildError
from kgbuild.extract.extractor import Extractor
from kgbuild.extract.jobs import Job
from kgbuild.progress import Progress

log = logging.getLogger(__name__)

WORKER_BYTES = 2 * 10**9
"""The memory that each worker reserves, so that a node with many cores is not overrun."""
SLOWEST_RATE = 200
"""Characters a second. Ray gives up on a silent job, but a long document is silent for long."""


def _places() -> int:
    """How many workers the nodes of the moment can hold."""
    nodes = (node["Resources"] for node in ray.nodes() if node["Alive"])
    return int(sum(min(n.get("CPU", 0) // 1, n.get("memory", 0) // WORKER_BYTES) for n in nodes))


@contextmanager
def _reported() -> Iterator[None]:
    """One error in place of Ray Data's tracebacks and notes, which stay in its log files."""
    logger = logging.getLogger("ray.data")
    consoles = [handler for handler in logger.handlers if hasattr(handler, "stream")]
    for handler in consoles:
        logger.removeHandler(handler)
    try:
        yield
    except (RayError, ExecutionTimeoutError) as error:
        cause = last_line(error) if isinstance(error, RayError) else "no document came back in time"
        raise KgbuildError(
            f"The cluster failed: {cause}. Check that each node has this kgbuild, "
            "and enough memory. The next build reuses the documents that were read."
        ) from error
    finally:
        logger.handlers += consoles


def annotate_jobs(
    extractor: Extractor, jobs: Iterable[Job], progress: Progress
) -> Iterator[tuple[str, Annotation]]:
    # The texts wait in Ray's object store, which spills to disk, and not in this process.
    blocks: dict[str, Any] = {}
    sizes = {}
    for name, text, _ in jobs:
        blocks[name] = ray.put(pyarrow.table({"name": [name], "text": [text]}))
        sizes[name] = len(text)
    if not blocks:
        return
    if not (places := _places()):
        log.warning("Waiting for a node with a CPU and %d GB of memory.", WORKER_BYTES // 10**9)
    progress("Starting workers", 0)
    pool = ray.data.ActorPoolStrategy(
        min_size=1,
        initial_size=max(1, min(places, len(blocks))),
        max_size=len(blocks),
        max_tasks_in_flight_per_actor=1,
    )
    done, total = 0, sum(sizes.values())
    with _reported():
        # Longest first, so that no long document is left to run alone at the end.
        names = sorted(sizes, key=lambda name: -sizes[name])
        documents = ray.data.from_arrow_refs([blocks.pop(name) for name in names])
        documents.context.enable_progress_bars = False
        documents.context.execution_no_progress_timeout_s = 1800 + sizes[names[0]] / SLOWEST_RATE
        results = documents.map(
            Worker,
            fn_constructor_args=[[ray.put(pack(extractor))]],
            compute=pool,
            num_cpus=1,
            memory=WORKER_BYTES,
        )
        for row in results.iter_rows():
            result = msgspec.json.decode(row["result"], type=Result)
            if result.annotation is None:
                raise KgbuildError(result.error)
            for warning in result.warnings:
                log.warning("%s", warning)
            yield result.name, result.annotation
            done += sizes[result.name]
            progress(result.name, done / total)

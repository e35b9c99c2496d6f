"""Extraction on a Ray cluster. Only the driver reads files and writes the store."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from urllib.parse import urlsplit

from kgbuild.errors import KgbuildError
from kgbuild.extract.jobs import Annotate
from kgbuild.progress import Progress

_REMEDY = "Give the head node's HOST:PORT, as `ray start --head` prints it, or `auto`."
_SETTINGS = {
    # These two cut the wait short where something else is listening.
    "RAY_NUM_REDIS_GET_RETRIES": "1",
    "RAY_py_gcs_connect_timeout_s": "5",
    "RAY_BACKEND_LOG_LEVEL": "fatal",  # Or it logs a false alarm for each pool of workers.
}


def last_line(error: BaseException) -> str:
    """Ray puts tracebacks in its messages."""
    return str(error).strip().rpartition("\n")[2].rstrip(".")


def _check_listening(address: str) -> None:
    """Ray itself would try a closed port for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        if parts.netloc != address or not (parts.hostname and parts.port):
            raise ValueError("not a host and a port")
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise KgbuildError(f"--ray {address}: no Ray cluster there ({cause}). {_REMEDY}") from error


@contextmanager
def _connection(address: str) -> Iterator[None]:
    for name, value in _SETTINGS.items():  # Ray reads them when it is imported.
        os.environ.setdefault(name, value)
    import ray
    from ray.exceptions import RayError

    if ray.is_initialized():  # The caller's own connection, which is theirs to close.
        yield
        return
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, RayError) as error:
        raise KgbuildError(
            f"--ray {address}: cannot join the cluster ({last_line(error.__cause__ or error)}). "
            f"{_REMEDY} Run kgbuild on a node of the cluster."
        ) from error
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def on_cluster(address: str, progress: Progress) -> Iterator[Annotate]:
    """Connects, and gives a stand-in for `annotate_jobs`."""
    if not all(map(find_spec, ["ray", "pyarrow", "pandas"])):
        raise KgbuildError("--ray needs Ray Data. In kgbuild's folder, run: pip install '.[ray]'")
    if address != "auto":
        _check_listening(address)
    with _connection(address):
        from kgbuild.cluster.driver import annotate_jobs

        yield partial(annotate_jobs, progress=progress)

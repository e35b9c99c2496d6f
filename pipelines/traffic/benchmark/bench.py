"""One run's inputs, stores and targets, and the ways to start what it times."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import httpx
import psutil
from tables import figure

HERE = Path(__file__).parent
HANDBOOK = HERE.parent / "sample/handbook.md"
SMALL_LINES = 60
KGBUILD = [sys.executable, "-m", "kgbuild"]


class Failed(Exception):
    pass


class Run(NamedTuple):
    seconds: float
    cpu: float
    gigabytes: float
    output: str


class Store(NamedTuple):
    folder: Path
    document: Path
    """One of its documents, which may be edited."""


def _watch(pid: int, totals: list[int], ended: threading.Event) -> None:
    """The system's own peak is that of one process, and a command may start others."""
    while not ended.wait(0.5):
        with suppress(psutil.Error):
            family = [process := psutil.Process(pid), *process.children(recursive=True)]
            totals.append(sum(member.memory_info().rss for member in family))


def run(*line: object, statuses: tuple[int, ...] = (0,)) -> Run:
    """A whole process. The benchmark itself stays small, as a child's peak starts from its own."""
    words, totals, ended = list(map(str, line)), [], threading.Event()
    with TemporaryFile() as out, TemporaryFile() as err:
        start = time.perf_counter()
        with subprocess.Popen(words, stdout=out, stderr=err) as process:
            threading.Thread(target=_watch, args=(process.pid, totals, ended), daemon=True).start()
            _, status, used = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            ended.set()
        out.seek(0), err.seek(0)
        output, errors = out.read().decode(), err.read().decode(errors="replace")
    if status and not (output and os.waitstatus_to_exitcode(status) in statuses):
        raise Failed(f"{' '.join(words)}\n{errors[-2000:]}")
    peak = max([used.ru_maxrss * (1 if sys.platform == "darwin" else 1024), *totals])
    return Run(seconds, used.ru_utime + used.ru_stime, peak / 1e9, output)


def kgbuild(*arguments: object, statuses: tuple[int, ...] = (0,)) -> Run:
    return run(*KGBUILD, *arguments, statuses=statuses)


def call(function: str, *arguments: object) -> Any:
    """The result of a function of calls.py, in a new process."""
    return json.loads(run(sys.executable, HERE / "calls.py", function, *arguments).output)


@contextmanager
def serving(store: Path) -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = [*KGBUILD, "serve", "--store", store, "--port", str(port)]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as server, client:
        try:
            while server.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("/openapi.json")
                    break
                time.sleep(0.05)
            yield client
        except httpx.HTTPError as error:
            raise Failed(f"kgbuild serve: {error}") from error
        finally:
            server.terminate()


class Bench:
    def __init__(self, options: Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.targets: list[tuple[str, str, str, str]] = []

    def target(
        self, name: str, value: float, unit: str, least: float = 0, most: float = float("inf")
    ) -> None:
        needed = f"at least {least}" if least else f"at most {most}"
        met = "yes" if least <= value <= most else "NO"
        self.targets.append((name, figure(value) + unit, needed + unit, met))

    def build(self, name: str, *arguments: object) -> Run:
        return kgbuild("build", *arguments, "--store", self.folder / name)

    @cached_property
    def small(self) -> Store:
        """Building it also fills the model's cache, which a user pays for only once."""
        lines = HANDBOOK.read_text("utf-8").splitlines(keepends=True)
        (document := self.folder / "small.md").write_text("".join(lines[:SMALL_LINES]), "utf-8")
        self.build("small", document)
        return Store(self.folder / "small", document)

    @cached_property
    def default_build(self) -> Run:
        assert self.small
        return self.build("large", self.options.text)

    @cached_property
    def large(self) -> Store:
        """The text and the small document, so that an update does the same work in both."""
        assert self.default_build
        document = Path(shutil.copy(self.small.document, self.folder / "beside.md"))
        self.build("large", document)
        return Store(self.folder / "large", document)

    @property
    def stores(self) -> dict[str, Store]:
        return {"small": self.small, "large": self.large}

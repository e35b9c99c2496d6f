"""Runs users' queries in processes of their own, and kills one that passes a limit."""

import asyncio
import os
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from kgbuild.web.jobs import Job, Limits, Reply

WORKERS = 8
"""More queries than this wait their turn."""
TICK = 0.1


async def _exchange(worker: Process, job: Job) -> Reply:
    assert worker.stdin and worker.stdout
    worker.stdin.write(msgspec.json.encode(job) + b"\n")
    size = int.from_bytes(await worker.stdout.readexactly(8))
    return msgspec.msgpack.decode(await worker.stdout.readexactly(size), type=Reply)


def _memory(worker: Process) -> int:
    with suppress(psutil.Error):
        return int(psutil.Process(worker.pid).memory_info().rss)
    return 0


async def _end(worker: Process) -> None:
    with suppress(ProcessLookupError):
        worker.kill()
    await worker.communicate()


class Workers:
    def __init__(self, store: Path, limits: Limits) -> None:
        self.store, self.limits = store, limits
        self._idle: list[Process] = []
        self._turns = asyncio.Semaphore(WORKERS)

    async def _started(self) -> Process:
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "kgbuild.web.worker"),
            *(self.store, msgspec.json.encode(self.limits).decode(), str(os.getpid())),
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        assert worker.stdout
        await worker.stdout.readline()  # Starting does not count against a query's time.
        return worker

    async def open(self) -> None:
        self._idle.append(await self._started())

    async def close(self) -> None:
        while self._idle:
            await _end(self._idle.pop())

    async def _watch(
        self,
        worker: Process,
        exchange: asyncio.Task[Reply],
        is_gone: Callable[[], Awaitable[bool]],
    ) -> str:
        """Waits for the reply. Returns why the query must stop instead, if it must."""
        limits, started = self.limits, time.monotonic()
        while not (await asyncio.wait([exchange], timeout=TICK))[0]:
            if time.monotonic() - started > limits.seconds:
                return f"The query was stopped at the limit of {limits.seconds:g} seconds."
            if _memory(worker) > limits.memory_bytes:
                size = f"{limits.memory_bytes / 1e9:g} GB"
                return f"The query was stopped at the limit of {size} of memory."
            if await is_gone():
                return "The client has left."
        return ""

    async def run(self, job: Job, is_gone: Callable[[], Awaitable[bool]]) -> Reply:
        async with self._turns:
            self._idle = [worker for worker in self._idle if worker.returncode is None]
            worker = self._idle.pop() if self._idle else await self._started()
            exchange, is_reusable = asyncio.create_task(_exchange(worker, job)), False
            try:
                if cause := await self._watch(worker, exchange, is_gone):
                    return Reply.error(503, f"{cause} Narrow it, or add a LIMIT.")
                reply = exchange.result()
                is_reusable = _memory(worker) < self.limits.memory_bytes / 4
                return reply
            except asyncio.IncompleteReadError:
                return Reply.error(400, "The query crashed the engine. Nest it less deeply.")
            finally:
                if is_reusable:
                    self._idle.append(worker)
                else:
                    exchange.cancel()
                    await asyncio.wait([exchange])
                    await _end(worker)

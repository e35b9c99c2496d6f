"""What runs on the nodes. Annotations go back as JSON, as the store keeps them."""

import logging
import socket
from functools import cached_property
from logging.handlers import BufferingHandler
from typing import Any

import msgspec
import ray
from msgspec import Struct

from kgbuild.annotation import Annotation
from kgbuild.cluster.kit import unpack
from kgbuild.errors import KgbuildError
from kgbuild.extract.extractor import Extractor
from kgbuild.extract.jobs import Job, annotate_jobs


class Result(Struct):
    name: str
    annotation: Annotation | None = None
    warnings: list[str] = []
    error: str = ""


class Worker:
    def __init__(self, kit: list[ray.ObjectRef[bytes]]) -> None:
        """The list keeps Ray from fetching the kit before it is asked to."""
        self._kit, self._log = kit, BufferingHandler(1000)
        self._log.setLevel(logging.WARNING)
        logging.getLogger("kgbuild").addHandler(self._log)

    @cached_property
    def _extractor(self) -> Extractor:
        """Not loaded in `__init__`, where an error would reach the user as a dead actor."""
        return unpack(*ray.get(self._kit))

    def __call__(self, row: dict[str, Any]) -> dict[str, bytes]:
        try:
            [(name, annotation)] = annotate_jobs(self._extractor, [Job(row["name"], row["text"])])
            result = Result(name, annotation, [record.getMessage() for record in self._log.buffer])
        except KgbuildError as error:
            result = Result(row["name"], error=f"The node {socket.gethostname()}: {error}")
        self._log.flush()
        return {"result": msgspec.json.encode(result)}

"""Keeps what is slow to prepare in the user's cache folder. Anything in it may be deleted."""

import hashlib
import logging
import os
import time
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec
from filelock import FileLock
from platformdirs import user_cache_dir

from kgbuild.errors import KgbuildError
from kgbuild.files import replacing

log = logging.getLogger(__name__)

KEPT_DAYS = 30
"""An entry that has not been used for so long is deleted when another is made."""
_LIBRARIES = ("onnx", "onnxruntime", "tokenizers", "torch", "transformers")
_SUFFIX = ".prepared"


@cache
def _maker() -> bytes:
    code = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return b"".join(code) + repr([version(name) for name in _LIBRARIES]).encode()


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _read(path: Path) -> bytes:
    """Empty if the entry is missing or damaged."""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        if file.read(4) == _checksum(data := file.read()):
            with suppress(OSError):
                os.utime(path)
            return data
    return b""


def _write(path: Path, data: bytes) -> None:
    for old in path.parent.glob(f"*{_SUFFIX}*"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > KEPT_DAYS * 86_400:
                old.unlink()
    try:
        with replacing(path) as file:
            file.writelines([_checksum(data), data])
    except KgbuildError as error:
        log.warning("%s Until then, or until KGBUILD_CACHE names a folder, starts are slow.", error)


def cache_folder() -> Path:
    return Path(os.environ.get("KGBUILD_CACHE") or user_cache_dir("kgbuild"))


def cached[Value](name: str, key: str, make: Callable[[], Value], kind: type[Value]) -> Value:
    """What `make` gives, for as long as the key, this package and its libraries stay the same."""
    folder = cache_folder()
    path = folder / f"{name}-{hashlib.sha256(_maker() + key.encode()).hexdigest()[:24]}{_SUFFIX}"
    if not (data := _read(path)):
        with ExitStack() as held:
            with suppress(OSError):  # The lock only spares a second process the work.
                held.enter_context(FileLock(f"{path}.lock"))
            if not (data := _read(path)):
                data = msgspec.msgpack.encode(made := make())
                if made:  # A failure may pass, so it is not kept.
                    _write(path, data)
    return msgspec.msgpack.decode(data, type=kind)

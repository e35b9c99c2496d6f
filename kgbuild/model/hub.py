"""A base encoder's files: in a folder, in the Hugging Face cache, or on the hub the first time."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub
from safetensors import SafetensorError

from kgbuild.errors import KgbuildError
from kgbuild.pipeline import Settings

log = logging.getLogger(__name__)

_FILES = ["config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json"]


def _folder(settings: Settings) -> Path:
    if Path(settings.encoder).is_dir():
        return Path(settings.encoder)
    name, revision = settings.encoder, settings.revision
    cached = [
        huggingface_hub.try_to_load_from_cache(name, file, revision=revision)
        for file in ("config.json", "model.safetensors", "tokenizer.json")
    ]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    log.info("Downloading the encoder %s. This is needed once.", name)
    return Path(huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=_FILES))


@contextmanager
def encoder_folder(settings: Settings) -> Iterator[Path]:
    """A failure to read from it is reported as the encoder's."""
    huggingface_hub.logging.set_verbosity_error()
    try:
        yield _folder(settings)
    except (OSError, ValueError, SafetensorError) as error:
        raise KgbuildError(
            f"Cannot load the encoder {settings.encoder}: {str(error).splitlines()[0][:160]}\n"
            "It is downloaded from huggingface.co once. Check the name and your connection, or "
            "set HF_HOME to a cache that has it."
        ) from error


def encoder_version(settings: Settings) -> str:
    """Changes with the encoder's files, which are too large to hash at every start."""
    with encoder_folder(settings) as folder:
        files = sorted(path.resolve() for path in folder.iterdir() if path.is_file())
        return repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])

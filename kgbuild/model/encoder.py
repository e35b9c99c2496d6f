"""Loads a base encoder from the Hugging Face cache, or from the hub the first time."""

import logging
from pathlib import Path
from typing import Any

import huggingface_hub
import transformers
from huggingface_hub import snapshot_download
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoTokenizer

from kgbuild.errors import KgbuildError
from kgbuild.pipeline import Settings

log = logging.getLogger(__name__)

_FILES = ["config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json"]


def _folder(settings: Settings) -> str | Path:
    if Path(settings.encoder).is_dir():
        return settings.encoder
    name, revision = settings.encoder, settings.revision
    cached = [
        huggingface_hub.try_to_load_from_cache(name, file, revision=revision)
        for file in ("config.json", "model.safetensors", "tokenizer.json")
    ]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    log.info("Downloading the encoder %s. This is needed once.", name)
    return snapshot_download(name, revision=revision, allow_patterns=_FILES)


def load_encoder(settings: Settings) -> tuple[Any, Any]:
    """The tokenizer and the network."""
    transformers.logging.set_verbosity_error()
    huggingface_hub.logging.set_verbosity_error()
    try:
        folder = _folder(settings)
        config = AutoConfig.from_pretrained(folder)
        config.attention_probs_dropout_prob = 0.0  # It would rule out torch's fused attention.
        network = AutoModel.from_pretrained(folder, config=config, use_safetensors=True)
        return AutoTokenizer.from_pretrained(folder), network
    except (OSError, ValueError, SafetensorError) as error:
        raise KgbuildError(
            f"Cannot load the encoder {settings.encoder}: {str(error).splitlines()[0][:160]}\n"
            "It is downloaded from huggingface.co once. Check the name and your connection, or "
            "set HF_HOME to a cache that has it."
        ) from error

"""An encoder's pieces and their vectors, ready in a twentieth of a second.

A tokenizer of 250,000 pieces takes a second to load, so each text gets a small one of just the
pieces that occur in it, which splits it the same. The vectors stay in the encoder's own file.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import ml_dtypes
import numpy as np
from msgspec import Struct
from tokenizers import Tokenizer
from tokenizers.models import Unigram

from kgbuild.model.arrays import Array, padded
from kgbuild.model.cache import cached
from kgbuild.model.hub import encoder_folder, encoder_version
from kgbuild.pipeline import Settings

_TYPES = {"F32": np.float32, "F16": np.float16, "BF16": ml_dtypes.bfloat16}


class Encoded(NamedTuple):
    ids: list[int]
    types: list[int]
    offsets: list[tuple[int, int]]
    sides: list[int | None]
    """0 in the first text, 1 in the second, and None for a special piece."""


class _Parts(Struct):
    tokenizer: str
    special: dict[str, int]
    """By role, such as `cls`."""
    pieces: list[str] = []
    """Those taken out of a Unigram tokenizer."""
    scores: list[float] = []


def _take_apart(settings: Settings) -> _Parts:
    from transformers import AutoTokenizer

    with encoder_folder(settings) as folder:
        loaded = AutoTokenizer.from_pretrained(folder)
    roles = {role: getattr(loaded, f"{role}_token_id") for role in ("cls", "sep", "mask", "unk")}
    special = {role: piece for role, piece in roles.items() if piece is not None}
    whole = json.loads(loaded.backend_tokenizer.to_str()) | {"padding": None, "truncation": None}
    model, added = whole["model"], whole["added_tokens"]
    if model["type"] != "Unigram" or model["byte_fallback"] or not all(t["special"] for t in added):
        return _Parts(json.dumps(whole), special)
    pieces, scores = map(list, zip(*model["vocab"], strict=True))
    for token in added:  # Users' text never holds a special piece.
        pieces[token["id"] : token["id"] + 1] = [""]
    # An unknown character's score follows from the lowest one.
    model |= {"vocab": [["", min(scores)]], "unk_id": 0}
    return _Parts(json.dumps(whole | {"added_tokens": []}), special, pieces, scores)


def _table(folder: Path) -> Array:
    """The table with the most rows, mapped from its safetensors file."""
    found = []
    for path in folder.glob("*.safetensors"):
        with path.open("rb") as file:
            header = json.loads(file.read(size := int.from_bytes(file.read(8), "little")))
        for name, tensor in header.items():
            if "embed" in name and tensor["dtype"] in _TYPES:
                start = 8 + size + tensor["data_offsets"][0]
                found.append(
                    np.memmap(path, _TYPES[tensor["dtype"]], "r", start, tuple(tensor["shape"]))
                )
    return np.asarray(max(found, key=len))


class Vocabulary:
    def __init__(self, settings: Settings, version: str) -> None:
        parts = cached("tokenizer", version, lambda: _take_apart(settings), _Parts)
        self.special, self._settings, self._scores = parts.special, settings, parts.scores
        self._tokenizer = Tokenizer.from_str(parts.tokenizer)
        self._tokenizer.encode_special_tokens = True
        self._ids = dict(zip(parts.pieces, range(len(parts.pieces)), strict=True))
        self._longest = max(map(len, parts.pieces), default=0)
        self._unknown = "", min(parts.scores, default=0)
        self.word = lru_cache(maxsize=100_000)(self._word)

    def _model(self, words: list[str]) -> Unigram:
        if not self._ids:
            return self._tokenizer.model
        stretches = {
            word[start:end]
            for word in words
            for start in range(len(word))
            for end in range(start + 1, min(start + self._longest, len(word)) + 1)
        }
        found = [(text, self._scores[self._ids[text]]) for text in stretches if text in self._ids]
        return Unigram([self._unknown, *found], 0)

    def _id(self, text: str, own: int) -> int:
        return self._ids.get(text, self.special["unk"]) if self._ids else own

    def encode(self, *texts: str) -> Encoded:
        """One text or a pair, with the special pieces around them."""
        whole = tokenizer = self._tokenizer
        if self._ids:
            steps = {
                s: getattr(whole, s) for s in ("normalizer", "pre_tokenizer", "post_processor")
            }
            plain = map(whole.normalizer.normalize_str, texts) if whole.normalizer else texts
            words = [word for t in plain for word, _ in whole.pre_tokenizer.pre_tokenize_str(t)]
            tokenizer = Tokenizer(self._model(words))
            for name, step in steps.items():
                setattr(tokenizer, name, step)
        found = tokenizer.encode(*texts)
        pieces = zip(found.tokens, found.ids, sides := found.sequence_ids, strict=True)
        ids = [own if side is None else self._id(text, own) for text, own, side in pieces]
        return Encoded(ids, found.type_ids, found.offsets, sides)

    def _word(self, word: str, after_space: bool) -> list[int]:
        """A word by itself, because SentencePiece's own pieces cross Japanese word boundaries."""
        if isinstance(self._tokenizer.model, Unigram) and not after_space:
            ids = [self._id(piece.value, piece.id) for piece in self._model([word]).tokenize(word)]
        else:
            found = self.encode(word)
            ids = [piece for piece, side in zip(found.ids, found.sides, strict=True) if side == 0]
        return ids[: len(word) + 1] or [self.special["unk"]]

    @cached_property
    def _vectors(self) -> Array:
        with encoder_folder(self._settings) as folder:
            return _table(folder)

    def vectors(self, pieces: Array) -> Array:
        return self._vectors[pieces].astype(np.float32, copy=False)

    def inputs(self, rows: Iterable[Sequence[int]]) -> dict[str, Array]:
        """An encoder's inputs for rows of pieces."""
        pieces = padded(rows, -1)
        return {"vectors": self.vectors(pieces.clip(0)), "present": (pieces >= 0).astype(np.int64)}


_loaded = lru_cache(maxsize=4)(Vocabulary)


def vocabulary_of(settings: Settings) -> Vocabulary:
    """Parts with one encoder share it."""
    return _loaded(Settings(settings.encoder, settings.revision), encoder_version(settings))

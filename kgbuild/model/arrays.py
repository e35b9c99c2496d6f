"""Batches as numpy arrays, which both runtimes take."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
LIKE_LENGTH = 0.8
"""A shorter row goes in another batch, which costs less than its padding."""


def padded(rows: Iterable[ArrayLike], value: int) -> Array:
    """Rows of whole numbers, filled up to the longest."""
    arrays = [np.asarray(row, np.int64) for row in rows]
    batch = np.full((len(arrays), *max(array.shape for array in arrays)), value, np.int64)
    for row, array in zip(batch, arrays, strict=True):
        if len(array):
            row[: len(array)] = array
    return batch


def by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """The rows' numbers, longest first, in batches of like length and at most `size` in all."""
    batch: list[int] = []
    for number in sorted(range(len(lengths)), key=lambda n: -lengths[n]):
        longest = lengths[batch[0]] if batch else 0
        if longest * (len(batch) + 1) > size or lengths[number] < LIKE_LENGTH * longest:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch


def sigmoid(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


def softmax(scores: ArrayLike) -> Array:
    odds = np.exp(scores - np.asarray(scores).max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)

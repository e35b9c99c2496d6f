"""Splits for cross-validation."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kgbuild.corpus import SUFFIXES
from kgbuild.errors import KgbuildError
from kgbuild.markup import Markup


class Fold(NamedTuple):
    name: str
    train: list[Markup]
    test: list[Markup]

    @classmethod
    def of(cls, name: str, train: Sequence[Markup], test: list[Markup]) -> Fold:
        """A sentence that stands on both sides is not trained on."""
        tested = {sentence.text for sentence in test}
        return cls(name, [sentence for sentence in train if sentence.text not in tested], test)


def random_folds(sentences: Sequence[Markup], count: int, seed: int) -> list[Fold]:
    if not 2 <= count <= len(sentences):
        raise KgbuildError(f"Cannot make {count} folds. Ask for 2 to {len(sentences)}.")
    shuffled = random.Random(seed).sample(sentences, len(sentences))
    return [Fold.of(str(n + 1), sentences, shuffled[n::count]) for n in range(count)]


def _side(folder: Path, name: str) -> list[Path]:
    named = (path for path in sorted(folder.glob("*")) if path.stem.lower() == name)
    return [path for path in named if path.is_dir() or path.suffix.lower() in SUFFIXES]


def given_folds(
    path: Path, extra: Sequence[Markup], read: Callable[[list[Path]], list[Markup]]
) -> Iterator[Fold]:
    """The folder is one fold, or holds one in each subfolder. `extra` is trained on in all."""
    folders = [
        folder
        for folder in ([path] if _side(path, "test") else sorted(path.glob("*")))
        if _side(folder, "train") and _side(folder, "test")
    ]
    if not folders:
        raise KgbuildError(
            f"{path}: no fold here. Give a number, or a folder that has `train` and `test` "
            "(files or folders) in itself or in each subfolder."
        )
    for folder in folders:
        train, test = (read(_side(folder, side)) for side in ("train", "test"))
        yield Fold.of(folder.resolve().name, [*train, *extra], test)

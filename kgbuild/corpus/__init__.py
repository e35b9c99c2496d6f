"""Annotated corpora on disk."""

from collections.abc import Sequence
from pathlib import Path

from kgbuild.corpus.brat import read_brat
from kgbuild.corpus.dygie import read_dygie
from kgbuild.errors import KgbuildError
from kgbuild.markup import Markup


def read_corpus(paths: Sequence[Path]) -> list[Markup]:
    """The sentences of DyGIE++ files, brat files and folders of brat files."""
    sentences: list[Markup] = []
    for path in paths:
        files = (
            sorted(f for f in path.rglob("*") if f.suffix.lower() == ".ann")
            if path.is_dir()
            else [path]
        )
        found = [
            s for f in files for s in (read_brat if f.suffix.lower() == ".ann" else read_dygie)(f)
        ]
        if not found:
            raise KgbuildError(
                f"{path}: no annotated sentence. Give a folder of brat files or a DyGIE++ file."
            )
        sentences += found
    return sentences

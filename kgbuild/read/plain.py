"""Plain text."""

from collections.abc import Iterator
from itertools import groupby

from kgbuild.read.blocks import Block, Paragraph, lines_of


def blocks(source: str) -> Iterator[Block]:
    for filled, lines in groupby(lines_of(source), lambda line: bool(line.plain.strip())):
        if filled:
            yield Paragraph(list(lines))

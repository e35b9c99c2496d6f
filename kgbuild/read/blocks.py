"""What each format's reader hands on, and the reader of plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from kgbuild.text import Text

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: Text


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Lines with no blank one between them. They may still hold titles and numbered items."""

    lines: list[Text]
    bullet: str = ""
    """The marker of the format's own list item that this paragraph opens."""
    depth: int = 0
    """How many of the format's own lists enclose it."""


@dataclass(frozen=True, slots=True)
class Row:
    cells: list[Text]
    headers: list[Text]


Block = Heading | Paragraph | Row


def lines_of(source: str) -> list[Text]:
    return [Text.of(line[1], line.start()) for line in _LINE.finditer(source)]


def paragraphs(lines: list[Text]) -> Iterator[Paragraph]:
    for filled, group in groupby(lines, lambda line: bool(line.plain.strip())):
        if filled:
            yield Paragraph(list(group))


def plain_blocks(source: str) -> Iterator[Block]:
    return paragraphs(lines_of(source))

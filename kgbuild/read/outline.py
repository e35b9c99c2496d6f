"""Gives each sentence its place: its headings, and the block that its list hangs from."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from kgbuild.document import Cell, Sentence
from kgbuild.language.script import normalise
from kgbuild.language.sentences import split_sentences
from kgbuild.read.blocks import Block, Heading, Paragraph, Row
from kgbuild.read.lines import CAPTION, Item, items
from kgbuild.text import Text

BAR = " | "
ARTICLE = CAPTION + 1


class OpenList(NamedTuple):
    style: str
    depth: int
    parent: int | None
    marker: str
    """Its latest item's."""


def _restarts(marker: str, previous: str) -> bool:
    """Whether a number is the first of a list. イ is, in イロハ, but not after ア."""
    number = marker.strip("().、,")
    return number in ("1", "一", "ア", "a") or (number == "イ" and "ア" not in previous)


class Outline:
    def __init__(self) -> None:
        self.headings: dict[int, str] = {}
        self.lists: list[OpenList] = []
        self.previous: int | None = None
        self.was_item = False
        self.introduction: tuple[int, int] | None = None
        """The level of those subheadings, and the block before the first."""

    @property
    def section(self) -> tuple[str, ...]:
        return tuple(self.headings.values())

    def enter(self, level: int, title: str) -> None:
        # A lead-in holds for the lists under the subheadings that follow it at once.
        if self.previous is not None and not self.lists and level > max(self.headings, default=0):
            self.introduction = level, self.previous
        elif self.introduction and level < self.introduction[0]:
            self.introduction = None
        self.headings = {n: text for n, text in self.headings.items() if n < level}
        self.headings[level] = title
        self.lists, self.previous = [], self.introduction[1] if self.introduction else None

    def place(self, item: Item) -> int | None:
        """The item's parent: its list's, or for a new list the block before it."""
        if item.style == "article":
            # A caption on a line of its own names just the article that follows it.
            if ARTICLE in self.headings:
                self.headings.pop(CAPTION, None)
            self.enter(ARTICLE, item.marker)
            return None
        if item.style == "note":
            return None
        if not item.style:
            # Numbers may carry on after a paragraph; bullets start anew.
            self.lists = [
                o for o in self.lists if "bullet" not in o.style or 0 < o.depth <= item.depth
            ]
            return None
        parent = self.previous
        for index, opened in enumerate(self.lists):
            if (opened.style, opened.depth) == (item.style, item.depth):
                del self.lists[index:]
                parent = self.previous if _restarts(item.marker, opened.marker) else opened.parent
                if item.marker == opened.marker and (
                    item.depth or self.was_item
                ):  # Markdown allows 1. 1. 1.
                    parent = opened.parent
                break
        else:
            # A statute's second paragraph, whose first has no number.
            if item.style == "digit" and not _restarts(item.marker, ""):
                self.lists, parent = [], None
        self.lists.append(OpenList(item.style, item.depth, parent, item.marker))
        return parent


def _row(row: Row) -> tuple[Text, tuple[Cell, ...]]:
    texts, cells, start = [normalise(cell) for cell in row.cells], [], 0
    for text, header in zip_longest(texts, row.headers):
        if text:
            cells.append(Cell(start, start + len(text), normalise(header).plain if header else ""))
            start += len(text) + len(BAR)
    return Text.join(texts, BAR), tuple(cells)


def sentences(blocks: Iterable[Block]) -> Iterator[Sentence]:
    outline = Outline()
    parts = (part for b in blocks for part in (items(b) if isinstance(b, Paragraph) else [b]))
    for number, part in enumerate(parts):
        if isinstance(part, Heading):
            outline.enter(part.level, normalise(part.text).plain)
        elif isinstance(part, Row):
            text, cells = _row(part)
            if text:
                yield Sentence(text, number, outline.previous, outline.section, cells=cells)
        elif part.text or part.style:
            parent = outline.place(part)
            marker = "" if part.style == "article" else part.marker
            for text in split_sentences(part.text):
                yield Sentence(text, number, parent, outline.section, marker)
            if part.style != "note":
                outline.previous, outline.was_item = number, bool(part.style)

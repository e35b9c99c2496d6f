"""A page's characters, as lines. They keep the order of drawing, which follows the columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from kgbuild.language.script import standard
from kgbuild.read.convert.parts import BULLET, WIDE

_LOOK_ALIKE = re.compile("[⺀-⿕ﬀ-ﬆ︐-︙︰-﹈]")
_SYMBOL = re.compile("^[\ue000-\uf8ff]")
"""Word draws its bullets from fonts of symbols."""
_KANA = re.compile("[ぁ-ヿ]")
_WIDE = re.compile(WIDE)
_UNBREAKABLE = re.compile(
    r"[(（「『]*(?:[!-~‘’“”£]+|.)[、。，．・)）」』ーぁぃぅぇぉっゃゅょァィゥェォッャュョ]*"
)


class Box(NamedTuple):
    """Lines run from `start` to `end`, and follow each other from `top` to `bottom`."""

    start: float
    end: float
    top: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        starts, ends, tops, bottoms = zip(*boxes, strict=True)
        return cls(min(starts), max(ends), min(tops), max(bottoms))

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def turned(self) -> Box:
        """As it lies for vertical writing, which runs down, and then to the left."""
        return Box(self.top, self.bottom, -self.end, -self.start)


class Glyph(NamedTuple):
    text: str
    box: Box
    size: float


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    """In the direction of writing."""
    place: Box
    """On the paper."""
    size: float
    first_word: float
    """The room that its first word would have needed on the line before."""


def glyphs_of(characters: Iterable[dict[str, Any]]) -> list[Glyph]:
    """Without slanted watermarks, ruby readings, and the second strike of mock bold type."""
    found: dict[tuple[str, int, int], Glyph] = {}
    for c in characters:
        a, b = sorted(map(abs, c["matrix"][:2]))
        x, y = round(c["x0"]), round(c["top"])
        near = ((c["text"], x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
        if c["text"] and a <= b / 5 and not any(key in found for key in near):
            text = _LOOK_ALIKE.sub(lambda old: standard(old[0]), c["text"])
            size = c["height"] if c["upright"] else c["width"]
            found[c["text"], x, y] = Glyph(text, Box(c["x0"], c["x1"], c["top"], c["bottom"]), size)
    glyphs = list(found.values())
    usual = median(glyph.size for glyph in glyphs) if glyphs else 0
    small = [glyph for glyph in glyphs if glyph.size < 0.62 * usual and glyph.text.strip()]
    # Small print has kanji too, and readings have none.
    prints = {round(g.size, 1) for g in small if _WIDE.match(g.text) and not _KANA.match(g.text)}
    ruby = {g for g in small if _KANA.match(g.text) and round(g.size, 1) not in prints}
    return [glyph for glyph in glyphs if glyph not in ruby]


def is_vertical(glyphs: list[Glyph]) -> bool:
    across = sum(abs(a.box.middle - b.box.middle) < a.size / 2 for a, b in pairwise(glyphs))
    return across < len(glyphs) / 3 and len(glyphs) > 5


def _line(glyphs: list[Glyph], vertical: bool) -> Line:
    boxes = [glyph.box.turned() if vertical else glyph.box for glyph in glyphs]
    # Neither one large initial nor many words in a smaller font change a line's size.
    size = sorted((glyph.size for glyph in glyphs), reverse=True)[min(2, len(glyphs) // 2)]
    pieces = [glyphs[0].text]
    for (before, after), (left, right) in zip(pairwise(glyphs), pairwise(boxes), strict=True):
        gap, pair = (right.start - left.end) / size, before.text + after.text
        # Many PDFs draw no spaces. Japanese has a little air around Latin letters without one.
        space = "\u3000" * (gap > 0.6) if _WIDE.search(pair) else " " * (gap > 0.15)
        pieces.append(after.text if any(map(str.isspace, pair)) else space + after.text)
    text = re.sub(" +", " ", _SYMBOL.sub(BULLET, "".join(pieces)))
    word = _UNBREAKABLE.match(text)
    last = boxes[min(word.end() if word else 1, len(boxes)) - 1]
    place = Box.around(glyph.box for glyph in glyphs)
    return Line(text, Box.around(boxes), place, round(size, 1), last.end - boxes[0].start)


def _shares_line(before: Glyph, after: Glyph, vertical: bool) -> bool:
    def is_level(a: Box, b: Box) -> bool:
        return abs(a.middle - b.middle) < 0.6 * max(before.size, after.size)

    a, b = before.box, after.box
    if not vertical:
        return is_level(a, b)
    # Numbers and running heads lie across a vertical page.
    return is_level(a.turned(), b.turned()) or (is_level(a, b) and a.start < b.start)


def lines_of(glyphs: list[Glyph], vertical: bool) -> Iterator[Line]:
    runs: list[list[Glyph]] = []
    for glyph in glyphs:
        if runs and _shares_line(runs[-1][-1], glyph, vertical):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    for run in runs:
        # A line is often drawn font by font.
        run.sort(key=lambda glyph: glyph.box.top if vertical else glyph.box.start)
        if inked := [n for n, glyph in enumerate(run) if glyph.text.strip() and glyph.size]:
            yield _line(run[inked[0] : inked[-1] + 1], vertical)

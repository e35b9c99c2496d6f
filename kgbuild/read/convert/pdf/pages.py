"""Reads a page into lines and tables, and takes off what the margins of all pages repeat."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pdfplumber.page

from kgbuild.language.script import plain
from kgbuild.read.convert.parts import Table
from kgbuild.read.convert.pdf.flow import Page
from kgbuild.read.convert.pdf.lines import Box, Glyph, Line, glyphs_of, is_vertical, lines_of
from kgbuild.read.convert.pdf.tables import holds, table_of
from kgbuild.read.lines import is_sentence, marker_of

_MARGIN = 0.13
"""The share of a page's height, at the top and at the bottom, where running heads stand."""
_PAGE_NUMBER = re.compile(
    r"[-–—―‐−(\[ ]*(?:page|p\.)? ?(?:\d{1,4}|[ivx]{1,6}|[〇一二三四五六七八九十]{1,4})"
    r"(?: ?(?:/|of) ?\d{1,4})? ?(?:ページ|頁)?[-–—―‐−)\] ]*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,4}")


def read_page(page: pdfplumber.page.Page) -> Page:
    glyphs = glyphs_of(page.chars)
    vertical = is_vertical(glyphs)
    # A box around text is no table.
    tables = [t for t in page.find_tables() if len(t.columns) > 1 and len(t.rows) > 1]
    inside: dict[int, list[Glyph]] = defaultdict(list)
    runs: list[list[Glyph] | int] = []
    for glyph in glyphs:
        homes = (n for n, t in enumerate(tables) if holds(t.bbox, glyph))
        home = next((n for n in homes if any(holds(c, glyph) for c in tables[n].cells)), None)
        if home is not None:
            runs += [home] * (home not in inside)
            inside[home].append(glyph)
        elif runs and isinstance(runs[-1], list):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    content: list[Line | Table] = []
    for run in runs:
        if isinstance(run, list):
            content += lines_of(run, vertical)
        else:
            content.append(table_of(tables[run], inside[run], vertical))
    paper = Box(page.bbox[0], page.bbox[2], page.bbox[1], page.bbox[3])
    return Page(content, paper, vertical, bool(page.images or page.curves))


@dataclass(frozen=True)
class _Outer:
    """A line near the top or the bottom of a page."""

    page: int
    line: Line
    height: int
    """Its distance from the top, or the negative of that from the bottom."""

    def wordings(self) -> set[str]:
        """Its text, and the same with any one number counted from the page's."""
        text = plain(self.line.text)
        if (marker := marker_of(self.line.text)) and marker.lastgroup in ("article", "dotted"):
            return {text}
        return {text} | {
            f"{text[: n.start()]}\t{int(n[0]) - self.page}\t{text[n.end() :]}"
            for n in _NUMBER.finditer(text)
        }


def _outer(pages: list[Page]) -> Iterator[_Outer]:
    for number, page in enumerate(pages):
        margin = _MARGIN * (page.paper.bottom - page.paper.top)
        for line in page.lines:
            if line.place.bottom < page.paper.top + margin:
                yield _Outer(number, line, round(line.place.middle - page.paper.top))
            elif line.place.top > page.paper.bottom - margin:
                yield _Outer(number, line, round(line.place.middle - page.paper.bottom))


def without_margins(pages: list[Page], body_size: float) -> list[Page]:
    """A height holds running heads if most lines at that height recur on other pages."""
    outer = [o for o in _outer(pages) if o.line.size < 1.1 * body_size or len(pages) > 3]
    seen: dict[str, set[int]] = defaultdict(set)
    for one in outer:
        for wording in one.wordings():
            seen[wording].add(one.page)
    recurs: dict[int, list[bool]] = defaultdict(list)
    for one in outer:
        is_repeated = any(len(seen[wording]) > 1 for wording in one.wordings())
        for height in range(one.height - 6, one.height + 7):
            recurs[height].append(is_repeated)

    def is_running(one: _Outer) -> bool:
        places = [line.place for line in pages[one.page].lines]
        is_outermost = all(p.bottom > one.line.place.top for p in places) or all(
            p.top < one.line.place.bottom for p in places
        )
        if is_outermost and _PAGE_NUMBER.fullmatch(plain(one.line.text)):
            return True
        # A sentence that opens every page is still part of the text.
        is_rule = is_sentence(one.line.text) or one.line.text.endswith((".", ":"))
        others = (place for place in places if place is not one.line.place)
        is_close = any(abs(p.middle - one.line.place.middle) < 2.2 * body_size for p in others)
        if is_rule and is_close and one.line.size > 0.95 * body_size:
            return False
        return 2 * sum(recurs[one.height]) > max(len(recurs[one.height]), len(pages) / 2)

    running = {id(one.line) for one in outer if is_running(one)}
    return [replace(p, content=[c for c in p.content if id(c) not in running]) for p in pages]

"""Joins lines into paragraphs, across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from kgbuild.language.script import language_of
from kgbuild.read.convert.parts import WIDE, Table
from kgbuild.read.convert.pdf.lines import Box, Line
from kgbuild.read.lines import is_wrapped, marker_of, title_of

BULLETED = re.compile(r"([•◦▪‣⁃∙–]|o(?= ))\s*(?=\S)")
_STOP = re.compile(r"[。．.!?:][)）」』’”\"]*$")
_WIDE = re.compile(WIDE)
_HYPHENATED = re.compile(r"([A-Za-z]+)[-‐\u00ad]$")
_LETTERS = re.compile("[a-z]+")


@dataclass(frozen=True)
class Page:
    content: list[Line | Table]
    paper: Box
    is_vertical: bool
    has_pictures: bool

    @property
    def lines(self) -> list[Line]:
        return [line for line in self.content if isinstance(line, Line)]


@dataclass
class Run:
    """The lines of one paragraph, each with its page's number."""

    lines: list[Line] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)


def _is_word(word: str) -> bool:
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(word.lower()))


def joined(lines: Iterable[str]) -> str:
    """A hyphen at a line's end goes if the word is known without it."""
    pieces = [""]
    for line in lines:
        head, tail = _HYPHENATED.search(pieces[-1]), _LETTERS.match(line)
        if head and tail and (head[0][-1] == "\u00ad" or _is_word(head[1] + tail[0])):
            pieces[-1] = pieces[-1][:-1]
        elif pieces[-1] and not _WIDE.search(pieces[-1][-1] + line[0]):
            pieces.append("" if re.search(r"\w[-‐]$", pieces[-1]) else " ")
        pieces.append(line)
    return "".join(pieces)


def _same_size(a: Line, b: Line) -> bool:
    return abs(a.size - b.size) <= 0.06 * a.size


def _step(a: Line, b: Line) -> float:
    """How far `b` lies below `a`, in font sizes."""
    return (b.box.bottom - a.box.bottom) / a.size


def _fills(line: Line, following: Line, edge: float) -> bool:
    """Whether the following line's first word had no room on this one."""
    return line.box.end + following.first_word + 1.1 * line.size > edge


def _edges(page: Page) -> Iterator[tuple[int, tuple[float, float]]]:
    """For each line, how far the page lets it run, and how far its neighbours do."""
    lines = page.lines
    paper = page.paper.turned() if page.is_vertical else page.paper
    if lines:
        block = Box.around(line.box for line in lines)
        edge = max(block.end, paper.end - (block.start - paper.start))
    for n, line in enumerate(lines):
        near = (other.box for other in lines[max(n - 4, 0) : n + 5] if _same_size(line, other))
        yield id(line), (edge, max(box.end for box in near if box.start <= line.box.end))


class Flow:
    def __init__(self, pages: list[Page], body_size: float) -> None:
        self.pages, self.body_size = pages, body_size
        self.edges = dict(edge for page in pages for edge in _edges(page))
        steps = Counter(
            round(_step(a, b), 1)
            for page in pages
            for a, b in pairwise(page.lines)
            if _step(a, b) > 0.5 and _fills(a, b, self.edges[id(a)][1]) and not _STOP.search(a.text)
        )
        self.leading = max(steps, key=steps.__getitem__, default=1.2)
        """The usual step from a wrapped line to the next."""

    def _opens_item(self, run: Run, line: Line, is_ended: bool) -> bool:
        """A number or bracket may also stand first only because the line before was full."""
        marker, first = marker_of(line.text), run.lines[0]
        if BULLETED.match(line.text) and (is_ended or not line.text.startswith("–")):
            return True
        if is_ended or not marker:
            return is_ended and bool(marker or title_of(line.text))
        is_sibling = marker_of(first.text) and line.box.start < first.box.start + line.size / 2
        return "\u3000" in marker[0] or bool(is_sibling and marker[0][-1].isspace())

    def _continues(self, run: Run, line: Line, page: int) -> bool:
        last = run.lines[-1]
        is_ended = bool(_STOP.search(last.text))
        if not _same_size(last, line) or self._opens_item(run, line, is_ended):
            return False
        edge, nearby = self.edges[id(last)]
        is_below = page == run.pages[-1] and _step(last, line) > 0
        is_apart = is_below and _step(last, line) > 1.2 * self.leading
        if is_ended:
            shift = (line.box.start - last.box.start) / line.size
            is_first = len(run.lines) == 1
            is_hanging = is_first and (marker_of(last.text) or BULLETED.match(last.text))
            is_indented = (shift > 0.5 and not is_hanging) or (shift < -0.5 and not is_first)
            is_aligned = not is_indented or abs(shift) > 8  # That far off, it is in another column.
            return _fills(last, line, nearby) and is_aligned and not is_apart
        if language_of(last.text + line.text) == "en" and line.text[0].islower():
            return not is_apart or _fills(last, line, nearby)
        if _fills(last, line, edge) and not is_apart:
            return True
        if is_apart and (language_of(line.text) == "en" or not _fills(last, line, edge)):
            return False
        return _fills(last, line, nearby) and is_wrapped(last.text, line.text, has_stops=True)

    def runs(self) -> list[tuple[int, Run | Table]]:
        """Paragraphs and tables, each with the page that it starts on."""
        found: list[tuple[int, Run | Table]] = []
        for number, page in enumerate(self.pages, 1):
            for position, part in enumerate(page.content):
                if isinstance(part, Table):
                    found.append((number, part))
                    continue
                back = len(found) - 1
                may_resume = not position and part.size < 1.06 * self.body_size
                while may_resume and back > 0 and _is_note(found[back][1], part):
                    back -= 1
                run = found[back][1] if found else None
                if isinstance(run, Run) and self._continues(run, part, number):
                    # It passes the footnotes that broke into it. Pages must stay in order.
                    found[back:] = [(run.pages[0], r) for _, r in [*found[back + 1 :], found[back]]]
                else:
                    found.append((number, run := Run()))
                run.lines.append(part)
                run.pages.append(number)
        return found


def _is_note(run: Run | Table, line: Line) -> bool:
    return isinstance(run, Run) and run.lines[0].size < 0.94 * line.size

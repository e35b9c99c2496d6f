r"""The stored text of a converted document, and its reader.

A blank line ends a block. A tab always marks structure and is never the author's, so nothing is
escaped and a quote holds the author's words alone:

    ##\tA heading
    A paragraph
    \t(1)\tA list item, with one tab before its label for each list around it
    =\tA header |\tanother
    |\tA cell |\tanother

A form feed stands before the first sentence that starts on a page.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from kgbuild.document import Sentence
from kgbuild.read.blocks import Block, Heading, Paragraph, Row, lines_of, paragraphs
from kgbuild.read.lines import marker_of, title_of
from kgbuild.text import Text

HEADING, HEADER, ROW, BETWEEN_CELLS, PAGE = "#", "=", "|", " |\t", "\f"
_PREFIX = re.compile(r"\f*(?:(?P<depth>\t*)(?P<label>[^\t]*)\t)?")
_VALUE = re.compile(r"[\d。]|\.$")


def _cells(line: Text) -> list[Text]:
    sizes = [len(cell) for cell in line.plain.split(BETWEEN_CELLS)]
    starts = accumulate((size + len(BETWEEN_CELLS) for size in sizes), initial=0)
    return [line[start : start + size] for start, size in zip(starts, sizes, strict=False)]


def _split(line: Text) -> tuple[int, Text, Text]:
    """A line's depth, its label, and the rest."""
    prefix = _PREFIX.match(line.plain)
    assert prefix
    return len(prefix["depth"] or ""), line[slice(*prefix.span("label"))], line[prefix.end() :]


def _rows(lines: list[Text]) -> Iterator[Row]:
    headers: list[Text] = []
    for number, (_, label, rest) in enumerate(map(_split, lines)):
        cells = _cells(rest)
        if label.plain == HEADER:
            headers = cells
            continue
        yield Row(cells, headers)
        # A first row of mere names may be a header that its format does not mark.
        if not number and not any(_VALUE.search(cell.plain) for cell in cells):
            headers = cells


def blocks(source: str) -> Iterator[Block]:
    for paragraph in paragraphs(lines_of(source)):
        first, *others = paragraph.lines
        depth, label, rest = _split(first)
        if label and not depth and label.plain.startswith(HEADING):
            yield Heading(len(label), rest)
        elif label and not depth:
            yield from _rows(paragraph.lines)
        elif len(label) > 1 or label.plain.isalnum():
            # A number that Word made is read as a typed one is.
            typed = Text.join([label, rest], "\u3000")
            is_known = marker_of(typed.plain) or title_of(typed.plain)
            yield Paragraph(
                [typed if is_known else rest, *others], "" if is_known else label.plain, depth
            )
        else:
            yield Paragraph([rest, *others], label.plain, depth)


def paged(sentences: Iterable[Sentence], source: str) -> Iterator[Sentence]:
    breaks = [found.start() for found in re.finditer(PAGE, source)]
    return (replace(s, page=bisect_right(breaks, s.text.span()[0]) or None) for s in sentences)

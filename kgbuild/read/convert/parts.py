"""What every converter hands on, and how it is written as stored text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from kgbuild.language.script import JAPANESE, normalise
from kgbuild.language.sentences import split_sentences
from kgbuild.read.layout import BETWEEN_CELLS, HEADER, HEADING, PAGE, ROW
from kgbuild.read.lines import marker_of
from kgbuild.text import Text

BULLET = "•"
WIDE = f"[{JAPANESE}\u3000-〿！-￮]"
"""A character of a script that puts no space between words."""
MAX_COLUMNS = 200
_BLANKS = re.compile(r"(?:[^\S\n\u3000]|[\x00-\x09\x0b-\x1f\ud800-\udfff])+")
_WIDE_BREAK = re.compile(f"(?<={WIDE})\n(?={WIDE})")


@dataclass(frozen=True)
class Passage:
    """A paragraph, list item or heading. Its text keeps only the author's own line breaks."""

    text: str
    label: str = ""
    """The number or bullet that its format adds."""
    depth: int = 0
    level: int = 0
    """A heading's, from 1."""
    breaks: tuple[int, ...] = ()
    """Where in its text new pages start."""


@dataclass(frozen=True)
class Cell:
    parts: list[Part]
    columns: int = 1
    rows: int = 1
    is_header: bool = False
    is_continued: bool = False
    """Whether it is the lower part of the cell above."""


@dataclass(frozen=True)
class Table:
    rows: list[list[Cell]]


class NewPage:
    pass


Part = Passage | Table | NewPage


def count(value: str | None, default: int = 1) -> int:
    """The number in an attribute."""
    return int(value) if value and re.fullmatch(r"\s*\d{1,6}\s*", value) else default


def _lines(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, _BLANKS.sub(" ", text).split("\n"))))


def _one_line(text: str) -> str:
    return _WIDE_BREAK.sub("", _lines(text)).replace("\n", " ")


def _words(cell: Cell) -> str:
    passages = (part for part in cell.parts if isinstance(part, Passage))
    return " ".join(filter(None, (_one_line(f"{p.label} {p.text}") for p in passages)))


def _grid(rows: list[list[Cell]]) -> Iterator[list[str]]:
    """Each row holds the cells that reach down into it, so that it can be read alone."""
    hanging: dict[int, tuple[int, str]] = {}
    above: dict[int, str] = {}
    for number, cells in enumerate(rows):
        row = {column: text for column, (end, text) in hanging.items() if number < end}
        column = 0
        for cell in cells:
            while column in row:
                column += 1
            text = _words(cell) or (above.get(column, "") if cell.is_continued else "")
            for _ in range(max(min(cell.columns, MAX_COLUMNS - column), 1)):
                row[column], hanging[column] = text, (number + cell.rows, text)
                column, text = column + 1, text if cell.is_header else ""
        above = row
        yield [row.get(column, "") for column in range(max(row, default=-1) + 1)]


def _is_frame(table: Table) -> bool:
    """Whether a table only arranges text on the page."""
    cells = [cell for row in table.rows for cell in row]
    parts = [part for cell in cells for part in cell.parts]
    is_titled = any(isinstance(part, Passage) and part.level for part in parts)
    is_box = max(map(len, table.rows), default=0) < 2 or (
        len(table.rows) == 1 and len(parts) > 2 * len(cells)
    )
    return any(isinstance(part, Table) for part in parts) or (
        (is_box or is_titled) and not any(cell.is_header for cell in cells)
    )


def _numbered(row: list[Cell]) -> list[Part]:
    """A row of a number and its text, as the list item that it is."""
    if len(row) != 2 or not row[1].parts or not isinstance(first := row[1].parts[0], Passage):
        return []
    number = f"{_words(row[0])}\u3000"
    found = marker_of(number)
    if not found or found.end() < len(number) or found.lastgroup == "dotted":
        return []
    return [replace(first, text=number + first.text), *row[1].parts[1:]]


def _table(table: Table) -> Iterator[str]:
    if _is_frame(table):
        yield from write(part for row in table.rows for cell in row for part in cell.parts)
    elif all(items := [_numbered(row) for row in table.rows]):
        yield from write(part for item in items for part in item)
    else:
        rows = _grid(table.rows)
        heads = list(takewhile(lambda row: all(c.is_header for c in row), table.rows[:-1]))
        if names := [next(rows) for _ in heads]:
            columns = range(max(map(len, names)))
            stacks = (dict.fromkeys(row[n] for row in names if n < len(row)) for n in columns)
            yield f"{HEADER}\t{BETWEEN_CELLS.join(' '.join(s).strip() for s in stacks)}\n"
        yield from (f"{ROW}\t{BETWEEN_CELLS.join(row)}\n" for row in rows if any(row))
        yield "\n"


def _with_pages(text: str, breaks: tuple[int, ...]) -> tuple[str, int]:
    """Each mark waits for its sentence's end, so that no quote holds one. Also gives how many
    are left for the next block."""
    if not breaks:
        return text, 0
    starts = [sentence.span()[0] for sentence in split_sentences(normalise(Text.of(text)))]
    places = [next((s for s in starts[1:] if s >= at), None) for at in breaks]
    for place in filter(None, reversed(places)):
        text = text[:place] + PAGE + text[place:]
    return text, places.count(None)


def _passage(passage: Passage) -> str:
    label, text = _one_line(passage.label), _lines(passage.text)
    text, pages = _with_pages(text, passage.breaks)
    # Contracts give their clauses the style of a heading.
    is_clause = text.endswith("。") or (text.endswith((".", ":", ";")) and text.count(" ") > 4)
    if passage.level and text and not is_clause:
        return f"{HEADING * passage.level}\t{_one_line(f'{label} {text}')}\n\n{PAGE * pages}"
    if label or (text and passage.depth):
        text = "\t" * max(passage.depth, 1) + f"{label}\t{text}"
    return text and f"{text}\n\n{PAGE * pages}"


def write(parts: Iterable[Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Table):
            yield from _table(part)
        else:
            yield _passage(part) if isinstance(part, Passage) else PAGE

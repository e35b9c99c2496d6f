"""Ruled tables, and what a page break does to them."""

from dataclasses import replace

import pdfplumber.table

from kgbuild.read.convert.parts import Cell, Passage, Table
from kgbuild.read.convert.pdf.flow import joined
from kgbuild.read.convert.pdf.lines import Box, Glyph, lines_of
from kgbuild.read.lines import is_sentence


def holds(area: tuple[float, ...], glyph: Glyph) -> bool:
    left, top, right, bottom = area
    box = glyph.box
    return left <= (box.start + box.end) / 2 < right and top <= box.middle < bottom


def table_of(found: pdfplumber.table.Table, glyphs: list[Glyph], vertical: bool) -> Table:
    boxes = {area: Box(area[0], area[2], area[1], area[3]) for area in found.cells}
    boxes = {area: box.turned() if vertical else box for area, box in boxes.items()}
    starts, tops = {box.start for box in boxes.values()}, {box.top for box in boxes.values()}
    rows: dict[float, list[Cell]] = {top: [] for top in sorted(tops)}
    for area, box in sorted(boxes.items(), key=lambda pair: pair[1].start):
        lines = lines_of([glyph for glyph in glyphs if holds(area, glyph)], vertical)
        columns = sum(box.start <= start < box.end for start in starts)
        height = sum(box.top <= top < box.bottom for top in tops)
        rows[box.top].append(Cell([Passage(joined(line.text for line in lines))], columns, height))
    return Table(list(rows.values()))


def _text(cell: Cell) -> str:
    return "".join(part.text for part in cell.parts if isinstance(part, Passage))


def _goes_on(above: str, below: str) -> bool:
    is_cut = len(above) > 10 and not is_sentence(above) and below.endswith("。")
    return is_cut or (above[:1].isupper() and below[:1].islower())


def mend(upper: Table, lower: Table) -> None:
    """A row that the next page repeats is the header, and one that the break cut is one row."""
    if list(map(_text, upper.rows[0])) == list(map(_text, lower.rows[0])):
        upper.rows[0] = lower.rows[0] = [replace(cell, is_header=True) for cell in upper.rows[0]]
    first = int(upper.rows[0] is lower.rows[0])
    above, below = upper.rows[-1], lower.rows[first]
    if len(above) == len(below) and all(cell.rows == 1 for cell in below):
        pairs = [(_text(a), _text(b)) for a, b in zip(above, below, strict=True)]
        if any(_goes_on(*pair) for pair in pairs):
            texts = (joined(filter(None, pair)) for pair in pairs)
            upper.rows[-1] = [
                replace(cell, parts=[Passage(text)])
                for cell, text in zip(above, texts, strict=True)
            ]
            del lower.rows[first]

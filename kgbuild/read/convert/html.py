"""Web pages: the main text, as a browser would parse it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from charset_normalizer.utils import any_specified_encoding
from selectolax.lexbor import LexborHTMLParser, LexborNode

from kgbuild.errors import KgbuildError
from kgbuild.files import read_bytes, read_text
from kgbuild.read.convert.numerals import numeral
from kgbuild.read.convert.parts import BULLET, WIDE, Cell, Part, Passage, Table, count
from kgbuild.read.lines import marker_of

_CLUTTER = """script, style, template, noscript, svg, iframe, object, canvas, video, audio, dialog,
    select, textarea, nav, search, rt, rp, del, s, strike, sup > a[href^="#"], [role=navigation],
    [role=banner], [role=contentinfo], [role=search], [role=dialog], [role=menu], #nav, #footer,
    .breadcrumb, .breadcrumbs, #breadcrumb, .mw-editsection, div[title=header], div[title=footer]"""
_HIDDEN = '[hidden], [style*="display:none" i], [style*="display: none" i]'
_CONTENT = "main, [role=main], article, section"
_BLOCKS = re.compile(
    "address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|header|legend|li|main|menu|[ou]l|p|pre|section|summary|table"
)
_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_SUPERSETS = {"shift_jis": "cp932", "euc_jp": "euc_jis_2004", "latin_1": "cp1252"}
"""What pages that declare an encoding are really in."""
_WRAP = re.compile(rf"(?<={WIDE})[ \t]*\n[ \t\n]*(?={WIDE})")
_BREAK = "\0"
"""Stands for a <br>. The parser lets no such character through."""
_GAP = re.compile(r"\0\s*\0")


def _source(path: Path) -> str:
    """A page that was saved again as UTF-8 often still declares its old encoding."""
    data = read_bytes(path)
    declared = any_specified_encoding(data)
    is_utf_8 = data.decode(errors="ignore").encode() == data and b"\x1b$" not in data
    if declared and not is_utf_8:
        with suppress(UnicodeDecodeError):
            return data.decode(_SUPERSETS.get(declared, declared))
    return read_text(path)


def _clutter(page: LexborHTMLParser) -> set[int]:
    def ids(selector: str) -> set[int]:
        return {node.mem_id for node in page.css(selector)}

    frame, headings = ":is(header, footer, aside)", ":is(h1, h2, h3, h4, h5, h6)"
    # A folded panel is hidden only until it is clicked.
    opened = {node.attributes["aria-controls"] for node in page.css("[aria-controls]")}
    hidden = {node.mem_id for node in page.css(_HIDDEN) if not node.id or node.id not in opened}
    return (
        ids(_CLUTTER)
        | hidden - ids("[role=tabpanel], [hidden=until-found]")
        | ids(frame) - ids(f":is({_CONTENT}) {frame}, header:has(h2, h3, h4)")
        | ids("button") - ids(f"{headings} button, button[aria-controls]")
    )


def _labels(items: LexborNode) -> Iterator[tuple[int, str]]:
    number = count(items.attributes.get("start"))
    style = _STYLES.get(items.attributes.get("type") or "", "decimal")
    for item in (child for child in items.iter() if child.tag == "li"):
        number = count(item.attributes.get("value"), number)
        yield item.mem_id, f"{numeral(number, style)}."
        number += 1


class _Reader:
    def __init__(self, clutter: set[int]) -> None:
        self.clutter = clutter
        self.parts: list[Part] = []
        self.words: list[str] = []
        self.label = ""
        """An item's, until its first words come."""

    def _end(self, place: Passage) -> None:
        text = _WRAP.sub("", "".join(self.words)).replace("\n", " ")
        self.words = []
        for lines in filter(str.strip, (p.replace(_BREAK, "\n") for p in _GAP.split(text))):
            # A list whose numbers are typed has a style sheet that hides its own.
            label = BULLET if self.label and marker_of(lines) else self.label
            self.parts.append(replace(place, text=lines, label="" if place.level else label))
            self.label = ""

    def _children(self, node: LexborNode, *tags: str) -> list[LexborNode]:
        return [c for c in node.iter() if c.tag in tags and c.mem_id not in self.clutter]

    def _cell(self, cell: LexborNode, is_header: bool) -> Cell:
        spans = (count(cell.attributes.get(name)) for name in ("colspan", "rowspan"))
        return Cell(_Reader(self.clutter).read(cell), next(spans), next(spans), is_header)

    def _table(self, table: LexborNode) -> None:
        for caption in self._children(table, "caption"):
            self.parts += _Reader(self.clutter).read(caption)
        rows = [
            [
                self._cell(cell, group.tag == "thead" or cell.tag == "th")
                for cell in self._children(row, "td", "th")
            ]
            for group in self._children(table, "thead", "tbody", "tfoot")
            for row in self._children(group, "tr")
        ]
        if table.attributes.get("role") == "presentation":
            self.parts += (part for row in rows for cell in row for part in cell.parts)
        else:
            self.parts.append(Table(rows))

    def read(self, root: LexborNode) -> list[Part]:
        """Without recursion, since unclosed tags nest as deep as the page is long."""
        labels: dict[int, str] = {}
        stack: list[tuple[LexborNode | None, Passage, bool]] = [(None, Passage(""), False)]
        stack.append((root, Passage(""), False))
        while stack:
            node, place, is_verbatim = stack.pop()
            if node is None:
                self._end(place)
                continue
            tag = node.tag or ""
            if node.mem_id in self.clutter:
                continue
            if node.is_text_node or tag == "br":
                text = _BREAK if tag == "br" else node.text_content or ""
                self.words.append(text.replace("\n", _BREAK) if is_verbatim else text)
                continue
            if _BLOCKS.fullmatch(tag):
                self._end(place)
                if tag == "table":
                    self._table(node)
                    continue
                if tag == "li":
                    self.label = labels.get(node.mem_id, BULLET)
                elif tag in ("ol", "ul"):
                    labels.update(_labels(node) if tag == "ol" else ())
                    place = replace(place, depth=place.depth + 1)
                elif tag[-1].isdigit():
                    place = replace(place, level=int(tag[-1]))
                stack.append((None, place, False))
            children = reversed(list(node.iter(include_text=True)))
            stack += ((child, place, is_verbatim or tag == "pre") for child in children)
        return self.parts


def parts(path: Path) -> list[Part]:
    page = LexborHTMLParser(_source(path))
    clutter = _clutter(page)
    mains = [main for main in page.css("main, [role=main]") if main.mem_id not in clutter]
    root = mains[0] if len({main.mem_id for main in mains}) == 1 else page.body
    try:
        return _Reader(clutter).read(root) if root else []
    except RecursionError as error:
        raise KgbuildError(
            f"{path}: its tables are nested too deeply. Close each <table>."
        ) from error

"""Word files, as they read with every tracked change accepted."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import nsmap, qn
from docx.package import Package
from lxml import etree
from lxml.etree import _Element as Element

from kgbuild.errors import KgbuildError
from kgbuild.files import MAX_PACKED_BYTES, MAX_UNPACKED_BYTES, read_bytes
from kgbuild.read.convert.numbering import Numbering, Styles, is_on, value
from kgbuild.read.convert.parts import Cell, Part, Passage, Table, count

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = (*map(qn, ("w:del", "w:moveFrom", "w:rt", "w:pPr")), _FALLBACK)
_SIGNS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_WORDS = (qn("w:t"), qn("m:t"))
_NOTES = ("footnote", "endnote")
_ASIDES = (qn("w:txbxContent"), *(qn(f"w:{kind}Reference") for kind in _NOTES))
_HEADING = re.compile(r"heading (\d)|title", re.IGNORECASE)
_CONTENTS = re.compile(r"(?:toc|contents) \d", re.IGNORECASE)
_TYPED_NUMBER = re.compile(r"^(\s*\S{1,8})\t(?=[^\x00-\x7f])")


def _inside(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost visible elements with these tags, through links, fields and the like."""
    for child in parent:
        is_struck = child.tag == qn("w:r") and any(
            is_on(value(child, f"w:rPr/w:{switch}")) for switch in ("vanish", "strike", "dstrike")
        )
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN and not is_struck:
            yield from _inside(child, *tags)


class _Reader:
    def __init__(self, roots: dict[str, Element]) -> None:
        self.styles = Styles(roots.get("styles"))
        self.numbering = Numbering(roots.get("numbering"), self.styles)
        self.notes = {
            (qn(f"w:{kind}Reference"), note.get(qn("w:id"))): note
            for kind in _NOTES
            for note in roots.get(f"{kind}s", ())
        }

    def _paragraph(self, paragraph: Element) -> Iterator[Part]:
        style = self.styles.get(paragraph, "w:name")
        pieces = list(_inside(paragraph, *_WORDS, *_SIGNS, *_ASIDES))
        text = "".join((p.text or "") if p.tag in _WORDS else _SIGNS.get(p.tag, "") for p in pieces)
        is_deleted = not text and value(paragraph, "w:pPr/w:rPr/w:del")
        if is_deleted or _CONTENTS.fullmatch(style):
            return
        label, depth = self.numbering.next(paragraph)
        level = (count(self.styles.get(paragraph, "w:pPr/w:outlineLvl"), 9) + 1) % 10
        if named := _HEADING.fullmatch(style):
            level = count(named[1])
        if text.strip():
            yield Passage(_TYPED_NUMBER.sub("\\1\u3000", text), label, depth, min(level, 9))
        for aside in (piece for piece in pieces if piece.tag in _ASIDES):
            note = self.notes.pop((aside.tag, aside.get(qn("w:id"))), None)
            for part in self.read(aside if note is None else note):
                if note is not None and isinstance(part, Passage):
                    part = Passage(f"※ {part.text}")
                yield part

    def _row(self, row: Element) -> Iterator[Cell]:
        is_header = is_on(value(row, "w:trPr/w:tblHeader"))
        if skipped := count(value(row, "w:trPr/w:gridBefore"), 0):
            yield Cell([], skipped, is_header=is_header)
        for cell in _inside(row, qn("w:tc")):
            yield Cell(
                list(self.read(cell)),
                count(value(cell, "w:tcPr/w:gridSpan")),
                is_header=is_header,
                is_continued=value(cell, "w:tcPr/w:vMerge") not in (None, "restart"),
            )

    def read(self, parent: Element) -> Iterator[Part]:
        for block in _inside(parent, qn("w:p"), qn("w:tbl")):
            if block.tag == qn("w:p"):
                yield from self._paragraph(block)
            else:
                rows = _inside(block, qn("w:tr"))
                kept = (row for row in rows if row.find("w:trPr/w:del", nsmap) is None)
                yield Table([list(self._row(row)) for row in kept])


def _roots(path: Path) -> dict[str, Element]:
    data = BytesIO(read_bytes(path, MAX_PACKED_BYTES))
    if sum(member.file_size for member in ZipFile(data).infolist()) > MAX_UNPACKED_BYTES:
        raise KgbuildError(
            f"{path}: over the limit of {MAX_UNPACKED_BYTES // 10**6} MB once unpacked. "
            "Split the file."
        )
    main = Package.open(data).main_document_part
    kinds = ("styles", "numbering", "footnotes", "endnotes")
    blobs = {"document": main.blob} | {
        kind: link.target_part.blob
        for link in main.rels.values()
        for kind in kinds
        if link.reltype == getattr(RELATIONSHIP_TYPE, kind.upper())
    }
    parser = etree.XMLParser(resolve_entities=False)
    roots = {kind: etree.fromstring(blob, parser) for kind, blob in blobs.items()}
    if any(True for root in roots.values() for _ in root.iter(etree.Entity)):
        raise ValueError("Word writes no entities")
    return roots


def parts(path: Path) -> Iterator[Part]:
    try:
        roots = _roots(path)
    except (BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, SyntaxError) as error:
        raise KgbuildError(
            f"{path}: not a Word document that can be opened: it is damaged, has a password, or "
            "is in another format. Save it again as a Word Document (.docx), without a password."
        ) from error
    return _Reader(roots).read(roots["document"])

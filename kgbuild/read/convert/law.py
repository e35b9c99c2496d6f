"""Japanese statutes in e-Gov's XML (法令標準XMLスキーマ)."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.read.convert.numerals import numeral
from kgbuild.read.convert.parts import Cell, Part, Passage, Table, count

_DIVISIONS = ("Law", "Part", "Chapter", "Section", "Subsection", "Division", "Article")
_LEVELS = {f"{name}Title": level for level, name in enumerate(_DIVISIONS, 1)}
_ANNEX = re.compile(r"(?:SupplProvision)?Appdx\w*Title|SupplProvisionLabel")
_ITEM = re.compile(r"Item|Subitem(\d+)")
_BESIDE_A_TITLE = ("LawNum", "ArticleCaption", "RelatedArticleNum")
_BLOCKS = ("Sentence", "Column", "TableColumn", "ArticleTitle", "ItemTitle", "ParagraphNum")
_INDENT = re.compile(r"[ \t]*\n[ \t\n]*")


def _text(element: Element | None) -> str:
    """With a wide space between columns, as between a term and its definition."""
    if element is None:
        return ""
    pieces = [element.text or ""]
    for child in element:
        pieces += [_text(child), "\u3000" * (child.tag == "Column"), child.tail or ""]
    return _INDENT.sub("", "".join(pieces))


def _cell(column: Element) -> Cell:
    return Cell(
        [Passage(text) for text in (column.text or "", *map(_text, column))],
        count(column.get("colspan")),
        count(column.get("rowspan")),
        is_header=column.tag == "TableHeaderColumn",
        is_continued=column.get("BorderTop") == "none",
    )


def _title(title: Element) -> str:
    owner = title.getparent()
    amendment = owner.get("AmendLawNum")
    notes = [_text(owner.find(name)) for name in _BESIDE_A_TITLE]
    return "".join([_text(title).strip(), *notes, f"（{amendment}）" if amendment else ""])


def _number(owner: Element) -> str:
    if owner.tag != "Paragraph":
        return _text(owner.find(f"{owner.tag}Title"))
    # Old statutes do not print their paragraphs' numbers.
    number = count(owner.get("Num"))
    return _text(owner.find("ParagraphNum")) or numeral(number, "decimalFullWidth") * (number > 1)


def _parts(parent: Element, is_quoted: bool = False) -> Iterator[Part]:
    """What an amendment quotes is no division or article of this statute."""
    item = _ITEM.fullmatch(parent.tag)
    for element in parent:
        tag = element.tag
        if tag in _LEVELS or _ANNEX.fullmatch(tag):
            annex = 3 if tag.startswith("SupplProvisionAppdx") else 2
            title = _title(element)
            yield (
                Passage(f"「{title}」")
                if is_quoted
                else Passage(title, level=_LEVELS.get(tag, annex))
            )
        elif tag in ("TOC", "ParagraphNum", *_BESIDE_A_TITLE) or (item and tag.endswith("Title")):
            continue
        elif tag == "Table":
            yield Table([[_cell(column) for column in row] for row in element])
        elif item and tag == f"{parent.tag}Sentence":
            yield Passage(_text(element), _number(parent), 1 + int(item[1] or 0))
        elif tag == "ParagraphSentence":
            yield Passage(f"{_number(parent)}\u3000{_text(element)}")
        elif tag.endswith("Sentence") or (element.text or "").strip() or not _has_blocks(element):
            yield Passage(_text(element))
        else:
            yield from _parts(element, is_quoted or tag == "NewProvision")


def _has_blocks(element: Element) -> bool:
    return next(element.iterdescendants(*_BLOCKS), None) is not None


def parts(path: Path) -> Iterator[Part]:
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(read_text(path).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise KgbuildError(
            f"{path}:{error.lineno}: not well-formed XML ({error.msg}). Download the file again."
        ) from error
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise KgbuildError(
            f"{path}:{entity.sourceline}: XML entities such as {entity.text} are not resolved. "
            "Write the text in its place."
        )
    if not (laws := list(root.iter("Law"))):
        raise KgbuildError(
            f"{path}: not a statute in e-Gov's XML, as it has no <Law> element. "
            "Save other XML as HTML or text."
        )
    etree.strip_elements(root, "Rt", with_tail=False)
    for law in laws:
        yield from _parts(law)

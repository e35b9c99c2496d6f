"""PDFs. They hold only characters and their places, so the structure is inferred."""

import logging
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from pathlib import Path

import pdfplumber
from pdfminer.pdfdocument import PDFPasswordIncorrect

from kgbuild.errors import KgbuildError
from kgbuild.files import MAX_PACKED_BYTES, MAX_UNPACKED_BYTES, read_bytes
from kgbuild.read.convert.parts import BULLET, NewPage, Part, Passage, Table
from kgbuild.read.convert.pdf.flow import BULLETED, Flow, Page, Run, joined
from kgbuild.read.convert.pdf.pages import read_page, without_margins
from kgbuild.read.convert.pdf.tables import mend
from kgbuild.read.lines import is_sentence, title_of

log = logging.getLogger(__name__)
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # It remarks on harmless flaws.

MAX_PAGES = 3000
_UNKNOWN = re.compile(r"\(cid:\d+\)")
"""What pdfminer gives for a glyph whose font does not say which character it is."""
_OCR = "Run OCR on it first, for example with ocrmypdf."


def _check_streams(path: Path, data: bytes) -> None:
    """pdfminer unpacks a stream whole, whatever its size."""
    for before, after in pairwise(re.finditer(rb"stream\r?\n?", data)):
        with suppress(zlib.error):
            packed = data[before.end() : after.start()]
            if (
                len(zlib.decompressobj().decompress(packed, MAX_UNPACKED_BYTES))
                == MAX_UNPACKED_BYTES
            ):
                raise KgbuildError(
                    f"{path}: a part is over the limit of {MAX_UNPACKED_BYTES // 10**6} MB once "
                    "unpacked. Export the file again, with smaller pictures."
                )


def _pages(path: Path) -> list[Page]:
    data, pages = BytesIO(read_bytes(path, MAX_PACKED_BYTES)), []
    _check_streams(path, data.getvalue())
    try:
        with pdfplumber.open(data) as pdf:
            if len(pdf.pages) > MAX_PAGES:
                raise KgbuildError(f"{path}: over the limit of {MAX_PAGES} pages. Split the file.")
            for page in pdf.pages:
                pages.append(read_page(page))
                page.close()
    except KgbuildError:
        raise
    except Exception as error:  # A damaged file fails in the parser with any kind of error.
        if any(isinstance(cause, PDFPasswordIncorrect) for cause in error.args):
            raise KgbuildError(f"{path}: it has a password. Save a copy without one.") from error
        raise KgbuildError(
            f"{path}: not a PDF, or a damaged one. Download or export it again."
        ) from error
    return pages


def _check(path: Path, pages: list[Page]) -> None:
    scans = [str(n) for n, page in enumerate(pages, 1) if page.has_pictures and not page.content]
    if scans and not any(page.content for page in pages):
        raise KgbuildError(f"{path}: a scan, with pictures of pages but no text. {_OCR}")
    if scans:
        log.warning("%s: only pictures, and no text, on page %s. %s", path, ", ".join(scans), _OCR)
    text = "".join(line.text for page in pages for line in page.lines)
    known, unknown = _UNKNOWN.subn("", text)
    if unknown > len(known) / 10:
        raise KgbuildError(f"{path}: its fonts do not say which characters they show. {_OCR}")
    if unknown:
        log.warning("%s: %d characters are unknown, and stand as \ufffd.", path, unknown)


class _Writer:
    def __init__(self, runs: list[Run], body_size: float) -> None:
        sizes = {round(run.lines[0].size) for run in runs if run.lines[0].size > 1.08 * body_size}
        self.levels = {size: min(n, 9) for n, size in enumerate(sorted(sizes, reverse=True), 1)}
        self.indents: list[float] = []
        """Of the lists of bullets that are open."""

    def passage(self, run: Run) -> Passage:
        first, lines = run.lines[0], [_UNKNOWN.sub("\ufffd", line.text) for line in run.lines]
        if bullet := BULLETED.match(lines[0]):
            lines[0], start = lines[0][bullet.end() :], first.box.start
            outer = (x for x in self.indents if first.size / 2 < start - x < 8 * first.size)
            self.indents = [*outer, start]
        else:
            self.indents = []
        text = joined(lines)
        pages = range(run.pages[0] + 1, run.pages[-1] + 1)
        breaks = tuple(len(joined(lines[: sum(p < page for p in run.pages)])) for page in pages)
        # Large type also stresses a rule.
        is_title = not bullet and len(lines) < 4 and (title_of(text) or not is_sentence(text))
        level = self.levels.get(round(first.size), 0) if is_title else 0
        return Passage(text, BULLET if bullet else "", len(self.indents), level, breaks)


def parts(path: Path) -> Iterator[Part]:
    pages = _pages(path)
    sizes = Counter(line.size for page in pages for line in page.lines for _ in line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    pages = without_margins(pages, body_size)
    _check(path, pages)
    for before, after in pairwise(pages):
        match before.content[-1:], after.content[:1]:
            case [Table() as upper], [Table() as lower]:
                mend(upper, lower)
    runs = Flow(pages, body_size).runs()
    writer, page = _Writer([run for _, run in runs if isinstance(run, Run)], body_size), 0
    for number, run in runs:
        yield from [NewPage()] * (number - page)
        yield run if isinstance(run, Table) else writer.passage(run)
        page = max(page, number if isinstance(run, Table) else run.pages[-1])

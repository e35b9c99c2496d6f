"""Turns a PDF, a web page, a Word file or a statute's XML into the text that a store keeps."""

from importlib import import_module
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.files import MAX_BYTES
from kgbuild.read.convert.parts import write

CONVERTERS = {
    ".pdf": "pdf",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".docx": "word",
    ".xml": "law",
}
"""The module for each suffix. It is imported when needed, as its library is slow to load."""


def convert(path: Path) -> str:
    pieces, size = [], 0
    for piece in write(import_module(f"{__name__}.{CONVERTERS[path.suffix.lower()]}").parts(path)):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_BYTES:
            raise KgbuildError(
                f"{path}: over the limit of {MAX_BYTES // 10**6} million characters. "
                "Split the file."
            )
    if not (text := "".join(pieces)).strip():
        raise KgbuildError(
            f"{path}: there is no text in it. If pictures or a script show the text, "
            "save it as text first."
        )
    return text

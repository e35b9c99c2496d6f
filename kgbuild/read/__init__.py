"""Files to documents."""

from pathlib import Path

from kgbuild.document import Document
from kgbuild.read import layout, markdown
from kgbuild.read.blocks import plain_blocks
from kgbuild.read.convert import CONVERTERS
from kgbuild.read.outline import sentences

READERS = {
    ".md": markdown.blocks,
    ".markdown": markdown.blocks,
    ".txt": plain_blocks,
    **dict.fromkeys(CONVERTERS, layout.blocks),
}


def suffix_of(path: Path) -> str:
    """A file without a suffix is plain text."""
    return path.suffix.lower() or ".txt"


def parse(text: str, name: str) -> Document:
    """Reads a document's stored text, in the format that the suffix of `name` gives."""
    suffix = suffix_of(Path(name))
    found = sentences(READERS[suffix](text))
    return Document(name, text, tuple(layout.paged(found, text) if suffix in CONVERTERS else found))

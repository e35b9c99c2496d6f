"""Files to documents."""

from pathlib import Path

from kgbuild.document import Document
from kgbuild.read import markdown
from kgbuild.read.blocks import plain_blocks
from kgbuild.read.outline import sentences

READERS = {".md": markdown.blocks, ".markdown": markdown.blocks, ".txt": plain_blocks}


def suffix_of(path: Path) -> str:
    """A file without a suffix is plain text."""
    return path.suffix.lower() or ".txt"


def parse(text: str, name: str) -> Document:
    """Reads `text` in the format that the suffix of `name` gives."""
    return Document(name, text, tuple(sentences(READERS[suffix_of(Path(name))](text))))

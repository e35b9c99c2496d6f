"""Files to documents."""

from pathlib import Path

from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.read import markdown, plain
from kgbuild.read.outline import sentences

READERS = {".md": markdown.blocks, ".markdown": markdown.blocks, ".txt": plain.blocks}


def parse(text: str, name: str) -> Document:
    """Reads `text` in the format that the suffix of `name` gives; without one, as plain text."""
    return Document(name, text, tuple(sentences(READERS[_suffix(Path(name))](text))))


def load(path: Path) -> str:
    """The text of a file that `parse` can read."""
    text = read_text(path) if not path.exists() or _suffix(path) in READERS else None
    if text is None:
        raise KgbuildError(
            f"{path}: kgbuild does not read {path.suffix} files. "
            f"Save the text as one of {', '.join(READERS)}."
        )
    return text


def _suffix(path: Path) -> str:
    return path.suffix.lower() or ".txt"

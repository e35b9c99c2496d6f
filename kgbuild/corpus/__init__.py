"""Annotated corpora on disk."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from kgbuild.corpus.brat import read_brat
from kgbuild.corpus.lines import read_lines
from kgbuild.document import Document, Sentence
from kgbuild.errors import KgbuildError
from kgbuild.files import beside
from kgbuild.language.keys import digest
from kgbuild.markup import Markup
from kgbuild.text import Text

SUFFIXES = (".ann", ".json", ".jsonl")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [beside(path, ".ann") if path.suffix.lower() == ".txt" else path]
    inside = (file.relative_to(path) for file in sorted(path.rglob("*")))
    visible = (file for file in inside if not any(name.startswith(".") for name in file.parts))
    return [path / file for file in visible if file.suffix.lower() in SUFFIXES]


def as_document(sentences: Sequence[Markup], name: str) -> Document:
    """With each sentence as a paragraph."""
    placed, offset = [], 0
    for number, sentence in enumerate(sentences):
        placed.append(Sentence(Text.of(sentence.text, offset), number))
        offset += len(sentence.text) + 2
    return Document(name, "".join(f"{s.text}\n\n" for s in sentences), tuple(placed))


def read_annotated(path: Path) -> tuple[Document, list[Markup]]:
    """One file as a document, and the markup of each of its sentences."""
    if path.suffix.lower() == ".ann":
        return read_brat(path)
    sentences = read_corpus([path])
    return as_document(sentences, path.name), sentences


def read_corpus(paths: Sequence[Path], texts: Iterable[str] = ()) -> list[Markup]:
    """The sentences of files and folders. `texts` are those that a corpus may name by digest."""
    known = {digest(text): text for text in texts}
    sentences: list[Markup] = []
    for path in paths:
        found = [
            sentence
            for file in _files(path)
            for sentence in (
                read_brat(file)[1] if file.suffix.lower() == ".ann" else read_lines(file, known)
            )
        ]
        if not any(sentence.mentions for sentence in found):
            raise KgbuildError(
                f"{path}: no annotated sentence. Give {', '.join(SUFFIXES)} files or their folder."
            )
        sentences += found
    return sentences

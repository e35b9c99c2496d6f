"""An answerer's corpus: pairs of statements, each with the sentences that decide them."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from kgbuild.answer.claims import checked
from kgbuild.answer.passages import Outline, Passage
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.language.keys import digest


class _Line(Struct):
    true: str
    false: str
    document: str
    starts: Annotated[list[int], Meta(min_length=1)]
    digest: str = ""


class Lesson(NamedTuple):
    true: str
    false: str
    store: int
    outline: Outline
    positions: list[int]
    """The deciding sentences, the most decisive first."""

    @property
    def passage(self) -> Passage:
        """Of a long sentence, the piece that is most like the true statement."""
        first, *others = self.positions
        pieces = self.outline.passages(first, tuple(others))
        return max(pieces, key=lambda piece: len(set(piece.key) & set(self.true)))

    def is_in(self, passage: Passage) -> bool:
        """Whether a passage has all of the deciding sentences, unabridged."""
        texts = {sentence.position: sentence.text for sentence in passage.sentences}
        is_here = passage.document == self.outline.document
        return is_here and all(texts.get(n) == self.outline.texts[n] for n in self.positions)


def _lesson(line: _Line, documents: dict[str, tuple[int, Outline]]) -> Lesson:
    if line.document not in documents:
        raise ValueError(f"no store given with --store holds {line.document}")
    store, outline = documents[line.document]
    places = {facts.start: position for position, facts in enumerate(outline.facts)}
    if missing := [start for start in line.starts if start not in places]:
        raise ValueError(f"no sentence of {line.document} starts at {missing[0]}")
    first = outline.facts[places[line.starts[0]]]
    if line.digest not in ("", digest(outline.annotation.text[first.start : first.end])):
        raise ValueError(f"the sentence at {first.start} of {line.document} is another by now")
    positions = [places[start] for start in line.starts]
    return Lesson(checked(line.true), checked(line.false), store, outline, positions)


def read_lessons(paths: Sequence[Path], stores: Sequence[list[Outline]]) -> Iterator[Lesson]:
    """A document is named as in its store, or by its file's name alone."""
    documents = {
        name: (store, outline)
        for store, outlines in enumerate(stores)
        for outline in outlines
        for name in (PurePosixPath(outline.document).name, outline.document)
    }
    for file in (f for path in paths for f in sorted(path.glob("*.jsonl")) or [path]):
        for number, text in enumerate(read_text(file).split("\n"), 1):
            try:
                if text.strip():
                    yield _lesson(msgspec.json.decode(text, type=_Line), documents)
            except (ValueError, KgbuildError) as error:
                raise KgbuildError(
                    f"{file}:{number}: {str(error).rstrip('.')}. See docs/answers.md."
                ) from error

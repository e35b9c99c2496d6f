"""A document as the reader leaves it: its source text, and its sentences in their structure."""

from dataclasses import dataclass

from kgbuild.text import Text


@dataclass(frozen=True, slots=True)
class Cell:
    """A table cell at `start:end` of its row's plain text."""

    start: int
    end: int
    header: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, a list item that is less than one, or a table row."""

    text: Text
    block: int
    """The number of its paragraph, list item or row."""
    parent: int | None = None
    """The block that its list or table hangs from."""
    section: tuple[str, ...] = ()
    """The headings and the article above it, outermost first."""
    marker: str = ""
    """Its item's number or bullet."""
    cells: tuple[Cell, ...] = ()
    page: int | None = None
    """The page of a PDF that it starts on, counted from 1."""

    @property
    def wording(self) -> str:
        """A row makes sense alone only with its headers."""
        plain = self.text.plain
        cells = (f"{c.header}: " * bool(c.header) + plain[c.start : c.end] for c in self.cells)
        return "; ".join(cells) or plain


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    text: str
    sentences: tuple[Sentence, ...]

"""What a model reads and predicts: one sentence's mentions and links, in the corpus's labels."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Mention:
    """A term or relation word at `text[start:end]` of its sentence."""

    start: int
    end: int
    label: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Link:
    """A directed link between two mentions, given by their positions in the sentence's list."""

    source: int
    target: int
    label: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Markup:
    text: str
    mentions: tuple[Mention, ...] = ()
    links: tuple[Link, ...] = ()

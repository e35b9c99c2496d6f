"""What a model reads and predicts: one sentence's mentions and links, in the corpus's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Mention:
    """A term or relation word at `text[start:end]` of its sentence."""

    start: int
    end: int
    label: str
    confidence: float = 1.0
    correction: int = field(default=0, repr=False)
    """The number of the user's correction that it comes from."""


@dataclass(frozen=True, slots=True)
class Link:
    """A directed link between two mentions, given by their positions in the sentence's list."""

    source: int
    target: int
    label: str
    confidence: float = 1.0
    correction: int = field(default=0, repr=False)


@dataclass(frozen=True, slots=True)
class Markup:
    text: str
    mentions: tuple[Mention, ...] = ()
    links: tuple[Link, ...] = ()

    def keeping(self, order: Sequence[int]) -> Markup:
        """With these of its mentions, in this order, and the links between them."""
        place = {index: position for position, index in enumerate(order)}
        links = (
            replace(link, source=place[link.source], target=place[link.target])
            for link in self.links
            if link.source in place and link.target in place
        )
        return Markup(self.text, tuple(self.mentions[index] for index in order), tuple(links))

    def in_order(self) -> Markup:
        return self.keeping(sorted(range(len(self.mentions)), key=lambda i: self.mentions[i].start))


class Side(NamedTuple):
    """A statement or a passage, with its terms as they are written."""

    text: str
    terms: frozenset[str] = frozenset()

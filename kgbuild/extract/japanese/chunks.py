"""A chunk (文節): a content word or compound, with the particles and endings after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from kgbuild.extract.japanese.endings import Ending
from kgbuild.language import ja
from kgbuild.language.words import Word

OTHERS = ("その他の", "その他", "そのほかの")
CONDITION_NOUNS = ja.words("condition_nouns")


@dataclass(eq=False)
class Chunk:
    words: Sequence[Word]
    """The content words."""
    part: Literal["noun", "verb", "adjective", "adverb", "determiner"]
    label: str
    """Their dictionary form."""
    stop: int
    """The offset where its particles end."""
    ending: Ending = field(default_factory=lambda: Ending(0))
    particle: str = ""
    joint: str = ""
    """How a predicate joins what follows: a key of `[joints]`, `modifier`, `quote` or `final`."""
    conjunction: str = ""
    comma: bool = False
    kind: str = ""
    """A noun's top class, where it is known."""
    head: Chunk | None = None
    is_conjunct: bool = False
    """Whether it stands beside its head, as A does in AやB, and does not modify it."""
    children: list[Chunk] = field(default_factory=list)
    first: int = 0
    """The offset where it starts with all that depends on it."""

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def own_start(self) -> int:
        """Where it starts with its modifiers, but without the nouns that stand beside it."""
        return next((child.first for child in self.children if not child.is_conjunct), self.start)

    @property
    def is_predicate(self) -> bool:
        return self.part in ("verb", "adjective")

    @property
    def is_numeric(self) -> bool:
        return any(word.pos.startswith("名詞-数詞") for word in self.words)

    @property
    def case(self) -> str:
        """The particle without など, だけ and the like."""
        return _case(self.particle)


@lru_cache(maxsize=10_000)
def _case(particle: str) -> str:
    for word in ("など", "等", "だけ", "のみ"):
        particle = particle.removeprefix(word)
    return particle

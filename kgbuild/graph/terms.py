"""A term's class, which has one IRI and one label in the whole store."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from kgbuild.graph.iris import Iris
from kgbuild.graph.names import Names
from kgbuild.language.keys import digest
from kgbuild.ontology import Ontology


class Edge(NamedTuple):
    """A proposed subclass link, with what found it and where."""

    sub: str
    super: str
    method: str
    sentence: str
    confidence: float | None = None


class Concept(Struct, array_like=True):
    """What one document says of a term, or the sum of several."""

    key: str
    language: str
    sentence: str
    """Where it first occurs."""
    document: str
    """The document whose own name it is, if any."""
    aliases: list[str]
    """The user's names for it, with its label first."""
    spellings: dict[str, int] = {}
    abbreviations: set[str] = set()
    tags: int = 0
    votes: dict[str, int] = {}
    """For each type, the sum of its tags' confidences in thousandths."""
    chosen: tuple[int, str] | None = None
    """The user's last choice of its type: the correction's number, and the type."""
    of: set[str] = set()
    stated: set[tuple[str, str, str]] = set()
    """The superclasses that the text gives it, each with its method and sentence."""
    is_attested: bool = False
    """Whether more than the grammar takes it for one term: the model, a rule or a definition."""
    is_action: bool = False

    def choose(self, choice: tuple[int, str]) -> None:
        self.chosen = max(self.chosen or choice, choice)

    def absorb(self, later: Concept) -> Concept:
        for mine, theirs in ((self.spellings, later.spellings), (self.votes, later.votes)):
            for name, count in theirs.items():
                mine[name] = mine.get(name, 0) + count
        self.tags += later.tags
        if later.chosen:
            self.choose(later.chosen)
        self.abbreviations |= later.abbreviations
        self.of |= later.of
        self.stated |= later.stated
        self.is_attested |= later.is_attested
        self.is_action |= later.is_action
        return self

    @property
    def label(self) -> str:
        if self.aliases:
            return self.aliases[0]
        return min(self.spellings, key=lambda spelling: (-self.spellings[spelling], spelling))

    @property
    def names(self) -> list[str]:
        """What it is called in any document, unlike its abbreviations."""
        return self.aliases or [self.label]

    @property
    def is_homograph(self) -> bool:
        """An English verb is spelt like a noun that it may not mean: park, show, match."""
        return self.is_action and self.language == "en" and " " not in self.label


def term_iri(iris: Iris, key: str, owner: str) -> str:
    return iris.term(f"{key}-{digest(owner)}" if owner else key)


@dataclass
class Terms:
    """All that one term's triples may know of the rest of the store."""

    ontology: Ontology
    names: Names
    iris: Iris
    concepts: Container[str]
    own_names: Callable[[str], Container[str]]
    """The keys of the names that a document defines for its own use."""
    sought: set[str] = field(default_factory=set)
    """The keys that `iri` has seen. What follows from them changes as such terms come and go."""

    def iri(self, label: str, document: str = "") -> str:
        self.sought.add(key := self.names.key(label))
        is_own = document and key in self.own_names(document)
        return term_iri(self.iris, key, document if is_own else "")

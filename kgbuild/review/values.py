"""What a review shows and takes. Offsets are half-open, in code points, into a document's text."""

from dataclasses import dataclass
from typing import Literal

from kgbuild.errors import KgbuildError

Kind = Literal["term", "link", "rule"]


class StaleError(KgbuildError):
    """The store has changed since an item was shown."""


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Quote:
    """A sentence. A correction is refused if the document no longer has this text here."""

    document: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Item:
    """One thing to judge: a term or relation word, a link, or a rule's modality."""

    kind: Kind
    sentence: Quote
    span: Span
    """The term, the link's source, or the rule's action."""
    label: str
    """The model's own label, or the modality. Empty for a term that only the grammar found."""
    confidence: float | None = None
    """The model's, if it has one. For a rule, that is its confidence in the action as a term."""
    target: Span | None = None
    """Where a link leads."""
    correction: int | None = None
    """The number of the correction that made it what it is."""


@dataclass(frozen=True)
class Page:
    items: list[Item]
    total: int
    """How many are left to review, on all pages."""


@dataclass(frozen=True)
class Sheet:
    """A sentence, with all that can be judged in it."""

    sentence: Quote
    items: list[Item]


@dataclass(frozen=True)
class Choices:
    types: dict[str, dict[str, str]]
    """Each label for a term, with its class's name in each language that the ontology has."""
    words: dict[str, str]
    """Each label for a relation word, with the kind of relation that it states."""
    links: list[str]
    modalities: list[str]


@dataclass(frozen=True)
class Made:
    """A correction that the user has made."""

    number: int
    status: Literal["applied", "orphan", "undone"]
    kind: Literal["term", "link", "rule", "names"]
    verdict: Literal["accept", "reject", "retype", "add", "merge", "separate"]
    text: str
    """The term, the link's source, the rule's action, or the first name."""
    target: str
    """The link's target, or the second name."""
    was: str
    now: str
    document: str
    start: int | None
    """Where its sentence starts, if it is applied."""
    sentence: str
    time: str

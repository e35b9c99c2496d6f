"""What a document says. Offsets are half-open, in code points, into the document's text.

A store keeps these values as JSON, so a change here is a change of the store's format.
"""

from typing import Literal, cast

from msgspec import Struct

Modality = Literal[
    "obligation", "prohibition", "permission", "exemption", "recommendation", "discouragement"
]
GIVEN = "annotation"
"""Stands for the model in a document that came with its own annotation."""


class Phrase(Struct, frozen=True, omit_defaults=True, gc=False):
    """A stretch of the document, and its normalised wording."""

    start: int
    end: int
    text: str


class Term(Struct, frozen=True, omit_defaults=True, gc=False):
    """One occurrence of a term. `label` is its dictionary form."""

    start: int
    end: int
    label: str
    of: tuple[Term, ...] = ()
    """What it belongs to or lies near: 踏切 for 踏切の手前."""
    head: Term | None = None
    """What it narrows: 運転者 for バスの運転者."""


class Tag(Struct, frozen=True, omit_defaults=True, gc=False):
    """A model's view of a term. `type` is a class of the ontology, or the model's own label."""

    term: Term
    type: str
    confidence: float | None = None
    """None for a term that the model missed and the ontology knows."""
    is_part: bool = False
    """Whether the model tagged only part of the term."""
    correction: int = 0
    """The number of the user's correction that it comes from, here and below."""
    is_chosen: bool = False
    """Whether the user chose the type, and did more than accept it."""


class Quantity(Struct, frozen=True, omit_defaults=True):
    start: int
    end: int
    value: float
    unit: str
    comparator: str
    measures: Term | None = None


class Rule(Struct, frozen=True, omit_defaults=True, gc=False):
    """One action that is required, forbidden, allowed or advised."""

    modality: Modality
    action: Term
    subjects: tuple[Term, ...] = ()
    objects: tuple[Term, ...] = ()
    places: tuple[Term, ...] = ()
    times: tuple[Term, ...] = ()
    tools: tuple[Term, ...] = ()
    conditions: tuple[Phrase, ...] = ()
    exceptions: tuple[Phrase, ...] = ()
    manners: tuple[Phrase, ...] = ()
    quantities: tuple[Quantity, ...] = ()
    correction: int = 0


class Relation(Struct, frozen=True, omit_defaults=True, gc=False):
    """A relation of a `kind` of the core vocabulary or of a model. Kind `act` has an `action`."""

    kind: str
    start: int
    end: int
    domain: tuple[Term, ...] = ()
    range: tuple[Term, ...] = ()
    action: Term | None = None
    times: tuple[Term, ...] = ()
    tools: tuple[Term, ...] = ()
    rule: int | None = None
    """The position, among its sentence's rules, of the one whose action it describes."""
    confidence: float | None = None
    """The model's; none if the grammar alone found it."""
    correction: int = 0
    method: str = ""
    """What found it, if neither the model nor the grammar."""


class Subclass(Struct, frozen=True, omit_defaults=True):
    sub: Term
    super: Term
    basis: Literal["annotation", "correction", "definition", "example", "model"]


class Name(Struct, frozen=True, omit_defaults=True):
    """A name that a document defines for its own use."""

    term: Term
    until: int
    """The offset where its scope ends."""
    full: Term | None = None
    """The term that it is short for, if it means just that."""


class Reference(Struct, frozen=True, omit_defaults=True):
    """Words such as 前項 or "Rule 12", and the provision that they mean."""

    start: int
    end: int
    sentences: tuple[int, int] | None = None
    """The positions of the provision's first and last sentences, if it is in this document."""
    provision: str = ""
    """Otherwise its number, such as "Rule 12"."""
    file: str = ""
    """The stem of the file that the words are a hyperlink to."""


class Mark(Struct, frozen=True, omit_defaults=True, array_like=True, gc=False):
    """A term or relation word as the model marked it, with the model's own label."""

    start: int
    end: int
    label: str
    confidence: float = 0
    correction: int = 0


class Tie(Struct, frozen=True, omit_defaults=True, array_like=True, gc=False):
    """A link of the model's, between two positions among its sentence's marks."""

    source: int
    target: int
    label: str
    confidence: float
    correction: int = 0


class Correction(Struct, frozen=True, omit_defaults=True, tag=True):
    """A user's word on one term, link or rule."""

    number: int
    kind: Literal["term", "link", "rule"]
    verdict: Literal["accept", "reject", "retype", "add"]
    marks: tuple[Mark, ...]
    """The term, the link's two ends, or the rule's action."""
    was: str = ""
    now: str = ""
    """The label or modality before and after. An addition has no `was`, a rejection no `now`."""

    @property
    def modality(self) -> Modality:
        return cast(Modality, self.now)


class Facts(Struct, frozen=True, omit_defaults=True):
    """What one sentence says."""

    start: int
    end: int
    language: str
    section: tuple[str, ...] = ()
    page: int | None = None
    lead_in: int | None = None
    """The position of the sentence that introduces its list or table."""
    follows: bool = False
    """Whether it carries on the paragraph of the sentence before it."""
    wording: str = ""
    """How it reads, where that is not its quote: without markup, or a row with its headers."""
    tags: tuple[Tag, ...] = ()
    relations: tuple[Relation, ...] = ()
    rules: tuple[Rule, ...] = ()
    quantities: tuple[Quantity, ...] = ()
    subclasses: tuple[Subclass, ...] = ()
    names: tuple[Name, ...] = ()
    provision: str = ""
    """The numbered provision that it is part of: 第44条第1項第2号, Rule 12."""
    references: tuple[Reference, ...] = ()
    unstated: tuple[Relation, ...] = ()
    """What span-QA added to `relations`, kept as it was for when corrections change those."""
    marks: tuple[Mark, ...] = ()
    ties: tuple[Tie, ...] = ()
    """The model's markup, which corrections leave as it is."""
    corrections: tuple[Correction, ...] = ()
    """Those that its facts have had, oldest first."""


class Labels(Struct, frozen=True, omit_defaults=True):
    """The labels of a model or a corpus, and the pipeline's scheme for them."""

    types: tuple[str, ...]
    links: tuple[str, ...]
    word_kinds: dict[str, str]
    link_kinds: dict[str, str]


class Annotation(Struct, frozen=True, omit_defaults=True, weakref=True):
    text: str
    model: str
    sentences: tuple[Facts, ...]
    labels: Labels | None = None
    """With these, the grammar can read a corrected sentence again without the model."""

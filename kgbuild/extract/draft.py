"""What a grammar makes of one sentence, before lists and provisos join it to its neighbours."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from kgbuild.annotation import Modality, Phrase, Quantity, Rule, Subclass, Term

KindOf = Callable[[Term], tuple[str, str]]
"""A term's core class by the ontology, and by the model. Either may be empty."""

OPPOSITE: dict[Modality, Modality] = {
    "obligation": "prohibition",
    "prohibition": "obligation",
    "permission": "exemption",
    "exemption": "permission",
    "recommendation": "discouragement",
    "discouragement": "recommendation",
}


@dataclass
class Parts:
    """The parts of a rule, other than its modality and action."""

    subjects: list[Term] = field(default_factory=list)
    objects: list[Term] = field(default_factory=list)
    places: list[Term] = field(default_factory=list)
    times: list[Term] = field(default_factory=list)
    tools: list[Term] = field(default_factory=list)
    conditions: list[Phrase] = field(default_factory=list)
    exceptions: list[Phrase] = field(default_factory=list)
    manners: list[Phrase] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, terms: list[Term]) -> Parts:
        parts = cls()
        getattr(parts, name).extend(terms)
        return parts

    def rule(self, modality: Modality, action: Term) -> Rule:
        values: dict[str, Any] = {n: tuple(dict.fromkeys(part)) for n, part in vars(self).items()}
        return Rule(modality, action, **values)

    def __add__(self, other: Parts) -> Parts:
        return Parts(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )


@dataclass
class Draft:
    action: Term
    """Without a label where only a list's items name it: "Do not:"."""
    modality: Modality | None
    """None where a list's lead-in must give it."""
    negated: bool
    parts: Parts
    announces: str = ""
    """The part that a list is to spell out (次の場所 gives `places`), or `action`."""
    is_about_acts: bool = False
    """Whether even a bare noun in that list is an action, as after 次の行為を禁止する."""
    placeholders: list[Term] = field(default_factory=list)
    """What stands in that part unless an item names something narrower."""
    listed: Parts = field(default_factory=Parts)
    """What the items add together. The items that are rules themselves do not inherit it."""
    variants: list[Parts] = field(default_factory=list)
    """What each item adds, where each makes a rule of its own."""
    unled: Modality | None = None
    """What it is without a lead-in: "never run" forbids, but after "You should" it advises."""
    has_subject: bool = False
    """Whether it has a subject of its own, be that a pronoun or what a passive acts on."""
    refers: tuple[str, str] | None = None
    """The part that a pronoun stands in, and its key in an earlier sentence's `topics`."""


@dataclass
class Reading:
    drafts: list[Draft] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    subclasses: list[Subclass] = field(default_factory=list)
    phrase: Phrase | None = None
    """The whole sentence, which is what a list item adds to its lead-in."""
    nouns: list[tuple[list[Term], Parts]] = field(default_factory=list)
    """If it is only a noun phrase: each noun's terms, and its conditions and exceptions."""
    acts: list[Draft] = field(default_factory=list)
    """How such a fragment reads where a lead-in says that it names an action."""
    is_case: bool = False
    """Whether it is only a condition: …とき."""
    default: Modality | None = None
    """What a bare command (…すること。) is, where no lead-in says."""
    context: Parts = field(default_factory=Parts)
    """What a lead-in with no rule of its own hands to the rules in its list."""
    is_lead_in: bool = False
    needs_all: bool = False
    """Whether the items of its list hold together, and not each by itself."""
    joins_all: bool = False
    """Whether it is an item that says so of its own list, by ending in "and"."""
    continues: bool = False
    """Whether it carries on with the subject of the sentence before it."""
    waives: Phrase | None = None
    """The exception that it makes to the rules before it."""
    waives_paragraph: bool = False
    """Whether those are all the rules of the paragraph before: 前項の規定は."""
    lists_kinds_of: Term | None = None
    afterthoughts: list[Draft] = field(default_factory=list)
    """The rules of later clauses, which do not continue a lead-in."""
    only_first: bool = False
    """Whether it continues a lead-in only as the first sentence of its item."""
    substitutes: bool = False
    """Whether it, and the table under it, only give words to be read into another provision."""
    describes: bool = False
    """Whether its items go on with a plain statement, and so are no commands: "Fog can:"."""
    topics: dict[str, list[Term]] = field(default_factory=dict)
    """What a later pronoun may mean, under `one` and `many`."""

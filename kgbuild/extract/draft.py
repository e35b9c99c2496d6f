"""What a grammar makes of one sentence, before lists and provisos join it to its neighbours."""

from dataclasses import dataclass, field

from kgbuild.annotation import Modality, Phrase, Quantity, Subclass, Term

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

    def add(self, other: "Parts") -> None:
        for name, values in vars(other).items():
            getattr(self, name).extend(values)


@dataclass
class Draft:
    action: Term
    modality: Modality | None
    """None where a list's lead-in must give it."""
    negated: bool
    parts: Parts
    announces: str = ""
    """The part that a list is to spell out (次の場所 gives `places`), or `action`."""
    is_about_acts: bool = False
    """Whether even a bare noun in that list is an action, as after 次の行為を禁止する."""


@dataclass
class Reading:
    drafts: list[Draft] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    subclasses: list[Subclass] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    phrase: Phrase | None = None
    """The whole sentence, which is what a list item adds to its lead-in."""
    terms: list[Term] = field(default_factory=list)
    """What it names, if it is only a noun phrase."""
    is_case: bool = False
    """Whether it is only a condition: …とき."""
    is_command: bool = False
    """Whether it binds without a modal ending or a lead-in: …すること。"""
    is_lead_in: bool = False
    is_limited: bool = False
    """Whether a bracket in it makes an exception."""
    continues: bool = False
    """Whether it carries on with the subject of the sentence before it."""
    waives: list[Phrase] = field(default_factory=list)
    """The exceptions that it makes to the rules before it."""
    waives_paragraph: bool = False
    """Whether those are all the rules of the paragraph before: 前項の規定は."""
    lists_kinds_of: Term | None = None

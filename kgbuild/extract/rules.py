"""Joins the sentences' readings into rules: items inherit from a lead-in, provisos limit rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from kgbuild.annotation import Quantity, Rule, Subclass
from kgbuild.document import Sentence
from kgbuild.extract.draft import OPPOSITE, Draft, Parts, Reading


@dataclass
class Node:
    """A sentence while its neighbours are joined to it."""

    sentence: Sentence
    reading: Reading
    lead: "Node | None" = None
    position: int = 0
    drafts: list[Draft] = field(default_factory=list)
    """Its rules, with the modality settled."""
    waived: list[Draft] = field(default_factory=list)
    """The rules that it makes an exception to."""
    items: list["Node"] = field(default_factory=list)
    is_spelled_out: bool = False
    """Whether its items replace its own rule, which says no more than 次の事項を守る."""

    @property
    def all_drafts(self) -> list[Draft]:
        return self.drafts + [draft for item in self.items for draft in item.all_drafts]


def _settled(draft: Draft) -> Draft:
    assert draft.modality
    modality = OPPOSITE[draft.modality] if draft.negated else draft.modality
    return replace(draft, modality=modality, negated=False)


def _own_rules(reading: Reading) -> list[Draft]:
    """A bare …すること。 is an order."""
    return [
        _settled(replace(draft, modality=draft.modality or "obligation"))
        for draft in reading.drafts
        if draft.modality or reading.is_command
    ]


def _inherit(draft: Draft, lead: Draft) -> Draft:
    draft.parts.subjects = draft.parts.subjects or list(lead.parts.subjects)
    draft.parts.add(replace(lead.parts, subjects=[], objects=[], manners=[]))
    return _settled(replace(draft, modality=draft.modality or lead.modality))


def _spell_out(node: Node, lead: Node, announcing: Draft) -> bool:
    """Makes rules of an item that names an action. Returns whether it did."""
    reading, drafts = node.reading, node.reading.drafts
    stated = any(draft.modality for draft in drafts)
    if not drafts and not reading.is_case and announcing.is_about_acts:
        drafts = [Draft(term, None, False, Parts()) for term in reading.terms]
    elif not stated and announcing.announces not in ("action", ""):
        return False
    elif not stated and not announcing.announces and not reading.is_command:
        return False
    node.drafts = [_inherit(d, announcing) for d in drafts if d.modality or not stated]
    lead.is_spelled_out |= bool(node.drafts) and announcing.announces == "action"
    return bool(node.drafts)


def _complete(draft: Draft, item: Reading) -> None:
    """Adds an item to the part of its lead-in's rule that was left open."""
    assert item.phrase
    parts, role = draft.parts, draft.announces
    parts.quantities += item.quantities
    if role == "exceptions":
        parts.exceptions.append(item.phrase)
        return
    if role in ("subjects", "objects", "places", "times", "tools"):
        getattr(parts, role).extend(item.terms)
    if role == "action":
        parts.objects += item.terms
    if not role or [term.label for term in item.terms] != [item.phrase.text]:
        parts.conditions.append(item.phrase)
    if item.is_limited:
        parts.exceptions.append(item.phrase)


def _join_item(node: Node, is_first: bool) -> None:
    """Joins a sentence of a list item or table row to the nearest lead-in that makes a rule."""
    lead, reading = node.lead, node.reading
    while lead and not (lead.drafts or lead.waived or lead.reading.lists_kinds_of):
        lead = lead.lead
    if lead is None:
        return
    if (whole := lead.reading.lists_kinds_of) and reading.phrase:
        kinds = [term for term in reading.terms if term.label == reading.phrase.text]
        reading.subclasses += [Subclass(kind, whole, "definition") for kind in kinds]
    is_fragment = reading.is_case or bool(reading.terms)
    if not (lead.reading.is_lead_in or reading.is_command or reading.is_case):
        return
    announcing = [draft for draft in lead.drafts if draft.announces]
    if lead.drafts and _spell_out(node, lead, (announcing or lead.drafts)[-1]):
        return
    if is_first and (is_fragment or lead.reading.is_lead_in) and reading.phrase:
        node.drafts = []
        for draft in announcing or lead.drafts:
            _complete(draft, reading)
        for draft in lead.waived:
            draft.parts.exceptions.append(reading.phrase)


def _limited(node: Node, earlier: list[Node]) -> list[Draft]:
    """The rules that a proviso limits: those of the last sentence before it that has any."""
    paragraph = node.reading.waives_paragraph
    found: list[Draft] = []
    for other in reversed(earlier):
        if other.sentence.section != node.sentence.section:
            break
        if other.sentence.block != node.sentence.block and other.lead and not node.lead:
            continue  # A proviso after a list limits the list's lead-in.
        found += other.all_drafts
        is_first = other.position == 0 or (
            earlier[other.position - 1].sentence.block != other.sentence.block
        )
        if is_first if paragraph else (found or not other.reading.waives):
            break
    return found


def join(sentences: Sequence[Sentence], readings: Sequence[Reading]) -> list[Node]:
    nodes: list[Node] = []
    leads: dict[int | None, Node] = {}
    for sentence, reading in zip(sentences, readings, strict=True):
        node = Node(sentence, reading, leads.get(sentence.parent), len(nodes), _own_rules(reading))
        if node.lead:
            node.lead.items.append(node)
            _join_item(node, is_first=sentence.block not in leads)
        if reading.waives or reading.continues:
            before = _limited(node, nodes)
            actions = {draft.action.label for draft in node.drafts}
            same = [draft for draft in before if draft.action.label in actions]
            node.waived = (same or before) if reading.waives else []
            for draft in node.waived:
                draft.parts.exceptions += reading.waives
            for draft in node.drafts:
                draft.parts.subjects += before[-1].parts.subjects if before and not draft.parts.subjects else []
        known = leads.get(sentence.block)
        if known is None or (not known.reading.is_lead_in and (reading.is_lead_in or not known.drafts)):
            leads[sentence.block] = node
        nodes.append(node)
    return nodes


def _quantities(draft: Draft, known: list[Quantity]) -> list[Quantity]:
    parts = draft.parts
    spans = [draft.action, *parts.subjects, *parts.objects, *parts.places]
    phrases = [*parts.conditions, *parts.exceptions, *parts.manners]
    return [q for q in known if any(s.start <= q.start < s.end for s in (*spans, *phrases))]


def rules_of(node: Node, nodes: list[Node]) -> tuple[Rule, ...]:
    """A sentence's rules, each with the quantities that stand in its parts."""
    near = [node, *nodes[node.position + 1 : node.position + 3], *filter(None, [node.lead])]
    known = [quantity for other in near for quantity in other.reading.quantities]
    rules = []
    for draft in node.drafts:
        if draft.modality and not (node.is_spelled_out and draft.announces == "action"):
            draft.parts.quantities += _quantities(draft, known)
            parts = {name: tuple(dict.fromkeys(values)) for name, values in vars(draft.parts).items()}
            rules.append(Rule(draft.modality, draft.action, **parts))
    return tuple(dict.fromkeys(rules))

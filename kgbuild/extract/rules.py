"""Joins the sentences' readings into rules: items inherit from a lead-in, provisos limit rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from kgbuild.annotation import Modality, Phrase, Quantity, Rule, Subclass, Term
from kgbuild.document import Sentence
from kgbuild.extract.draft import OPPOSITE, Draft, Parts, Reading

_DEEPEST = 8
_TERM_PARTS = ("subjects", "objects", "places", "times", "tools")


@dataclass
class Node:
    """A sentence while its neighbours are joined to it."""

    sentence: Sentence
    reading: Reading
    lead: Node | None = None
    position: int = 0
    drafts: list[Draft] = field(default_factory=list)
    """Its rules, with the modality settled."""
    waived: list[Draft] = field(default_factory=list)
    """The rules that it makes an exception to."""
    items: list[Node] = field(default_factory=list)
    is_spelled_out: bool = False
    """Whether its items replace its own rule, which says no more than 次の事項を守る."""

    @property
    def all_drafts(self) -> list[Draft]:
        nodes = [self]
        for node in nodes:
            nodes += node.items
        return [draft for node in nodes for draft in node.drafts]


def _settled(draft: Draft, inherited: Modality | None) -> Draft:
    modality = draft.modality or inherited
    assert modality
    # 喫煙しないこと, in a list of what is forbidden, is no double negative.
    is_restated = not draft.modality and modality in ("prohibition", "discouragement")
    modality = OPPOSITE[modality] if draft.negated and not is_restated else modality
    return replace(draft, modality=modality, negated=False)


def _own_rules(drafts: list[Draft], default: Modality | None) -> list[Draft]:
    drafts = [replace(d, modality=d.unled, negated=False) if d.unled else d for d in drafts]
    return [_settled(draft, default) for draft in drafts if draft.modality or default]


def _inherit(draft: Draft, lead: Draft) -> Draft:
    subjects = [] if draft.parts.subjects or draft.has_subject else lead.parts.subjects
    parts = draft.parts + replace(lead.parts, subjects=subjects, objects=[], manners=[])
    return _settled(replace(draft, parts=parts), lead.modality)


def _spell_out(node: Node, lead: Node, announcing: Draft) -> bool:
    """Makes rules of an item that names an action. Returns whether it did."""
    reading, drafts = node.reading, node.reading.drafts
    stated = any(draft.modality for draft in drafts)
    if not drafts and not reading.is_case and announcing.is_about_acts:
        drafts = reading.acts
    elif not stated and announcing.announces not in ("action", ""):
        return False
    node.drafts = [_inherit(d, announcing) for d in drafts if d.modality or not stated]
    lead.is_spelled_out |= bool(node.drafts and announcing.action.label)
    return bool(node.drafts)


def _complete(draft: Draft, lead: Reading, item: Reading) -> None:
    """Fills the part of a lead-in's rule that was left open. Each case or thing gives a rule."""
    assert item.phrase
    role = "objects" if draft.announces == "action" else draft.announces
    added = Parts(quantities=item.quantities)
    if role == "exceptions":
        draft.listed += added + Parts(exceptions=[item.phrase])
    elif role in _TERM_PARTS and item.nouns:
        plain = [term for terms, parts in item.nouns if parts == Parts() for term in terms]
        limited = [(terms, parts) for terms, parts in item.nouns if parts != Parts()]
        for terms, parts in [(plain, Parts())] * bool(plain) + limited:
            variant = parts + Parts.of(role, terms)
            variant.quantities += _quantities(draft.action, variant, item.quantities)
            draft.variants.append(variant)
    elif (
        role not in ("", "manners")
        and not lead.needs_all
        and (item.is_case or item.nouns or item.acts)
    ):
        draft.variants.append(added + Parts(conditions=[item.phrase]))
    else:
        draft.listed += added + Parts(conditions=[item.phrase])


def _join_item(node: Node, is_first: bool) -> None:
    """Joins a sentence of a list item or table row to the nearest lead-in that makes a rule."""
    lead, reading = node.lead, node.reading
    for _ in range(_DEEPEST):
        if lead and not (lead.drafts or lead.waived or lead.reading.lists_kinds_of):
            lead = lead.lead
    if lead is None:
        return
    if (whole := lead.reading.lists_kinds_of) and reading.phrase:
        kinds = [t for terms, _ in reading.nouns for t in terms if t.label == reading.phrase.text]
        reading.subclasses += [Subclass(kind, whole, "definition") for kind in kinds]
    if reading.only_first and not is_first:
        return
    if not lead.reading.is_lead_in or not (is_first or reading.default or node.drafts):
        return
    announcing = [draft for draft in lead.drafts if draft.announces]
    if lead.drafts and _spell_out(node, lead, (announcing or lead.drafts)[-1]):
        return
    if is_first and reading.phrase:
        node.drafts = []
        for draft in announcing or lead.drafts:
            _complete(draft, lead.reading, reading)
        for draft in lead.waived:
            draft.parts.exceptions.append(reading.phrase)


def _limited(node: Node, earlier: list[Node]) -> list[Draft]:
    """The rules that a proviso limits: those of the last sentence before it that has any."""
    paragraph = node.reading.waives_paragraph
    found: list[Draft] = []
    for other in reversed(earlier):
        if other.sentence.section != node.sentence.section:
            break
        is_item = other.lead is not None and other.lead.reading.is_lead_in
        if is_item and not node.lead and not any(d.modality for d in other.reading.drafts):
            continue  # A proviso after a list of fragments limits the list's lead-in.
        found += other.all_drafts
        is_first = other.position == 0 or (
            earlier[other.position - 1].sentence.block != other.sentence.block
        )
        if is_first if paragraph else (found or not other.reading.waives):
            break
    return found


def _resolve(node: Node, earlier: list[Node]) -> None:
    """Gives a pronoun the topic of the nearest sentence that has one of its number."""
    near = [other for other in earlier[-3:] if other.sentence.section == node.sentence.section]
    for draft in node.reading.drafts + node.reading.afterthoughts:
        if draft.refers:
            role, number = draft.refers
            topics = (other.reading.topics.get(number) for other in reversed(near))
            draft.parts += Parts.of(role, next(filter(None, topics), []))


def join(sentences: Sequence[Sentence], readings: Sequence[Reading]) -> list[Node]:
    nodes: list[Node] = []
    leads: dict[int | None, Node] = {}
    pairs = list(zip(sentences, readings, strict=True))
    together = {sentence.parent for sentence, reading in pairs if reading.joins_all}
    for sentence, reading in pairs:
        reading.needs_all |= sentence.block in together
        node = Node(sentence, reading, leads.get(sentence.parent), len(nodes))
        if sentence.cells and node.lead and node.lead.reading.substitutes:
            reading.drafts = []
        _resolve(node, nodes)
        is_first = sentence.block not in leads
        is_described = is_first and node.lead and node.lead.reading.describes
        node.drafts = _own_rules(reading.drafts, None if is_described else reading.default)
        afterthoughts = _own_rules(reading.afterthoughts, reading.default)
        if node.lead:
            node.lead.items.append(node)
            for draft in node.drafts + afterthoughts:
                draft.parts += node.lead.reading.context
            _join_item(node, is_first)
        node.drafts += afterthoughts
        if reading.waives or reading.continues:
            before = _limited(node, nodes)
            actions = {draft.action.label for draft in node.drafts}
            same = [draft for draft in before if draft.action.label in actions]
            node.waived = (same or before) if reading.waives else []
            if reading.waives and (node.drafts or not reading.is_lead_in):  # else its items say
                for draft in node.waived:
                    draft.parts.exceptions.append(reading.waives)
            for draft in node.drafts:
                draft.parts.subjects += (
                    before[-1].parts.subjects if before and not draft.parts.subjects else []
                )
        known = leads.get(sentence.block)
        if known is None or (
            not known.reading.is_lead_in and (reading.is_lead_in or not known.drafts)
        ):
            leads[sentence.block] = node
        # A proviso may stand between a lead-in and its list.
        if reading.waives and not reading.is_lead_in and is_first and not sentence.marker and nodes:
            leads[sentence.block] = nodes[-1] if nodes[-1].reading.is_lead_in else node
        nodes.append(node)
    return nodes


def _quantities(action: Term, parts: Parts, known: list[Quantity]) -> list[Quantity]:
    spans: list[Term | Phrase] = [action, *parts.subjects, *parts.objects, *parts.places]
    spans += [*parts.conditions, *parts.exceptions, *parts.manners]
    return [q for q in known if any(s.start <= q.start < s.end for s in spans)]


def _variants(draft: Draft) -> Iterator[Parts]:
    for variant in draft.variants or [Parts()]:
        parts = draft.parts + draft.listed + variant
        if draft.announces in _TERM_PARTS and not getattr(variant, draft.announces):
            parts += Parts.of(draft.announces, draft.placeholders)
        yield parts


def _is_only_a_pointer(draft: Draft) -> bool:
    is_open = draft.announces in (*_TERM_PARTS, "conditions") and not draft.variants
    return draft.announces == "action" or is_open


def rules_of(node: Node, nodes: list[Node]) -> tuple[Rule, ...]:
    """A sentence's rules, each with the quantities that stand in its parts."""
    near = [node, *nodes[node.position + 1 : node.position + 3], *filter(None, [node.lead])]
    known = [quantity for other in near for quantity in other.reading.quantities]
    rules = []
    for draft in node.drafts:
        is_empty = not draft.action.label or (node.is_spelled_out and _is_only_a_pointer(draft))
        if draft.modality and not is_empty:
            for parts in _variants(draft):
                parts.quantities += _quantities(draft.action, parts, known)
                rules.append(parts.rule(draft.modality, draft.action))
    return tuple(dict.fromkeys(rules))

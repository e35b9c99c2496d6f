"""Finds a sentence's rules: which verbs a modal ending governs, and what they share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kgbuild.annotation import Modality, Term
from kgbuild.extract.draft import Draft, Parts
from kgbuild.extract.japanese.arguments import announces, is_transitive, limits, parts_of, role_of
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.parse import Parse
from kgbuild.extract.japanese.tree import conjuncts, is_connective, is_topic
from kgbuild.language import ja

_ALTERNATIVES = ja.words("alternatives")
_LIGHT_VERBS = ja.words("light_verbs")
_STATIVE = ja.words("stative_verbs")
_MATTERS = ja.words("matters")
_DUTIES = ("obligation", "recommendation", None)


@dataclass
class Clause:
    verb: Chunk
    modality: Modality | None
    negated: bool
    is_rule: bool = True
    is_choice: bool = False


def _governed(verb: Chunk, outer: Clause) -> Clause | None:
    """The clause that `verb` heads, or None if it is only a circumstance of `outer`."""
    ending = verb.ending
    # 停止することができ、かつ、…: an ability, unless a permission follows.
    own = ending.modality if verb.joint in ("and", "but", "reason") else None
    if own and (verb.joint != "and" or own != "permission" or outer.modality == own):
        return Clause(verb, own, ending.negated)
    if verb.joint == "but" or (verb.joint == "and" and not outer.is_rule):
        return Clause(verb, None, False, is_rule=False)
    is_act = verb.part == "verb" and verb.label not in _STATIVE and "state" not in ending.marks
    has_own_subject = any(child.case == "が" and child.kind != "Agent" for child in verb.children)
    if is_connective(verb) or not is_act or has_own_subject or own or verb.joint not in ("and", "then", "or"):
        return None
    choice = verb.joint == "or" or verb.conjunction in _ALTERNATIVES
    if choice or (outer.is_choice and verb.joint == "and"):
        negated = ending.negated or (outer.negated and "negation" not in ending.marks)
        return replace(outer, verb=verb, negated=negated, is_choice=True)
    # 酒を飲んで運転してはならない forbids the two together; 確認し、徐行する asks for each.
    if verb.joint == "then" and not verb.comma and (outer.negated or outer.modality not in _DUTIES):
        return None
    if outer.modality in _DUTIES or (verb.joint == "and" and outer.modality != "prohibition"):
        return replace(outer, verb=verb, negated=ending.negated, is_choice=False)
    return replace(outer, verb=verb) if verb.conjunction else None


def _main_line(root: Chunk) -> list[Clause]:
    clauses = [Clause(root, root.ending.modality, root.ending.negated)]
    if not root.ending.modality:
        plain = root.part == "verb" and "state" not in root.ending.marks
        clauses[0].is_rule = plain and root.label not in _STATIVE or root.label == "なる"
    for outer in clauses:
        inner = (_governed(child, outer) for child in outer.verb.children if child.is_predicate)
        clauses += filter(None, inner)
    return sorted(clauses, key=lambda clause: clause.verb.start)


def _actions(parse: Parse, verb: Chunk) -> tuple[list[tuple[Term, Chunk]], Chunk | None]:
    """The actions of a verb, each with its chunk, and the dependent that they used up."""
    own = Term(*parse.text.span(verb.start, verb.end), verb.label)
    nouns = conjuncts(verb) if "nominal" in verb.ending.marks else []
    before = verb.children[-1] if verb.children and not nouns else None
    if before and verb.label in ("する", "なる") and not before.comma:  # 下向きにする, 少なくする
        if before.case in ("に", "と") or (before.part == "adjective" and before.joint == "and"):
            whole = parse.phrase(before.start, before.stop)
            return [(Term(whole.start, own.end, whole.text + verb.label), before)], before
    if before and before.case == "を":  # 道を譲る, if the ontology knows it as one action
        idiom = Term(parse.text.span(before.start)[0], own.end, f"{before.label}を{verb.label}")
        if parse.kind_of(idiom)[0] == "Action":
            return [(idiom, verb)], before if before.kind == "Place" else None
    if verb.label in _LIGHT_VERBS:  # 追越しをする, 駐車も停車もする
        objects = [c for c in verb.children if c.part == "noun" and c.case in ("を", "も")]
        topics = [c for c in verb.children if c.case == "は" and c.kind != "Agent" and c is before]
        nouns = [member for child in objects or topics for member in conjuncts(child)]
    actions = [(term, noun) for noun in nouns if (term := parse.bare(noun))]
    return actions or [(own, verb)], None


def _is_wide(chunk: Chunk, role: str) -> bool:
    """Whether a dependent holds for the clauses after its own, too."""
    return role in ("subjects", "conditions", "exceptions", "times") or is_topic(chunk) or chunk.comma


def drafts(parse: Parse) -> Iterator[Draft]:
    if not parse.chunks or not (root := parse.chunks[-1]).is_predicate or root.joint != "final":
        return
    clauses = _main_line(root)
    verbs = {clause.verb for clause in clauses}
    # A dependent counts from where it stands, whichever of the verbs after it is its head.
    dependents = [child for verb in verbs for child in verb.children if child not in verbs]
    dependents.sort(key=lambda child: -child.start)
    carried: list[tuple[Chunk, str]] = []
    shares = False
    for clause in clauses:
        verb, own = clause.verb, []
        while dependents and dependents[-1].start < verb.start:
            own.append(dependents.pop())
        # A verb with no dependents of its own shares those of the one before.
        takes_object = is_transitive(verb) and not own
        carried = [
            (chunk, role)
            for chunk, role in carried
            if _is_wide(chunk, role) or (takes_object if role == "objects" else shares and not own)
        ]
        shares = clause.is_choice
        carried = _carry(carried, own, verb)
        if clause.is_rule:
            yield from _drafts(parse, clause, carried, root)


def _carry(
    carried: list[tuple[Chunk, str]], own: list[Chunk], verb: Chunk
) -> list[tuple[Chunk, str]]:
    """The dependents in force at `verb`. Its own subject or condition displaces the last one."""
    added: list[tuple[Chunk, str]] = []
    has_agent = any(chunk.kind == "Agent" and chunk.case in ("は", "も") for chunk in own)
    for chunk in own:
        if chunk.is_conjunct:
            continue
        has_subject = has_agent or any(role == "subjects" for _, role in carried + added)
        if role := role_of(chunk, verb, has_subject):
            added.append((chunk, role))
    for role in {role for chunk, role in added if is_topic(chunk) or role == "conditions"}:
        earlier = [pair for pair in carried if pair[1] == role]
        if earlier and role != "exceptions":
            carried = [pair for pair in carried if pair is not earlier[-1]]
    return carried + added


def _drafts(
    parse: Parse, clause: Clause, dependents: list[tuple[Chunk, str]], root: Chunk
) -> Iterator[Draft]:
    verb = clause.verb
    actions, used = _actions(parse, verb)
    named = {used, *(chunk for _, chunk in actions)}
    shared, announced = limits(parse, root.stop - 1, len(parse.text)), ""
    if "nominal" in verb.ending.marks and verb.label in _MATTERS and announces(verb):
        announced = "action"
    if "effort" in root.ending.marks:
        shared.manners.append(parse.phrase(root.end, root.stop))
    for chunk, role in dependents:
        if announces(chunk):
            announced = "action" if chunk.label in _MATTERS and role != "conditions" else role
            announced = "action" if chunk in named else announced
            if len(conjuncts(chunk)) == 1:
                shared.add(limits(parse, chunk.first, chunk.stop))
                continue
        if chunk not in named:
            shared.add(parts_of(parse, chunk, role))
    if verb.part == "adjective":  # 幅は2m以上でなければならない
        actions = [(replace(actions[0][0], label=verb.label + "である" * (verb.label[-1] != "い")), verb)]
    for action, chunk in actions:
        parts = Parts()
        parts.add(shared)
        parts.add(limits(parse, chunk.start, chunk.stop))
        if chunk is not verb:
            parts.add(_modifiers(parse, chunk))
        about_acts = announced == "action" and (action.label in _MATTERS or verb.label in _LIGHT_VERBS)
        yield Draft(action, clause.modality, clause.negated, parts, announced, about_acts)


def _modifiers(parse: Parse, noun: Chunk) -> Parts:
    """What the modifiers of an action noun add: 荷物の in 荷物の積卸しをする."""
    parts = Parts()
    for child in noun.children:
        if child.case == "の":
            parts.add(parts_of(parse, child, "places" if child.kind == "Place" else "objects"))
        elif not child.is_conjunct and child.part != "determiner":
            parts.conditions.append(parse.phrase(child.first, noun.end))
    return parts

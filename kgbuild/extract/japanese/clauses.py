"""Finds a sentence's rules: which verbs a modal ending governs, and what they share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kgbuild.annotation import Modality, Term
from kgbuild.extract.draft import Draft, Parts
from kgbuild.extract.japanese.arguments import (
    announces,
    is_listed,
    is_transitive,
    limits,
    modifiers,
    parts_of,
    role_of,
)
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.force import is_inability, restrictions
from kgbuild.extract.japanese.parse import Parse
from kgbuild.extract.japanese.tree import conjuncts, is_connective, is_topic
from kgbuild.language import ja

_ALTERNATIVES = ja.words("alternatives")
_LIGHT_VERBS = ja.words("light_verbs")
_STATIVE = ja.words("stative_verbs")
_TECHNICAL = ja.words("technical_verbs")
_MATTERS, _WAYS, _VAGUE = ja.words("matters"), ja.words("ways"), ja.words("vague_verbs")
_RESTRICTING = ja.words("restricting_verbs")
_DUTIES = ("obligation", "recommendation")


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
    if (
        is_connective(verb)
        or not is_act
        or has_own_subject
        or own
        or verb.joint not in ("and", "then", "or")
    ):
        return None
    choice = verb.joint == "or" or verb.conjunction in _ALTERNATIVES
    if choice or (outer.is_choice and verb.joint == "and"):
        negated = ending.negated or (outer.negated and "negation" not in ending.marks)
        return replace(outer, verb=verb, negated=negated, is_choice=True)
    # 酒を飲んで運転してはならない forbids the two together; 確認し、徐行する asks for each.
    if verb.joint == "then" and not verb.comma and (outer.negated or outer.modality not in _DUTIES):
        return None
    if outer.modality in (*_DUTIES, None) or (
        verb.joint == "and" and outer.modality != "prohibition"
    ):
        return replace(outer, verb=verb, negated=ending.negated, is_choice=False)
    if verb.particle == "とともに":  # 停止するとともに、妨げてはならない
        return Clause(verb, "obligation", ending.negated)
    return replace(outer, verb=verb) if verb.conjunction else None


def _main_line(root: Chunk) -> list[Clause]:
    clauses = [Clause(root, root.ending.modality, root.ending.negated)]
    if not root.ending.modality:
        is_state = "state" in root.ending.marks and "command" not in root.ending.marks
        plain = root.part == "verb" and not is_state
        polite = root.ending.wording.endswith(("ます", "ません", "です"))
        clauses[0].is_rule = (
            plain and not polite and (root.label not in _STATIVE or root.label == "なる")
        )
    elif root.label in _TECHNICAL and "formula" in root.ending.marks:  # Aをいい、Bを含むものとする
        clauses[0].is_rule = False
    for outer in clauses:
        inner = (_governed(child, outer) for child in outer.verb.children if child.is_predicate)
        clauses += filter(None, inner)
    return sorted(clauses, key=lambda clause: clause.verb.start)


def _is_result(chunk: Chunk) -> bool:
    is_adverbial = chunk.part == "adjective" and chunk.joint == "and"
    return not chunk.comma and (chunk.case in ("に", "と") or is_adverbial)


def _action_noun(parse: Parse, noun: Chunk) -> Term | None:
    """行為 says nothing without its modifiers, so they join the label where they are short."""
    term = parse.bare(noun)
    if term and term.label in _MATTERS and (whole := parse.own_phrase(noun)):
        return Term(whole.start, whole.end, whole.text)
    return term


def _actions(parse: Parse, verb: Chunk) -> tuple[list[tuple[Term, Chunk]], Chunk | None]:
    """The actions of a verb, each with its chunk, and the dependent that they used up."""
    own = Term(*parse.text.span(verb.start, verb.end), verb.label)
    if verb.part == "adjective" and not verb.label.endswith("い"):  # 幅は2m以上でなければならない
        own = Term(own.start, own.end, own.label + "である")
    nouns = conjuncts(verb) if "nominal" in verb.ending.marks else []
    before = verb.children[-1] if verb.children and not nouns else None
    # 下向きにする, 少なくする
    if before and verb.label in ("する", "なる") and _is_result(before):
        whole = parse.phrase(before.start, before.stop)
        return [(Term(whole.start, own.end, whole.text + verb.label), before)], before
    if before and before.case == "を":  # 道を譲る, if the ontology knows it as one action
        idiom = Term(parse.text.span(before.start)[0], own.end, f"{before.label}を{verb.label}")
        if parse.kind_of(idiom)[0] == "Action":
            return [(idiom, verb)], None
    if verb.label in _LIGHT_VERBS:  # 追越しをする, 駐車も停車もする
        objects = [c for c in verb.children if c.part == "noun" and c.case in ("を", "も")]
        objects = [c for c in objects if c.case == "を" or c.kind not in ("Agent", "Mover")]
        topics = [c for c in verb.children if c.case == "は" and c.kind != "Agent" and c is before]
        nouns = [member for child in objects or topics for member in conjuncts(child)]
    actions = [(term, noun) for noun in nouns if (term := _action_noun(parse, noun))]
    is_state = "permission" in verb.ending.marks or verb.label in _STATIVE
    ensures = is_state and "ように" in verb.ending.wording and not verb.ending.negated
    if ensures and any(child.case == "が" for child in verb.children):
        # 人が通れるようにする does not ask anyone to pass.
        stem = parse.phrase(verb.start, verb.stop).text.partition("ように")[0]
        own = Term(own.start, own.end, f"{stem}ようにする")
    if verb.label == "させる":
        actions = [(Term(t.start, t.end, t.label + "をさせる"), noun) for t, noun in actions]
    return actions or [(own, verb)], None


def _is_wide(chunk: Chunk, role: str) -> bool:
    """Whether a dependent holds for the clauses after its own, too."""
    return (
        role in ("subjects", "conditions", "exceptions", "times") or is_topic(chunk) or chunk.comma
    )


def drafts(parse: Parse) -> Iterator[Draft]:
    if not parse.chunks or not (root := parse.chunks[-1]).is_predicate or root.joint != "final":
        return
    if root.label in _RESTRICTING and (found := list(restrictions(parse, root))):
        yield from found
        return
    clauses = _main_line(root)
    verbs = {clause.verb for clause in clauses}
    # A dependent counts from where it stands, whichever of the verbs after it is its head.
    dependents = [child for verb in verbs for child in verb.children if child not in verbs]
    dependents.sort(key=lambda child: -child.start)
    carried: list[tuple[Chunk, str]] = []
    before, shares = root, False
    for clause in clauses:
        verb, own = clause.verb, []
        while dependents and dependents[-1].start < verb.start:
            own.append(dependents.pop())
        # A verb with no dependents of its own shares those of the one before.
        takes_object = is_transitive(verb) and not own and before.label not in _LIGHT_VERBS
        if pronouns := [c for c in own if c.label in ("これ", "それ") and c.case == "を"]:
            own, takes_object = [chunk for chunk in own if chunk not in pronouns], True
        carried = [
            (chunk, role)
            for chunk, role in carried
            if _is_wide(chunk, role) or (takes_object if role == "objects" else shares and not own)
        ]
        carried = _carry(carried, own, verb)
        is_measure = "nominal" in verb.ending.marks and parse.is_measure(Term(0, 0, verb.label))
        is_remark = verb.label in _TECHNICAL or is_measure or is_inability(parse, verb)
        if clause.is_rule and not is_remark:
            # ハンドルを握って運転する asks for the holding, and for driving in that way.
            is_means = before.joint == "then" and not before.comma and before.head is verb
            how = [(before, "manners")] * (is_means and not announces(before))
            yield from _drafts(parse, clause, carried + how, root)
        elif not clause.is_rule:  # Only a topic outlasts a clause that is no rule.
            carried = [(chunk, role) for chunk, role in carried if is_topic(chunk)]
        before, shares = verb, clause.is_choice


def _carry(
    carried: list[tuple[Chunk, str]], own: list[Chunk], verb: Chunk
) -> list[tuple[Chunk, str]]:
    """The dependents in force at `verb`. Its own subject or condition displaces the last one."""
    added: list[tuple[Chunk, str]] = []
    reason = max((chunk.start for chunk in own if chunk.joint == "reason"), default=0)
    has_agent = any(chunk.kind == "Agent" and chunk.case in ("は", "も") for chunk in own)
    for chunk in own:
        if chunk.is_conjunct:
            continue
        has_subject = has_agent or any(role == "subjects" for _, role in carried + added)
        role = role_of(chunk, verb, has_subject)
        if role == "objects" and chunk.case != "を" and any(r == role for _, r in added):
            role = "manners"  # 薬品は、流しに捨てる
        if role == "subjects" and chunk.kind != "Agent" and chunk.start < reason:
            role = "conditions"  # 自転車は倒れやすいので、配慮する: it is not who must act.
        if role:
            added.append((chunk, role))
    for role in {r for chunk, r in added if is_topic(chunk) or r in ("conditions", "objects")}:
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
    draft = Draft(
        actions[0][0],
        clause.modality,
        clause.negated,
        limits(parse, root.stop - 1, len(parse.text)),
    )
    if "effort" in root.ending.marks:
        draft.parts.manners.append(parse.phrase(root.start, root.stop))
    for chunk, role in dependents:
        if announces(chunk) and role in ("subjects", "objects", "places") and not is_listed(chunk):
            draft.announces = "manners"
            draft.parts += parts_of(parse, chunk, role)
        elif announces(chunk) and chunk.label in _WAYS:  # 次のように点検する still asks for 点検.
            draft.announces = "action" if verb.label in _VAGUE else ""
        elif announces(chunk):
            is_matter = chunk.label in _MATTERS and role in ("objects", "manners")
            is_named = chunk in named or "nominal" in verb.ending.marks
            _announce(parse, draft, chunk, "action" if is_matter or is_named else role)
        elif chunk not in named:
            draft.parts += parts_of(parse, chunk, role)
    for action, chunk in actions:
        parts = draft.parts + limits(parse, chunk.start, chunk.stop)
        if chunk.part == "noun":
            parts += modifiers(parse, chunk)
        about_acts = draft.announces == "action" and (
            action.label in _MATTERS or verb.label in _LIGHT_VERBS
        )
        yield replace(
            draft, action=action, parts=parts, is_about_acts=about_acts, variants=[*draft.variants]
        )


def _announce(parse: Parse, draft: Draft, chunk: Chunk, role: str) -> None:
    """Leaves one part open for a list. In 橋及び次の場所, 橋 is a case like the list's."""
    draft.announces = role
    draft.parts += limits(parse, chunk.first, chunk.stop)
    if role in ("subjects", "objects", "places"):
        *own, last = conjuncts(chunk)
        draft.placeholders = parse.own_terms(last)
        if own and not any(map(announces, own)):
            draft.variants.append(
                Parts.of(role, [t for noun in own for t in parse.own_terms(noun)])
            )

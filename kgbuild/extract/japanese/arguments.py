"""Decides what part of a rule each dependent of its verb is."""

from kgbuild.annotation import Term
from kgbuild.extract.draft import Parts
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.parse import POINTERS, Parse
from kgbuild.extract.japanese.tree import conjuncts, is_condition, is_connective, is_topic
from kgbuild.extract.japanese.words import REFERENCE
from kgbuild.language import ja

_EXCLUDING, _LIMITING = ja.words("excluding"), ja.words("limiting")
_ANNOUNCERS = ja.words("announcers")
_MOTION = ja.words("motion_verbs")
_INTRANSITIVE = ja.words("intransitive_verbs") + _MOTION
_PURPOSE_NOUNS = ja.words("purpose_nouns")
_HAVING, _LISTING = ja.words("having_verbs"), ja.words("listing_verbs")
_WAYS = ("方法", "手順", "基準")
_HANDLING = ja.words("handling_verbs")
_AT = ("で", "において", "にあって", "に", "へ", "から", "まで", "")
_TOWARDS = ("に", "へ", "に対し", "に対して", "と", "から")
_EXCEPTING = ("を除", "以外")


def subtree(chunk: Chunk, without: str | None = None) -> list[Chunk]:
    """A chunk and all that depends on it, but for branches with the particle `without`."""
    found = [chunk]
    for member in found:
        found += (child for child in member.children if child.particle != without)
    return found


def announces(chunk: Chunk) -> bool:
    """Whether a phrase points to a list that follows: 次の場所, 次に掲げる場合."""
    return any(member.label in _ANNOUNCERS for member in subtree(chunk) if member.part == "noun")


def is_listed(chunk: Chunk) -> bool:
    """Whether the list's items are what a noun names: 次の書類, not 次の事項を書いた書類."""
    return any(announces(c) and (c.part != "verb" or c.label in _LISTING) for c in chunk.children)


def is_transitive(verb: Chunk) -> bool:
    """A guess from the verb's shape, for a topic that could be its subject or its object."""
    if verb.label in _INTRANSITIVE or "state" in verb.ending.marks or verb.part != "verb":
        return False
    return not verb.label.endswith(("まる", "わる", "がる", "かる", "たる", "なる", "ある"))


def _role_of_topic(chunk: Chunk, verb: Chunk, has_subject: bool) -> str:
    if chunk.kind == "Agent":
        return "subjects"
    if "zone" in verb.ending.marks and chunk.kind not in ("Situation", "Action"):  # バスは禁煙です
        return "places"
    has_object = any(child.case == "を" for child in verb.children)
    if chunk.kind == "Place" and (has_subject or has_object or verb.label in _INTRANSITIVE):
        return "places"
    if chunk.kind == "Situation" or (chunk.kind == "Action" and not is_transitive(verb)):
        return "conditions"
    if chunk.label.endswith(_WAYS) and not is_transitive(verb):
        return "conditions"
    if chunk.kind == "Action":
        return "objects"
    is_object = has_subject or (not has_object and is_transitive(verb))
    if chunk.kind == "Artifact":
        is_object = has_subject or (is_transitive(verb) and verb.label not in _HAVING)
    if chunk.kind == "Mover":  # 自転車は…止める, but 自転車は…止まる
        is_object = has_subject or (not has_object and verb.label in _HANDLING)
    return "objects" if is_object else "subjects"


def role_of(chunk: Chunk, verb: Chunk, has_subject: bool) -> str:
    """The name of a list in `Parts`, or empty for a chunk that adds nothing to the rule."""
    if is_connective(chunk):
        return ""
    if chunk.is_predicate:
        if chunk.joint in ("reason", "but"):
            return ""
        return "conditions" if chunk.joint in ("condition", "modifier") else "manners"
    if (
        chunk.part == "noun"
        and not chunk.particle
        and all(w.pos.startswith("名詞-数詞") for w in chunk.words)
    ):
        return ""  # an item's number inside a table cell
    if chunk.part != "noun":
        return "manners"
    is_modifier = chunk.case.endswith("の") and not chunk.case.startswith(_EXCEPTING)
    if is_modifier and "nominal" in verb.ending.marks:  # 廊下での喫煙は禁止です
        return {"Place": "places", "Time": "times"}.get(
            chunk.kind, "objects" if chunk.case == "の" else "places"
        )
    case = chunk.case[:-1] if is_topic(chunk) else chunk.case
    unless = chunk.label in ("限り", "かぎり") and any(
        c.ending.negated or c.label == "ない" for c in chunk.children
    )
    besides = case == "のほか" and (is_topic(chunk) or is_condition(chunk))
    if case.startswith(_EXCEPTING) or besides or unless:
        return "exceptions"
    if case in ("のほか", "にかかわらず"):
        return ""
    if is_condition(chunk) or case.startswith(("に限", "に際", "に当た", "にあた")):
        return "conditions"
    if chunk.label in _PURPOSE_NOUNS:
        return "conditions" if is_topic(chunk) else "manners"
    if chunk.kind == "Time" and case not in ("を", "より"):
        return "times"
    if not case and is_topic(chunk):
        return _role_of_topic(chunk, verb, has_subject)
    if case == "が":
        has_subject = has_subject or "ように" in verb.ending.wording  # 人が通れるようにする
        return "objects" if has_subject or chunk.kind not in ("Agent", "Mover", "") else "subjects"
    if case == "にあって" and chunk.kind in ("Agent", "Mover", "Artifact"):
        return "conditions" if has_subject else "subjects"
    if case == "に" and is_topic(chunk) and chunk.kind == "Agent" and not has_subject:
        return "subjects" if "義務" in verb.ending.wording else "objects"
    measured = chunk.is_numeric and any(child.case == "から" for child in chunk.children)
    is_located = case in _AT or (case == "を" and verb.label in _MOTION)
    if is_located and (chunk.kind == "Place" or measured):
        return "places"
    if case in ("で", "において", "にあって") and not chunk.is_numeric:
        if not chunk.kind and (is_topic(chunk) or case != "で"):
            return "places"
        if chunk.kind in ("Artifact", "Mover"):
            return (
                "conditions" if chunk.case == "でも" else "places" if is_topic(chunk) else "tools"
            )
    if case == "を" or (case == "について" and not any(c.case == "を" for c in verb.children)):
        return "objects"
    is_target = case in _TOWARDS and not chunk.is_numeric and not is_topic(chunk)
    if is_target and not any(child.case == "を" for child in verb.children):
        return "objects"
    return "conditions" if is_topic(chunk) else "manners"


def is_narrowed(chunk: Chunk, terms: list[Term]) -> bool:
    """Whether a noun phrase says more than its terms do: 右折する車, not just 車."""
    labels = "".join(term.label for term in terms)
    return any(
        member.part != "determiner"
        and member.label not in (*POINTERS, "中", "内", "上", "これ", "それ")
        and (member.is_predicate or member.is_numeric or member.words[-1].text not in labels)
        for member in subtree(chunk, without="などの")
    )


def limits(parse: Parse, start: int, end: int) -> Parts:
    """What the brackets in a stretch exclude or require."""
    parts = Parts()
    for aside in parse.asides_in(start, end):
        if len(aside.chunks) == 1 and aside.chunks[0].words[-1].pos == REFERENCE:
            continue  # 第八十五条(第二号を除く。) narrows a reference, not the rule.
        at = 0
        for sentence in aside.text.plain.split("。"):
            for endings, found in ((_EXCLUDING, parts.exceptions), (_LIMITING, parts.conditions)):
                for ending in endings:
                    if sentence.endswith(ending) and sentence != ending:
                        found.append(aside.phrase(at, at + len(sentence) - len(ending)))
            at += len(sentence) + 1
    return parts


def parts_of(parse: Parse, chunk: Chunk, role: str) -> Parts:
    """What one dependent adds to a rule."""
    parts = limits(parse, chunk.first, chunk.stop)
    if role in ("conditions", "exceptions", "manners"):
        bare = chunk.part == "noun" and (role == "exceptions" or is_condition(chunk))
        getattr(parts, role).append(parse.phrase(chunk.first, chunk.end if bare else chunk.stop))
        return parts
    terms, whole = parse.terms(chunk), parse.phrase(chunk.first, chunk.end)
    getattr(parts, role).extend(terms)
    if role == "places" and chunk.case == "を":  # 歩道を通行する
        parts.objects += terms
    excluded = [c for m in conjuncts(chunk) for c in m.children if c.case.startswith(_EXCEPTING)]
    parts.exceptions += [parse.phrase(c.first, c.end) for c in excluded if c.label != "それ"]
    if role == "times":
        parts.conditions.append(
            parse.phrase(chunk.first, chunk.stop if "ま" in chunk.case else chunk.end)
        )
    elif role == "tools":
        parts.manners.append(parse.phrase(chunk.first, chunk.stop))
    elif role == "subjects" and is_narrowed(chunk, terms):
        parts.conditions.append(whole)
    elif is_narrowed(chunk, terms) and all(term.label != whole.text for term in terms):
        (parts.manners if role == "objects" else parts.conditions).append(whole)
    return parts


def modifiers(parse: Parse, noun: Chunk) -> Parts:
    """What the modifiers of an action noun add: 荷物の in 荷物の積卸しをする."""
    parts = Parts()
    for child in noun.children:
        if child.is_conjunct or child.part == "determiner" or announces(child):
            continue
        if child.case == "の" and child.label != "ため":
            parts += parts_of(parse, child, "places" if child.kind == "Place" else "objects")
        else:
            parts.conditions.append(parse.phrase(child.first, noun.end))
    return parts

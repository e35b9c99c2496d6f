"""Gives each chunk its head. A head always comes later and arcs never cross, so going from the
end of the sentence, a chunk can only depend on the next chunk or on one of that chunk's ancestors.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from kgbuild.extract.japanese.chunks import CONDITION_NOUNS, OTHERS, Chunk
from kgbuild.language import ja

SEQUENCE_NOUNS = ja.words("sequence_nouns")
_COORDINATORS = ja.words("coordinators")
_SET_PHRASES = ja.words("set_phrases")
_STATIVE = ja.words("stative_verbs")
_RELATIVE_PLACES = ja.words("relative_places")
_PURPOSE_NOUNS = ja.words("purpose_nouns")
_CONNECTIVES = ja.words("connectives") + ja.words("proviso_openers")
_WHOLES = ("で", "であって", "のうち", "のうちで")
_CASES = ("とき", "時", "場合", "際")
_ADNOMINAL = ("の", "る", "た", "を除く", "に基づく")
_REACH = 50
"""How many candidates are weighed, which keeps time linear in a sentence's length."""


def modifies_noun(chunk: Chunk) -> bool:
    if chunk.is_predicate:
        return chunk.joint == "modifier"
    return chunk.part == "determiner" or chunk.particle.endswith(_ADNOMINAL)


def is_connective(chunk: Chunk) -> bool:
    """ただし, また: a word that joins sentences and belongs to no clause."""
    return chunk.words[0].pos.startswith("接続詞") or (chunk.label in _CONNECTIVES and chunk.comma)


def is_topic(chunk: Chunk) -> bool:
    return chunk.part == "noun" and chunk.particle.endswith(("は", "も"))


def is_condition(chunk: Chunk) -> bool:
    """とき, 場合 and the like; 前 and 後 only after a verb."""
    after_verb = any(child.is_predicate for child in chunk.children)
    return (
        chunk.part == "noun"
        and chunk.case not in ("を", "が")
        and (chunk.label in CONDITION_NOUNS or (chunk.label in SEQUENCE_NOUNS and after_verb))
    )


def conjuncts(chunk: Chunk) -> list[Chunk]:
    """A, B and C, for the C of AやB又はC."""
    found = [chunk]
    for member in found:
        found += [child for child in member.children if child.is_conjunct]
    return sorted(found, key=lambda member: member.start)


def _ancestors(chunk: Chunk | None) -> Iterator[Chunk]:
    while chunk:
        yield chunk
        chunk = chunk.head


def _first(candidates: list[Chunk], *tests: Callable[[Chunk], object]) -> Chunk | None:
    """The nearest candidate that passes the first test that any passes."""
    return next((chunk for test in tests for chunk in candidates if test(chunk)), None)


def _is_main(chunk: Chunk) -> bool:
    """Whether a predicate is on the sentence's main line, and not inside another's argument."""
    line = ("and", "then", "or", "but", "reason", "final")
    return all(c.joint in line or not c.head for c in islice(_ancestors(chunk), _REACH))


def _ends_clause(chunk: Chunk) -> bool:
    """Whether a predicate closes a stretch that a comma could have opened."""
    if chunk.joint == "modifier":
        return chunk.head is not None and is_condition(chunk.head)
    return chunk.is_predicate and (chunk.comma or not chunk.head or chunk.joint == "but")


def _states_case(chunk: Chunk) -> bool:
    return chunk.joint == "modifier" and chunk.head is not None and chunk.head.label in _CASES


def _is_modal(chunk: Chunk) -> bool:
    """Whether a predicate ends a main clause, which is as far as a topic reaches."""
    return not chunk.head or (bool(chunk.ending.modality) and _is_main(chunk))


def _has(chunk: Chunk, *cases: str) -> bool:
    return any(child.case in cases for child in chunk.children if child.part == "noun")


def _likeness(chunk: Chunk, other: Chunk) -> float:
    return (
        2 * (chunk.words[-1].normal == other.words[-1].normal)
        + 1.5 * (chunk.label.removesuffix("等")[-1:] == other.label.removesuffix("等")[-1:])
        + 1.5 * (chunk.kind == other.kind != "")
        + 0.5 * (chunk.words[-1].pos == other.words[-1].pos)
        + 1.0 * other.is_conjunct
        + 2.0 * other.particle.startswith("など")
        - 2.0 * (is_condition(other) != (chunk.label in CONDITION_NOUNS))
        - 2.0 * (other.is_numeric != chunk.is_numeric)
    )


def opens_list(chunk: Chunk) -> bool:
    """Whether its ending may join it to a later noun."""
    return chunk.case in _COORDINATORS if chunk.case else bool(chunk.comma or chunk.conjunction)


def _partner(chunk: Chunk, candidates: list[Chunk]) -> Chunk | None:
    """The noun that `chunk` is coordinated with, if it is."""
    if not opens_list(chunk):
        return None
    nouns = [c for c in candidates if c.part == "noun" or "nominal" in c.ending.marks]
    if chunk.case == "と" and not chunk.comma and candidates[0].part == "verb":
        return None
    if chunk.label in CONDITION_NOUNS + SEQUENCE_NOUNS or chunk.kind == "Time":
        # 夜間、トンネルでは…: a time before a comma is mostly an adverb.
        if not chunk.case and not chunk.conjunction:
            nouns = [
                c
                for c in nouns[:4]
                if c.label == chunk.label or (c is candidates[0] and c.kind == "Time")
            ]
    elif chunk.label in _PURPOSE_NOUNS:
        return None
    if chunk.conjunction in OTHERS:  # Aその他…B: B ends the phrase, past its modifiers.
        ends = [noun for noun in nouns if not modifies_noun(noun)]
        is_near = chunk.conjunction.endswith("の")
        return _first(ends, lambda c: is_near or (c.head and c.head.joint != "modifier"), bool)
    ranked = [(_likeness(chunk, noun) - 0.4 * rank, noun) for rank, noun in enumerate(nouns)]
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _is_activity(noun: Chunk) -> bool:
    """運転中 and 使用後 take an object as their verbs do."""
    *_, before, last = [noun.words[0], *noun.words]
    return last.text in ("中", "後", "前", "時") and before.pos.endswith("サ変可能")


def _takes(predicate: Chunk, chunk: Chunk, is_next: bool) -> bool:
    """Whether a predicate can have the noun or adverb `chunk` as an argument."""
    if not predicate.is_predicate:
        return False
    if predicate.label in _SET_PHRASES and predicate.joint == "modifier":
        return is_next or (
            chunk.case in ("が", "を")
            and predicate.label in ("供する", "定める")
            and not _has(predicate, "で")
        )
    if predicate.part == "adjective":
        near = chunk.case in ("が", "の") or (
            is_next and chunk.case in ("に", "から", "より", "も", "と", "")
        )
        return near or predicate.joint not in ("modifier", "and")
    if chunk.case == "を":
        return predicate.label not in _STATIVE and not _has(predicate, "を", "が", "の")
    if chunk.case == "が":
        return not _has(predicate, "が", "の")
    is_free = predicate.joint != "modifier" or not _has(predicate, "が", "の")
    return is_free or is_next or chunk.case in ("により", "によって", "において", "で")


def _governing_noun(chunk: Chunk, candidates: list[Chunk]) -> Chunk | None:
    """The noun that an argument belongs to, in the few constructions where no verb takes it."""
    case, following = chunk.case, candidates[0]
    if case in _WHOLES and (case != "で" or chunk.kind != "Place"):
        return _first(candidates, lambda c: c.label == "もの")  # 車両で側車付きのもの
    if chunk.comma or following.is_predicate:
        return None
    measure = _first(candidates[:2], lambda c: c.part == "noun" and c.is_numeric and c.case != "を")
    is_relative = following.label in _RELATIVE_PLACES or following.case.startswith("まで")
    match case:
        case "から" | "より" | "まで" if measure:  # 踏切から10m以内
            return measure
        case "から" | "より" if is_relative:  # 中央から左
            return following
        case "に" if measure and measure.case == "の":  # 前後に5m以内の
            return measure
        case "が" if following is measure and measure.case in ("の", "で", ""):  # 幅が3m以上の
            return measure
        case "を" if _is_activity(following):
            return following
    return None


def _head_of_argument(chunk: Chunk, candidates: list[Chunk]) -> Chunk | None:
    following = candidates[0]
    if noun := _governing_noun(chunk, candidates):
        return noun
    takers = [c for c in candidates if _takes(c, chunk, c is following)]
    if is_topic(chunk) and (chunk.comma or chunk.case == "は" or is_condition(chunk)):
        return _first(takers, _is_modal)
    if is_topic(chunk) or is_condition(chunk):
        near = following in takers and not chunk.comma and not is_condition(chunk)
        return following if near else _first(takers, _is_modal)
    if chunk.kind == "Time" and chunk.case in ("に", "") and not chunk.comma:
        return _first(takers, lambda c: c.comma or c.joint not in ("then", "manner"))
    if chunk.comma:
        return _first(takers, _ends_clause)
    # In 信号が青のとき there is no verb, and still 信号 stays inside the condition.
    return _first(candidates, lambda c: c in takers or (is_condition(c) and c is not following))


def _head_of_predicate(chunk: Chunk, candidates: list[Chunk], in_case: bool) -> Chunk | None:
    others = [c for c in candidates if c.is_predicate and c.label not in _SET_PHRASES]
    if chunk.part == "adjective" and chunk.joint == "and" and not chunk.comma:
        return _first(others, bool)
    verbs = [c for c in others if c.part == "verb" or chunk.part == "adjective"]
    # できる、 alone may be an ability inside a relative clause.
    is_modal = chunk.ending.modality and (chunk.particle or "permission" not in chunk.ending.marks)
    if chunk.joint in ("but", "reason") or (is_modal and chunk.joint == "and"):
        return _first(others, _is_modal)
    if chunk.joint == "or":
        return _first(
            verbs,
            lambda c: c.joint == "or" or "listing" in c.ending.marks,
            lambda c: chunk.comma and chunk.particle == "たり" and _is_main(c),
            bool,
        )
    if not chunk.comma:
        return _first(verbs, bool)
    stative = chunk.part == "adjective" or chunk.label in _STATIVE or "state" in chunk.ending.marks
    if chunk.conjunction or (chunk.joint in ("and", "then") and stative):
        return _first(verbs, lambda c: c.label == chunk.label, bool)
    if chunk.joint in ("and", "then"):
        return _first(
            [c for c in others if c in verbs or c.joint == "reason"],
            # A, B, 又はC is one series, wherever it ends.
            lambda c: c in verbs[:1] and c.joint == "and" and c.conjunction,
            lambda c: _is_main(c) or (not in_case and _states_case(c) and not _has(c, "が")),
        )
    return _first(verbs, _is_modal)


def _head(chunk: Chunk, candidates: list[Chunk], in_case: bool) -> Chunk | None:
    """`in_case` says that a ときは came before, so that a later one starts afresh."""
    following = candidates[0]
    if is_connective(chunk):
        return None
    if chunk.part == "noun" and (partner := _partner(chunk, candidates)):
        chunk.is_conjunct = True
        return partner
    if modifies_noun(chunk):
        # 見通しの悪い, 歩道のある: の marks the subject of a relative clause.
        stative = following.part == "adjective" or following.label in _STATIVE
        stative = stative or "state" in following.ending.marks or following.ending.negated
        if chunk.case == "の" and following.is_predicate and (stative or chunk.kind == "Agent"):
            return following
        nouns = [
            c for c in candidates if c.part == "noun" or c.ending.marks & {"nominal", "copula"}
        ]
        noun = _first(nouns, bool)
        # 通行するほかの車: a clause passes over a pointer or a number.
        is_slight = (
            noun and noun.case == "の" and (noun.label in ("他", "ほか", "次") or noun.is_numeric)
        )
        return (
            noun.head if noun and is_slight and chunk.is_predicate and noun.head in nouns else noun
        )
    if chunk.is_predicate:
        return _head_of_predicate(chunk, candidates, in_case)
    return _head_of_argument(chunk, candidates)


def _fences(chunks: list[Chunk]) -> dict[Chunk, Chunk]:
    """The noun that each chunk cannot reach past, where the words before it show one."""
    fences: dict[Chunk, Chunk] = {}
    opened = None
    for index, chunk in enumerate(chunks):
        if chunk.label == "もの" and opened is not None:  # 免許を受けた者で…もの
            fences |= dict.fromkeys(chunks[opened:index], chunk)
            chunk.kind, opened = chunks[opened].kind, None
        elif is_topic(chunk) and chunk.comma:
            opened = None
        elif opened is None and chunk.kind in ("Agent", "Mover") and chunk.case in _WHOLES:
            opened = index
    # In Aし、Bした者は、… the first verb describes the subject too.
    first = next((n for n, chunk in enumerate(chunks) if is_topic(chunk)), 0)
    if first and chunks[first].kind == "Agent" and chunks[first - 1].joint == "modifier":
        opening = chunks[:first]
        if not any(c.label in _CASES or c.joint in ("condition", "but", "reason") for c in opening):
            fences = dict.fromkeys((c for c in opening if c.is_predicate), chunks[first]) | fences
    # So does the verb in AがBし、…した場合, before any topic.
    case = next((n for n, chunk in enumerate(chunks) if chunk.label in _CASES), 0)
    if case <= first and any(chunk.case == "が" for chunk in chunks[:case]):
        fences = (
            dict.fromkeys((c for c in chunks[:case] if c.joint == "and"), chunks[case]) | fences
        )
    return fences


def attach(chunks: list[Chunk]) -> None:
    """Sets `head`, `children` and `first`. The last chunk is the root."""
    case = next((n for n, c in enumerate(chunks) if c.label in _CASES and is_topic(c)), len(chunks))
    fences = _fences(chunks)
    for index in reversed(range(len(chunks) - 1)):
        chunk, candidates = chunks[index], list(islice(_ancestors(chunks[index + 1]), _REACH))
        last = chunks[-1]
        if (fence := fences.get(chunk)) and fence in candidates:
            candidates = candidates[: candidates.index(fence) + 1]
            last = _first(candidates, lambda c: c.is_predicate) or fence
        chunk.head = _head(chunk, candidates, index > case) or last
        chunk.head.children.append(chunk)
    for chunk in chunks:
        chunk.children.reverse()
        chunk.first = chunk.children[0].first if chunk.children else chunk.start

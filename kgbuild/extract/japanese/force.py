"""Wording whose force is not what its ending says: a limit, an inability, a substitution."""

from collections.abc import Iterator
from itertools import pairwise

from kgbuild.document import Sentence
from kgbuild.extract.draft import Draft
from kgbuild.extract.japanese.arguments import announces, limits, modifiers
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.parse import POINTERS, Parse
from kgbuild.extract.japanese.tree import conjuncts
from kgbuild.extract.japanese.words import REFERENCE, VERBAL_NOUN, grammar_words
from kgbuild.language import ja

_HARDLY, _AT_ONCE, _REACTIONS = ja.words("hardly"), ja.words("at_once"), ja.words("reactions")
_SUBSTITUTIONS = ja.words("substitutions")


def is_inability(parse: Parse, verb: Chunk) -> bool:
    """急には止まれません states a fact. すぐには再入場できません is a rule."""
    wording = verb.ending.wording
    is_potential = "でき" in wording or wording in ("ない", "ません", "ず")
    cues = _HARDLY + _AT_ONCE * (verb.label in _REACTIONS)
    has_cue = any(parse.text.plain[child.start : child.stop] in cues for child in verb.children)
    return verb.ending.modality == "prohibition" and is_potential and has_cue


def _cites(text: str) -> bool:
    return any(word.pos == REFERENCE for word in grammar_words(text)[:2])


def _is_fused_table(parse: Parse) -> bool:
    """Whether provisions run straight into nouns, as where a conversion lost a table's cells."""
    runs = [
        word.start
        for chunk in parse.chunks
        for word, after in pairwise(chunk.words)
        if word.pos == REFERENCE
        and after.pos.startswith("名詞-普通")
        and after.text not in POINTERS
    ]
    return len(runs) > 1 and runs[0] == 0


def is_substitution(sentence: Sentence, parse: Parse) -> bool:
    """Whether a sentence or row only gives words to be read into another provision."""
    if not (cells := sentence.cells):
        return any(cue in parse.text.plain for cue in _SUBSTITUTIONS) or _is_fused_table(parse)
    # Most such tables have no header, so a first row that cites a provision stands in its place.
    key = cells[0].header or sentence.text.plain[: cells[0].end]
    is_keyed = (cells[0].header or len(cells) == 3) and _cites(key)
    return bool(is_keyed) or any(cell.header in _SUBSTITUTIONS for cell in cells)


def _is_act(noun: Chunk) -> bool:
    """利用, or a verb's stem such as 持ち込み."""
    is_stem = len(noun.label) > 2 and noun.label.endswith(tuple("きしちみりけげめれ"))
    return noun.words[-1].pos == VERBAL_NOUN or noun.kind == "Action" or is_stem


def restrictions(parse: Parse, root: Chunk) -> Iterator[Draft]:
    """利用は会員に限ります permits 利用 on that condition, as 会員に限り利用できます does."""
    cases = {child.case: child for child in root.children if child.part == "noun"}
    if root.ending.negated or not ((topic := cases.get("は")) and (limit := cases.get("に"))):
        return
    parts, role = limits(parse, topic.first, len(parse.text)), ""
    if announces(limit):
        role = "subjects" if limit.kind == "Agent" else "conditions"
    else:
        parts.subjects += (
            parse.terms(limit) if limit.kind == "Agent" and not limit.is_numeric else []
        )
        parts.conditions.append(parse.phrase(limit.first, root.stop))
    # 利用できるのは…
    acts = [c for c in topic.children if c.ending.modality == "permission" and topic.label == "の"]
    for act in acts or filter(_is_act, conjuncts(topic)):
        if action := parse.bare(act):
            yield Draft(action, "permission", False, parts + modifiers(parse, act), role)

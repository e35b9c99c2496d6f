"""Splits a sentence into main clauses."""

from collections.abc import Iterator
from dataclasses import replace

from kgbuild.extract.english.anchors import REPORTERS, Opening, firm_subject, main_at, opening_at
from kgbuild.extract.english.modals import FIRM, OFFENCES, WEAK, modal_at
from kgbuild.extract.english.nouns import last_noun
from kgbuild.extract.english.syntax import (
    CLAUSES,
    REACH,
)
from kgbuild.extract.english.tokens import (
    COORDINATORS,
    JOINTS,
    SUBJECT_PRONOUNS,
    Tokens,
)

_REASONS = ("as", "because", "since", "so", "although", "though")


def _is_new_command(tokens: Tokens, joint: int, last: Opening | None, new: Opening) -> bool:
    """Whether a command is a clause of its own, and not one more verb of the clause before."""
    assert new.anchor
    word, has_comma = tokens[joint], "," in (tokens[joint], tokens[joint - 1])
    if word == "so":
        return tokens[joint - 1] not in ("do", "doing")
    if not last or not last.anchor:
        is_fronted = new.main > joint + 1 and word in COORDINATORS
        return is_fronted or (word == "but" and has_comma)
    if new.anchor.modality:
        return has_comma or word == "but" or not _is_subordinate(tokens, last.verb, joint, False)
    if last.anchor.cue:
        return word == "but" and new.main > joint + 1 and last.anchor.cue not in FIRM
    # "Do not" covers "drink and drive" and "stop or park", but not what follows "…, and".
    is_negative = last.anchor.modality or "never" in tokens.words(last.main, last.main + 2)
    is_apart = word == "but" or (word == "and" and (has_comma or joint > last.verb + 2))
    is_inside = not has_comma and _is_subordinate(tokens, last.verb, joint, True)
    return bool(is_negative and is_apart and not is_inside) or tokens[new.main] == "never"


def _is_subordinate(tokens: Tokens, start: int, end: int, counts_to: bool) -> bool:
    """Whether a clause that opened in a range is still open at its end."""
    for index in reversed(range(max(start, end - REACH), end)):
        if tokens[index] == ",":
            break
        is_opener = tokens.opener(index) in CLAUSES and not tokens.is_adverb(index)
        if is_opener or (counts_to and tokens[index] == "to"):
            return True
    return False


def _relative(tokens: Tokens, start: int, comma: int, end: int) -> Opening | None:
    """As in "Wear a helmet, which must fit"."""
    anchor = modal_at(tokens, comma + 2) if tokens[comma + 1] in ("which", "who") else None
    if not anchor or anchor.cue not in FIRM or anchor.end > end or not tokens.is_content(comma - 1):
        return None
    anchor = replace(anchor, subject=last_noun(tokens, start + 1, comma), start=comma)
    return Opening(comma, comma, comma + 2, anchor)


def _next(tokens: Tokens, last: Opening | None, start: int, end: int) -> Opening | None:
    """The first clause with a rule that is joined on after `start`."""
    for joint in range(start, end - 1):
        word = tokens[joint]
        is_report = word in REPORTERS
        if word == "," and (new := _relative(tokens, start, joint, end)):
            return new
        if word in (*JOINTS, *_REASONS) or is_report:
            after = joint + 1 + (is_report and tokens[joint + 1] in ("that", ","))
            is_skipped = word == "," and tokens[after] in (*JOINTS, *_REASONS)
            new = None if is_skipped or tokens[after] == "that" else opening_at(tokens, after, end)
            if new and new.anchor and _is_joined(tokens, joint, last, new):
                return replace(new, start=joint + 1 if is_report else joint)
            continue
        subject = firm_subject(tokens, start, joint + 1)
        if subject and (tokens[subject] in SUBJECT_PRONOUNS or tokens[subject - 1] != "that"):
            return main_at(tokens, subject, subject, end)
    return None


def _is_joined(tokens: Tokens, joint: int, last: Opening | None, new: Opening) -> bool:
    assert new.anchor
    word, cue = tokens[joint], new.anchor.cue
    if not cue:
        return word in (*JOINTS, "so") and _is_new_command(tokens, joint, last, new)
    # Of several joints before a subject, "and" may be within the last clause's object.
    has_later = new.main == joint + 1 and {"and", ","} & set(tokens.words(new.main, new.verb))
    if has_later and word in JOINTS and "," not in (word, tokens[joint - 1]):
        return False
    if word == "," and (new.main > joint + 1 or tokens[new.main] not in SUBJECT_PRONOUNS):
        return False
    if cue in FIRM:
        return not (new.main == new.verb and not last)
    if word in REPORTERS:
        return cue not in WEAK or (tokens[new.main] == "you" and word.startswith("mean"))
    if word in _REASONS:
        return word == "so" and cue not in WEAK
    is_open = word != "but" and _is_subordinate(tokens, last.verb if last else 0, joint, False)
    is_shared = new.main == new.verb and not (last and last.anchor)
    return not is_open and not (is_shared and (cue in WEAK or not last)) and cue not in OFFENCES


def openings(tokens: Tokens, start: int, end: int) -> Iterator[tuple[Opening, int]]:
    """The first clause of a range and each later one that has a rule, with their ends."""
    last = opening_at(tokens, start, end)
    while True:
        floor = (last.anchor.end if last.anchor else last.verb) if last else start
        following = _next(tokens, last, max(floor, last.main + 1) if last else floor, end)
        if last:
            yield last, following.start if following else end
        if not following:
            return
        last = following

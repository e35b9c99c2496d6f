"""Finds where a sentence's rules begin: at a modal, or at a command."""

from dataclasses import dataclass, replace
from typing import cast

from kgbuild.annotation import Modality
from kgbuild.extract.english.arguments import CLAUSES
from kgbuild.extract.english.tokens import (
    AUXILIARIES,
    COORDINATORS,
    DETERMINERS,
    PRONOUNS,
    Tokens,
    lemmas,
    verb_form,
)
from kgbuild.language import en

_MODALS, NOUN_MODALS = en.table("modals"), en.table("noun_modals")
_FOR_MODALS = {
    cue.removesuffix("to") + "for": modality
    for cue, modality in _MODALS.items()
    if cue.startswith("be ")
    and cue.endswith(" to")
    and not cue.endswith(("ed to", "be to", "not to"))
}
_VERBS, _PARTICLES = en.words("verbs"), en.words("particles")


@dataclass
class Anchor:
    """A modal, or the place where a command begins."""

    subject: int
    start: int
    end: int
    modality: Modality | None
    cue: str = ""


def is_verb(tokens: Tokens, index: int) -> bool:
    """Whether a word where a command could begin is a verb in its base form."""
    word, following = tokens[index], tokens[index + 1]
    if verb_form(word) != word or not word or following in ("of", "'s", *AUXILIARIES[:6]):
        return False
    if word in _VERBS or set(lemmas(word)) <= {"VERB"}:
        # In "Smoke alarms must…" it opens a compound.
        skips = (1, 2) if tokens.is_content(index + 1) else (1,)
        return not any(
            tokens.find(index + n, _MODALS, is_modal=True)[0] or tokens[index + n] in ("is", "are")
            for n in skips
        )
    return following in (*DETERMINERS, *PRONOUNS, *_PARTICLES) or tokens.is_adverb(index + 1)


def _has_verb(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a range holds a finite verb."""
    return any(
        tokens[index] in AUXILIARIES
        or tokens[index] in _MODALS
        or (
            verb_form(tokens[index])
            and tokens[index - 1] not in DETERMINERS
            and (
                tokens[index - 1] in (*PRONOUNS, "who", "which", "that")
                or tokens[index + 1] in DETERMINERS
                or "NOUN" not in lemmas(tokens[index])
            )
        )
        for index in range(start, end)
    )


def _after_adverbials(tokens: Tokens, start: int, end: int) -> int:
    """Where the main clause begins, after such phrases as "If it rains," and "At night,"."""
    for first, last in tokens.pieces(start, end, ","):
        is_adverbial = tokens.opener(first + tokens.is_adverb(first)) or (
            tokens.is_adverb(first) and last == first + 1
        )
        if not is_adverbial and not (first > start and tokens[first] in COORDINATORS):
            return first
        if last == end:  # Without a comma, only a pronoun shows where the subject is.
            return end - 1 if tokens[end - 1] in PRONOUNS else first
    return end


def _is_embedded(tokens: Tokens, start: int, modal: int) -> bool:
    """Whether a modal is the verb of a subordinate clause, as in "if you have to"."""
    for index in reversed(range(max(start, modal - 40), modal)):
        if tokens[index] == ",":
            break
        if tokens.opener(index) in CLAUSES and tokens[index] not in (
            "including",
            "except",
            "other",
            "during",
        ):
            is_bare = tokens[index] in ("before", "after", "when", "while") and tokens[
                index + 1
            ].endswith("ing")
            is_preposition = (
                tokens[index] in ("before", "after", "such", "upon")
                and tokens[modal - 1] not in PRONOUNS
            )
            return not (is_bare or is_preposition or _has_verb(tokens, index + 1, modal))
    return False


def _command(tokens: Tokens, start: int) -> Anchor | None:
    at = start
    while tokens.is_adverb(at) and tokens[at] not in ("not", "never"):
        at += 1
    if tokens[at] == "never" or tokens.words(at, at + 2) == ["do", "not"]:
        end = at + 1 + (tokens[at] == "do")
        return Anchor(start, start, end, "prohibition")
    return Anchor(start, start, at, None) if is_verb(tokens, at) else None


def _modal(tokens: Tokens, index: int) -> Anchor | None:
    """The modal that starts here, with its subject still to be found."""
    found = [
        (*tokens.find(index, t, is_modal=True), t) for t in (_MODALS, NOUN_MODALS, _FOR_MODALS)
    ]
    cue, end, table = max(found, key=lambda entry: entry[1])
    if not cue or (index, cue) == (0, "should"):  # "Should it rain, …"
        return None
    anchor = Anchor(index, index, end, cast(Modality, table[cue]), cue)
    if table is _FOR_MODALS:  # "It is illegal for a driver to…"
        to = next((i for i in range(end, min(end + 20, len(tokens))) if tokens[i] == "to"), None)
        return replace(anchor, subject=end, start=to, end=to + 1) if to else None
    return anchor


def find_anchors(tokens: Tokens, start: int, end: int) -> list[Anchor]:
    main = _after_adverbials(tokens, start, end)
    anchors = [command] if main < end and (command := _command(tokens, main)) else []
    index = anchors[-1].end if anchors else start
    while index < end:
        floor = anchors[-1].end if anchors else start
        anchor = _modal(tokens, index)
        if anchor and anchor.end <= end and not _is_embedded(tokens, floor, index):
            joints = [i for i in range(max(floor, index - 12), index) if tokens[i] in COORDINATORS]
            if anchor.cue in _FOR_MODALS:
                anchors.append(anchor)
            elif not anchors:
                anchors.append(replace(anchor, subject=_after_adverbials(tokens, start, index)))
            elif joints and not _has_verb(tokens, joints[-1], index):
                anchors.append(replace(anchor, subject=joints[-1] + 1))
        elif anchors and tokens[index] in COORDINATORS:  # "…, and do not…"
            anchor = _command(tokens, index + 1)
            if anchor and anchor.modality and (tokens[index + 1] == "do" or not anchors[-1].cue):
                anchors.append(anchor)
            else:
                anchor = None
        index = max(anchor.end if anchor else 0, index + 1)
    return anchors

"""The words at which a rule begins: a modal, or a command."""

from dataclasses import dataclass, replace
from typing import cast

from kgbuild.annotation import Modality
from kgbuild.extract.english.nouns import nouns
from kgbuild.extract.english.syntax import FINITE, RELATIVES, has_finite, is_finite, is_verb
from kgbuild.extract.english.tokens import DETERMINERS, Tokens
from kgbuild.language import en

_MODALS, NOUN_MODALS = en.table("modals"), en.table("noun_modals")
FIRM, WEAK = en.words("firm_modals"), en.words("weak_modals")
_DENIALS = en.words("denials")
OFFENCES = dict.fromkeys(en.words("offences"), "prohibition")
_IMPERSONAL = {
    cue.removesuffix(" to"): modality
    for cue, modality in _MODALS.items()
    if cue.startswith(("be ", "shall be "))
    and cue.endswith(" to")
    and not cue.endswith(("be to", "not to"))
}
_FOR_MODALS = {f"{cue} for": m for cue, m in _IMPERSONAL.items() if not cue.endswith("ed")}
_THAT_MODALS = {f"{cue} that": m for cue, m in _IMPERSONAL.items()} | en.table("that_modals")
_TABLES = (_MODALS, NOUN_MODALS, _FOR_MODALS, _THAT_MODALS, OFFENCES)
_FIRST_WORDS = {cue.split()[0] for table in _TABLES for cue in table} | {"is", "are", "has", "does"}


@dataclass
class Anchor:
    """A modal, or the place where a command begins. The subject ends at `start`."""

    subject: int
    start: int
    end: int
    modality: Modality | None
    cue: str = ""


def _is_verbless(tokens: Tokens, at: int) -> bool:
    """Whether a sentence has no verb unless its first word is one: "Queue at the gate."."""
    is_place = tokens.opener(at + 1) == "places" and tokens[at + 2] in DETERMINERS
    is_followed = is_place or tokens[at + 1] == "here" or tokens.opener(at + 1) == "conditions"
    has_verb = has_finite(tokens, at + 1, len(tokens)) or FINITE & {*tokens.words(0, len(tokens))}
    return is_followed and not has_verb and tokens[len(tokens) - 1] in (".", "!")


def command_at(tokens: Tokens, start: int) -> Anchor | None:
    at = tokens.past_adverbs(start)
    if tokens.words(at, at + 2) == ["do", "not"]:
        return Anchor(start, start, at + 2, "prohibition")
    if tokens[at] == "do" and is_verb(tokens, at + 1):  # "DO keep calm"
        return Anchor(start, start, at + 1, None)
    is_sure = tokens[at - 1] in ("never", "always", "please") and at > start
    if is_sure and tokens[at] in ("", ":"):  # "Never:"
        return Anchor(start, start, at, "prohibition" if tokens[at - 1] == "never" else None)
    is_new = is_sure and tokens.could_be_verb(at)  # "Never pipette"
    is_sure = is_sure or (start == 0 and _is_verbless(tokens, at))
    if is_verb(tokens, at) or (is_sure and tokens.is_base_form(at)) or is_new:
        return Anchor(start, start, start, None)
    return None


def inverted_at(tokens: Tokens, start: int) -> Anchor | None:
    """As in "On no account may guests smoke"."""
    denial, modal = tokens.find(start, _DENIALS)
    if not denial or tokens[modal] not in _MODALS:
        return None
    verb = nouns(tokens, modal + 1, len(tokens))[1]
    modality: Modality = "discouragement" if tokens[modal] == "should" else "prohibition"
    return Anchor(modal + 1, verb, verb, modality, denial)


def modal_at(tokens: Tokens, index: int) -> Anchor | None:
    """The modal that starts here. Its subject is still to be found, unless it follows."""
    if not {tokens[index], tokens[index].removesuffix("s")} & _FIRST_WORDS:
        return None
    found = [(*tokens.find(index, table, is_modal=True), table) for table in _TABLES]
    is_impersonal = tokens[tokens.before(index)] == "it" or tokens[index] == "we"
    cue, end, table = max(found[: None if is_impersonal else 2] + found[-1:], key=lambda f: f[1])
    # "Should it rain, …" is a condition, and "1 May" a date.
    if not cue or (index, cue) == (0, "should") or (cue == "may" and tokens[end][:1].isdigit()):
        return None
    anchor = Anchor(index, index, end, cast(Modality, table[cue]), cue)
    if cue in ("must", "shall", "should") and tokens[end] == "only":
        return replace(anchor, modality="permission")  # It limits the act, and asks for none.
    if table is _FOR_MODALS:  # "It is illegal for a driver to…"
        to = next((i for i in range(end, min(end + 20, len(tokens))) if tokens[i] == "to"), None)
        return replace(anchor, subject=end, start=to, end=to + 1) if to else None
    if table is _THAT_MODALS:  # "It is vital that visitors sign in"
        verb = nouns(tokens, end, len(tokens))[1]
        if tokens[verb] in RELATIVES:
            later = range(verb + 2, len(tokens))
            verb = next((index for index in later if is_finite(tokens, index)), verb)
        return replace(anchor, subject=end, start=verb, end=verb + (tokens[verb] in FIRM))
    return anchor

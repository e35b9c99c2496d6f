"""What a lead-in leaves to its list, and what an item that is no sentence can add to it."""

from dataclasses import replace

from kgbuild.annotation import Phrase, Term
from kgbuild.extract.draft import Draft, KindOf, Parts, Reading
from kgbuild.extract.english.arguments import parts_of
from kgbuild.extract.english.clauses import Clause
from kgbuild.extract.english.layout import dangles, last_word
from kgbuild.extract.english.modals import WEAK, Anchor
from kgbuild.extract.english.nouns import nouns
from kgbuild.extract.english.sentence import BREAKS
from kgbuild.extract.english.syntax import CLAUSE_VERBS, has_finite, opens_adverbial
from kgbuild.extract.english.tokens import (
    AUXILIARIES,
    COORDINATORS,
    OPENERS,
    SUBJECT_PRONOUNS,
    Tokens,
    verb_form,
)
from kgbuild.language import en

LIMITS = ("exceptions", "conditions")
_POINTERS, _TRANSITIVE = en.words("pointer_verbs"), en.words("prepositional_verbs")
_ING_NOUNS = en.words("ing_nouns")
_EXAMPLES = ("such as", "including")


def first_break(tokens: Tokens, start: int) -> int:
    return next((i for i in range(start, len(tokens)) if tokens[i] in BREAKS), len(tokens))


def announce(tokens: Tokens, reading: Reading) -> None:
    """Says what part of its last rules a lead-in leaves to the list."""
    drafts, cue = reading.afterthoughts or reading.drafts, dangles(tokens)
    if not drafts:  # "Alcohol will", "It helps you to"
        last = tokens[tokens.before(last_word(tokens) + 1)]
        reading.describes = last in (*AUXILIARIES, *WEAK, "to") and tokens[0] not in OPENERS
        reading.describes &= last_word(tokens) > 1 or last != "do"
        return
    words = tokens.words(0, len(tokens))
    if "following" in words and words[words.index("following") - 1] == "the":
        before = [w for w in words[: words.index("following")] if w in OPENERS and w != "of"]
        cue = before[-1] if before else "following"
    if not cue and tokens[last_word(tokens)] in (*AUXILIARIES, *SUBJECT_PRONOUNS):  # "if they are"
        cue = next((word for word in reversed(words) if OPENERS.get(word) in LIMITS), "")
    last_draft = drafts[-1]
    if last_draft.announces:
        return
    if cue in COORDINATORS:  # "You should slow down and"
        drafts.append(_for_commands(last_draft, True))
        return
    for draft in drafts:
        if draft.modality == last_draft.modality:
            _leave_open(draft, cue)
    is_free = not cue or (OPENERS.get(cue) == "asides" and cue not in _EXAMPLES)
    if is_free and last_draft.announces != "action":
        drafts.append(_for_commands(last_draft, False))


def _for_commands(lead: Draft, is_continued: bool) -> Draft:
    """A rule without an action, which commands in the list inherit from."""
    is_duty = lead.modality in ("obligation", "recommendation") and not lead.negated
    parts = Parts(conditions=list(lead.parts.conditions))
    nothing = Term(lead.action.start, lead.action.end, "")
    if not (is_continued or is_duty):
        return Draft(nothing, None, False, parts, "action")
    parts.subjects += lead.parts.subjects
    return replace(
        lead,
        action=nothing,
        parts=parts,
        announces="action",
        is_about_acts=is_continued,
        variants=[],
        listed=Parts(),
    )


def _leave_open(draft: Draft, cue: str) -> None:
    parts, label, role = draft.parts, draft.action.label, OPENERS.get(cue, "")

    def is_whole(phrase: Phrase) -> bool:
        text = phrase.text.lower()
        return text not in OPENERS and "the following" not in text

    for phrases in (parts.conditions, parts.manners, parts.exceptions):
        phrases[:] = filter(is_whole, phrases)
    for terms in (parts.objects, parts.places):
        terms[:] = [term for term in terms if "following" not in term.label]
    if label in _POINTERS and not parts.objects:
        draft.announces, draft.is_about_acts = "action", label == "do"
    elif label in CLAUSE_VERBS and not parts.objects:
        draft.announces, draft.is_about_acts = "objects", not label.endswith("aware")
    elif role in ("places", *LIMITS):
        draft.announces = role
    elif {label, f"{label} {cue}"} & set(_TRANSITIVE) or cue in ("following", *_EXAMPLES):
        draft.announces = "objects"
    elif cue == "by" and draft.has_subject and not parts.subjects:  # a passive
        draft.announces = "subjects"
    elif role == "manners" and cue in ("by", "to") and parts.objects:
        draft.announces = "manners"
    else:
        draft.announces = "conditions" if role else "objects"


def read_item(tokens: Tokens, start: int, reading: Reading, limits: Parts, kind_of: KindOf) -> None:
    """Reads words with no rule of their own as a case, as things, and as an action."""
    start += tokens[start] in COORDINATORS
    end = first_break(tokens, start)
    if start >= end:
        return
    if reading.afterthoughts:
        reading.phrase = tokens.phrase(start, end)
    parts = parts_of(tokens, start, end, kind_of) + limits
    reading.is_case = tokens.opener(start) in LIMITS
    if reading.is_case or (reading.is_lead_in and opens_adverbial(tokens, start)):
        reading.context = replace(parts, manners=[]) if not reading.is_case else parts
    if reading.is_case:
        return
    is_phrase = tokens.is_gerund(start) and tokens[start] not in _ING_NOUNS
    if (parts.objects or parts.places) and not is_phrase:
        rest = Parts(conditions=parts.conditions, exceptions=parts.exceptions)
        if not parts.objects:  # "near a school"
            rest.places = parts.places
        elif parts.manners or parts.places:  # "boots with hard soles"
            rest.conditions = [tokens.phrase(start, _before_exception(tokens, start, end))]
        reading.nouns = [(parts.objects, rest)]
    elif (
        opens_adverbial(tokens, start) or tokens.is_gerund(start) or has_finite(tokens, start, end)
    ):
        reading.is_case = True
    if tokens[start] == "you":  # after "Make sure that"
        clause = Clause(tokens, Anchor(start, start + 1, start + 1, None), end, kind_of)
        reading.acts, reading.is_case = list(clause.drafts(limits)), False
    elif verb_form(tokens[tokens.past_adverbs(start)]) and not _is_statement(tokens, start, end):
        clause = Clause(tokens, Anchor(start, start, start, None), end, kind_of)  # "light fires"
        reading.acts, reading.is_case = list(clause.drafts(limits)), False


def _before_exception(tokens: Tokens, start: int, end: int) -> int:
    return next((i for i in range(start + 1, end) if tokens.opener(i) == "exceptions"), end)


def _is_statement(tokens: Tokens, start: int, end: int) -> bool:
    return tokens[nouns(tokens, start, end)[1]] in AUXILIARIES and tokens[start] not in AUXILIARIES

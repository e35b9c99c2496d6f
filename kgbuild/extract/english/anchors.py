"""How a main clause opens: its adverbials, then its subject and modal, or its command."""

from dataclasses import dataclass, replace

from kgbuild.extract.english.modals import FIRM, WEAK, Anchor, command_at, inverted_at, modal_at
from kgbuild.extract.english.nouns import last_noun
from kgbuild.extract.english.syntax import (
    CLAUSE_VERBS,
    REACH,
    RELATIVES,
    is_finite,
    is_mostly_verb,
    opens_adverbial,
    past_insertion,
)
from kgbuild.extract.english.tokens import (
    COORDINATORS,
    DETERMINERS,
    JOINTS,
    PARTICLES,
    PRONOUNS,
    SUBJECT_PRONOUNS,
    Tokens,
)
from kgbuild.language import en

REPORTERS = en.words("reporters")
_FUTURES = ("will", "would", "could", "might")
_SUBORDINATORS = ("conditions", "exceptions", "relatives")


@dataclass
class Opening:
    """A main clause: adverbials from `start`, the subject from `main`, the verb from `verb`."""

    start: int
    main: int
    verb: int
    anchor: Anchor | None = None
    """None for a plain statement."""


def _subject_end(tokens: Tokens, start: int, end: int) -> int | None:
    """The verb of the subject that begins here, past the verbs of its relative clauses."""
    is_owed, comma = False, 0
    for index in range(start, min(end, start + REACH)):
        word, before, modal = tokens[index], tokens[tokens.before(index)], modal_at(tokens, index)
        is_firm = modal and modal.cue in FIRM and before not in (*RELATIVES, *SUBJECT_PRONOUNS)
        if modal or (index > start and is_finite(tokens, index)):
            if index == start or (before not in COORDINATORS and (is_firm or not is_owed)):
                # A comma within a subject closes an aside, or belongs to a list.
                is_list = set(tokens.words(comma, index)) & set(COORDINATORS)
                return index if not comma or before == "," or is_list else None
            is_owed = False
        elif index == start:
            continue
        elif word in ("but", "so") or (word in SUBJECT_PRONOUNS and before in JOINTS):
            return None
        elif word in SUBJECT_PRONOUNS or tokens.opener(index) == "relatives" or word == "where":
            is_owed = True
        elif word == ",":
            is_owed, comma = False, index
    return None


def main_at(tokens: Tokens, start: int, main: int, end: int) -> Opening | None:
    """The clause whose subject, or whose command, begins at `main`."""
    modal = modal_at(tokens, main)
    if (not modal or tokens[main] in ("do", "be")) and (command := command_at(tokens, main)):
        return Opening(start, main, command.end, command) if command.end <= end else None
    if tokens[main] in REPORTERS and tokens[main] != "means":
        return None
    verb = _subject_end(tokens, main if modal else tokens.past_adverbs(main), end)
    if verb is None:
        return None
    anchor = modal_at(tokens, verb)
    if anchor and anchor.start == verb:
        anchor = replace(anchor, subject=main)
    return Opening(start, main, verb, anchor if anchor and anchor.end <= end else None)


def _is_complete(tokens: Tokens, start: int, end: int) -> bool:
    """Whether an adverbial could end here: its last clause does not wait for a verb."""
    if not (tokens.is_content(end - 1) or tokens[end - 1] in ("you", "them", "so", "do", "not")):
        return False
    for index in reversed(range(start, end)):
        if is_finite(tokens, index):
            return True
        is_subject = tokens[index] in DETERMINERS and tokens.is_plural(index - 1)
        if is_subject and not is_finite(tokens, index - 1):
            return False
        if tokens[index] in COORDINATORS and any(is_finite(tokens, i) for i in range(start, index)):
            return False
        if tokens.opener(index) in _SUBORDINATORS:
            is_verbless = tokens.opener(index + 1) or tokens.is_gerund(index + 1)
            is_adjective = end == index + 2 and not tokens.is_plural(index + 1)
            return bool(is_verbless or (is_adjective and tokens.is_content(index + 1)))
    return True


def firm_subject(tokens: Tokens, floor: int, index: int) -> int | None:
    """Where the subject of a "must" or "should" begins, when nothing else shows it."""
    modal = modal_at(tokens, index)
    if not modal or modal.cue not in FIRM or index <= floor:
        return None
    subject = last_noun(tokens, floor, tokens.before(index) + 1)
    is_embedded = tokens.opener(subject - 1) in _SUBORDINATORS or tokens[subject] in RELATIVES
    return None if is_embedded or not floor <= subject < index else subject


def _unmarked(tokens: Tokens, start: int, index: int, end: int) -> Opening | None:
    """The clause that may begin here after an adverbial, though no comma says so."""
    word, following = tokens[index], tokens[index + 1]
    has_object = following in (*DETERMINERS, *PRONOUNS, *PARTICLES, "not")
    # After a singular noun, a word with no object is more of that noun: "a voice signal to…".
    is_free = tokens.is_plural(index - 1) and following.isalnum() and following not in COORDINATORS
    is_command = word in ("never", "always") or (
        tokens.is_base_form(index)
        and is_mostly_verb(word)
        and (has_object or is_free or bool(tokens.find(index, CLAUSE_VERBS)[0]))
    )
    if not (word in SUBJECT_PRONOUNS or (is_command and tokens[index - 1] != "you")):
        return None
    found = main_at(tokens, start, index, end) if _is_complete(tokens, start, index) else None
    is_noun = is_command and found and (not found.anchor or found.anchor.cue)
    return None if is_noun else found


def _after_adverbial(tokens: Tokens, start: int, end: int) -> Opening | None:
    """The clause after "If it rains," or "At night", with a comma or without."""
    guess = None
    floor = start + 1
    if tokens.opener(start) == "conditions" and tokens[floor] == ",":  # "If, at night, you…"
        floor = past_insertion(tokens, floor, end) + 1
    for index in range(floor, min(end, start + 2 * REACH)):
        first = tokens.past_adverbs(index)
        if tokens[index] in _FUTURES and tokens[index + 1] == ",":  # "they will, if asked, stop"
            return None
        is_then = tokens[index] == "then" and tokens[index - 1] not in COORDINATORS
        if tokens[index - 1] == "," or is_then:
            is_free = not opens_adverbial(tokens, first) and tokens[first] not in JOINTS
            if is_free and first < end and (found := main_at(tokens, start, index, end)):
                return found
        elif (subject := firm_subject(tokens, start + 1, index)) is not None:
            return main_at(tokens, start, subject, end)
        elif not (guess and guess.anchor) and (found := _unmarked(tokens, start, index, end)):
            is_future = tokens[found.verb] in _FUTURES and not is_finite(tokens, index - 1)
            has_object = tokens.opener(start) == "places" and tokens[index + 1] in DETERMINERS
            follows_verb = is_finite(tokens, index - 1) and tokens[index - 1].endswith("s")
            is_command = found.anchor and not found.anchor.cue
            if is_future or (is_command and (has_object or follows_verb or tokens[index] == "do")):
                return found
            guess = (
                found
                if not guess or (found.anchor and found.anchor.cue not in ("", *WEAK))
                else guess
            )
    return guess


def opening_at(tokens: Tokens, start: int, end: int) -> Opening | None:
    main = start
    while tokens[main] in JOINTS or (tokens.is_adverb(main) and tokens[main + 1] == ","):
        main += 1
    first = tokens.past_adverbs(main)
    if main >= end:
        return None
    if (anchor := inverted_at(tokens, first)) and anchor.end <= end:
        return Opening(start, start, anchor.end, anchor)
    if opens_adverbial(tokens, first) and (tokens[first] != "should" or first == 0):
        if tokens[first] == "otherwise":
            return opening_at(tokens, first + 1, end)
        return _after_adverbial(tokens, start, end)
    found = main_at(tokens, start, main, end)
    if not found and tokens.is_gerund(first) and start == 0:  # "Having stopped, look round"
        found = _after_adverbial(tokens, start, end)
        return found if found and tokens[found.main - 1] == "," else None
    return found

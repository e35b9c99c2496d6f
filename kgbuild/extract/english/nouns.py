"""Noun phrases."""

from collections.abc import Iterator

from kgbuild.annotation import Term
from kgbuild.extract.english.syntax import FINITE, is_finite, is_mostly_verb, is_verb
from kgbuild.extract.english.tokens import (
    AUXILIARIES,
    DETERMINERS,
    JOINTS,
    PARTICLES,
    PRONOUNS,
    SUBJECT_PRONOUNS,
    Tokens,
    lemmas,
    singular,
    verb_form,
)
from kgbuild.language import en

_JOINERS = (",", "and", "or", "nor", "and/or", "&")
_BEFORE_VERBS = (
    *en.words("firm_modals"),
    *en.words("weak_modals"),
    *SUBJECT_PRONOUNS,
    *("will", "would", "could", "might", "do", "does", "who", "which"),
)
_SOMEONE, _ING_NOUNS = en.words("someone"), en.words("ing_nouns")
_FREQUENCIES = en.words("frequencies")
_ONE = ("a", "an", "another", "each", "every")
_KINDS = ("kind", "type", "sort")
_NUMBERS = (*en.words("units", "numbers"), *en.words("tens", "numbers"))
_UNITS, _QUOTES = en.table("units"), ('"', "“", "‘", "'", "’", "”")


def _is_modifier(tokens: Tokens, index: int) -> bool:
    """Whether a word can only stand before a noun, and not be one."""
    kinds = lemmas(tokens[index])
    if tokens[index] in _ING_NOUNS or "NOUN" in kinds:
        return False
    is_compound = "-" in tokens[index] and tokens[index].endswith(("ed", "ing"))
    return "ADJ" in kinds or tokens.is_participle(index) or is_compound


def _continues(tokens: Tokens, start: int, index: int) -> bool:
    """Whether a word belongs to the compound that began at `start`."""
    word, kinds = tokens[index], lemmas(tokens[index])
    if not tokens.is_content(index) or word[0].isdigit() or word in _NUMBERS:
        return False
    has_next = tokens.is_content(index + 1)
    if word in PARTICLES and not has_next and tokens[index - 1] not in DETERMINERS:
        return False
    if index == start or _is_modifier(tokens, index - 1):
        return True
    if word in _FREQUENCIES and not has_next:
        return False
    if index == start + 1 and tokens.is_gerund(start):
        return True
    if tokens.is_capitalised(index - 1) and tokens.is_capitalised(index) and index > 1:
        return True
    if tokens.is_plural(index - 1) or (
        is_finite(tokens, index) and not has_next and not tokens.is_plural(index)
    ):
        return False
    if tokens[start - 1] in _ONE and tokens.is_plural(index) and verb_form(word):
        return has_next and tokens[index + 1] not in PARTICLES  # "a road user pulls out"
    is_described = "ADJ" in lemmas(tokens[index - 1])
    if tokens.is_gerund(index):  # "level crossing", but "vehicle towing a trailer"
        return word in _ING_NOUNS and tokens[index + 1] not in DETERMINERS
    if tokens.is_participle(index):  # "horse drawn vehicle", but "spaces reserved"
        return has_next and "NOUN" in lemmas(tokens[index + 1]) and index == start + 1
    is_subject = tokens[index + 1] in FINITE
    return "NOUN" in kinds or not kinds or is_subject or (is_described and has_next)


def _is_counted(tokens: Tokens, index: int) -> bool:
    """Whether a word is a number, or a measure such as "two-second"."""
    first, _, unit = tokens[index].partition("-")
    return first[:1].isdigit() or (first in _NUMBERS and (not unit or unit in _UNITS))


def noun(tokens: Tokens, start: int, end: int) -> tuple[Term | None, int]:
    """The term that a range opens with, past determiners and numbers, and where it ends."""
    word = tokens[start]
    is_pronoun = word in PRONOUNS and (word != "one" or not tokens.is_content(start + 1))
    if is_pronoun or (word == "those" and not _continues(tokens, start + 1, start + 1)):
        label = "you" if word in ("you", "yourself") else "person" if word in _SOMEONE else ""
        label = "we" if word == "we" else label
        return Term(*tokens.span(start, start + 1), label) if label else None, start + 1
    if tokens.words(start, start + 2) == ["no", "one"]:
        return Term(*tokens.span(start, start + 2), "person"), start + 2
    start += 2 * (tokens.words(start, start + 2) == ["at", "least"])
    while start < end and (
        tokens[start] in (*DETERMINERS, *_QUOTES)
        or _is_counted(tokens, start)
        or (tokens.is_adverb(start) and _is_modifier(tokens, start + 1))
        or tokens[start] == "only"
        or (tokens[start] == "of" and tokens[start - 1] in DETERMINERS)
    ):
        start += 1
    stop = start
    while stop < end and _continues(tokens, start, stop):
        stop += 1
        if tokens[stop] in ("'s", "'") and tokens.is_content(stop + 1):
            start = stop = stop + 1
        elif tokens[stop] == "and" and _is_name(tokens, stop):
            stop += 1
    if stop == start:
        return None, start
    *modifiers, head = tokens.words(start, stop)
    is_name = tokens.is_capitalised(start) and tokens[start - 1] in ("in", "and")
    is_name &= (
        not modifiers
        and not tokens.text.plain.isupper()
        and "in" in tokens.words(max(start - 3, 0), start)
    )
    label = " ".join([*modifiers, head if is_name else singular(head)])  # "in Wales"
    return Term(*tokens.span(start, stop), label), stop


def _is_name(tokens: Tokens, joint: int) -> bool:
    """Whether "and" stands within a name: "the Health and Safety Executive"."""
    is_title = all(map(tokens.is_capitalised, (joint - 1, joint + 1, joint + 2)))
    return (
        is_title and joint > 1 and not tokens.text.plain.isupper() and tokens.is_content(joint + 2)
    )


def _share_head(tokens: Tokens, found: list[tuple[Term, int]]) -> list[Term]:
    """In "wet or icy roads", the first is a wet road. A last adjective is no term."""
    terms: list[Term] = []
    head = ""
    for term, end in reversed(found):
        is_adjective = _is_modifier(tokens, end - 1) or (
            "ADJ" in lemmas(term.label) and not tokens.is_plural(end - 1) and bool(head)
        )
        if not is_adjective or term.head:
            head = term.label.partition(" ")[2] if not term.head else ""
            terms.append(term)
        elif head:
            terms.append(Term(term.start, term.end, f"{term.label} {head}"))
    return terms[::-1]


def nouns(tokens: Tokens, start: int, end: int) -> tuple[list[Term], int]:
    """The coordinated terms that a range opens with, and where they end."""
    found, stop = list[tuple[Term, int]](), start
    while start < end:
        term, after = noun(tokens, start, end)
        is_participle = tokens.is_gerund(start) and (after == start + 1 or tokens[start - 1] == ",")
        if term is None or (found and is_participle and tokens[start] not in _ING_NOUNS):
            stop = stop if found else after
            break
        if found and term.label == "etc":
            break
        if tokens[after] == "of" and after + 1 < end and (owner := noun(tokens, after + 1, end))[0]:
            label, after = f"{term.label} of {owner[0].label}", owner[1]
            # "A break of 15 minutes" has a quantity.
            if not (owner[0].label in _UNITS and _is_counted(tokens, after - 2)):
                term = Term(term.start, owner[0].end, label, (owner[0],), term)
            term = owner[0] if term.head and term.head.label in _KINDS else term  # "type of boat"
        found.append((term, after))
        start = stop = after
        while tokens[start] in _JOINERS:
            start += 1
        if start == stop:
            break
    return _share_head(tokens, found), stop


def last_noun(tokens: Tokens, floor: int, end: int) -> int:
    """Where the noun phrase that ends at `end` begins."""
    start = end - 1
    if tokens[start] in PRONOUNS or not tokens.is_content(start):
        return start
    while start > floor and tokens.is_content(start - 1) and not tokens.is_plural(start - 1):
        start -= 1
    if tokens.opener(start - 1) == "places" and start < end - 1:  # "In Wales drivers must"
        return start + 1
    return start - (start > floor and tokens[start - 1] in DETERMINERS)


def _is_verbal(tokens: Tokens, index: int) -> bool:
    word, before = tokens[index], tokens[tokens.before(index)]
    if not verb_form(word):
        return False
    if before in _BEFORE_VERBS or is_finite(tokens, index):
        return True
    if tokens.is_base_form(index):
        return before in ("", "to", ";", ":", *JOINTS) and is_verb(tokens, index)
    if tokens.is_gerund(index) or tokens.is_participle(index):
        is_attribute = before in DETERMINERS or (before not in AUXILIARIES and word in _ING_NOUNS)
        is_attribute |= tokens.is_participle(index) and bool(tokens.opener(index - 1))
        return not is_attribute and (before != "" or not _continues(tokens, index, index + 1))
    return tokens.is_content(index - 1) and is_mostly_verb(word)


def all_nouns(tokens: Tokens) -> Iterator[tuple[Term, int, int]]:
    """Each noun phrase of a text, with its range."""
    index = 0
    while index < len(tokens):
        term, end = (None, index) if _is_verbal(tokens, index) else noun(tokens, index, len(tokens))
        if term and not _is_modifier(tokens, end - 1):
            yield term, index, end
        index = max(end, index + 1)

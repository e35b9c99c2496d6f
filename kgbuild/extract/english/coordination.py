"""Finds the verbs that one modal governs."""

from kgbuild.extract.english.syntax import CLAUSES, is_finite, is_verb, past_insertion
from kgbuild.extract.english.tokens import (
    COORDINATORS,
    DETERMINERS,
    JOINTS,
    PARTICLES,
    PRONOUNS,
    Tokens,
    lemmas,
    verb_form,
)
from kgbuild.extract.english.verbs import read_verb
from kgbuild.language import en

_ADJECTIVES = en.words("adjective_verbs")


def _is_parallel(tokens: Tokens, last: int, joint: int, at: int) -> bool:
    """Whether a word is one more of a row of verbs: "stop or park", "removed or covered"."""
    if not verb_form(tokens[at]) or tokens.is_gerund(at) != tokens.is_gerund(last):
        return False
    if tokens.is_participle(last):
        return tokens.is_participle(at) and joint <= last + 2
    return (tokens.is_base_form(at) or tokens.is_gerund(at)) and (
        joint == last + 1 or (joint == last + 2 and tokens[last + 1] in (*PARTICLES, ","))
    )


def verb_starts(tokens: Tokens, start: int, end: int) -> list[int]:
    """Where each coordinated verb phrase begins."""
    starts = [start]
    verb = read_verb(tokens, start, end)
    # A subordinate clause keeps the verbs that follow it, if they can agree with its subject.
    is_inside = can_agree = False
    for index in range(start + 1, end - 1):
        word = tokens[index]
        if not verb or index < verb.end - 1 or index <= verb.start:
            continue
        is_infinitive = word == "to" and tokens.is_base_form(index + 1)
        is_infinitive = is_infinitive and is_verb(tokens, index + 1)
        is_clause = tokens.opener(index) in CLAUSES or is_finite(tokens, index)
        is_inside = is_inside or is_infinitive or is_clause
        is_plain = is_finite(tokens, index) and not word.endswith("s")
        can_agree = can_agree or is_infinitive or (is_plain and word != "are")
        if word not in (*JOINTS, "then") or (word == "," and tokens[index + 1] in COORDINATORS):
            continue
        first = index + 1 if word == "," else past_insertion(tokens, index + 1, end)
        is_repeated = tokens[start - 1] == tokens[index + 1] == "to" and not is_inside
        at = tokens.past_adverbs(first)
        if is_repeated and tokens.is_base_form(index + 2):  # "It is illegal to swim or to dive"
            starts.append(index + 2)
            verb = read_verb(tokens, index + 2, end)
            continue
        is_marked = word in ("but", "then") or tokens[index + 1] == "then"
        is_apart = word != "," and (tokens[index - 1] == "," or first > index + 1)
        resumes = not is_inside or is_marked or is_apart or (word == "and" and not can_agree)
        is_last = not tokens[at + 1][:1].isalnum() and tokens.is_content(index - 1)
        is_noun = is_last and is_inside and "NOUN" in lemmas(tokens[at])
        is_next = _is_parallel(tokens, verb.start, index, at) or (
            is_verb(tokens, at) and not is_noun and not _is_in_list(tokens, index, at)
        )
        if at < end and resumes and is_next and tokens[at] not in ("down", "up", "out", "right"):
            starts.append(index + 1)
            verb = read_verb(tokens, index + 1, end)
            is_inside = can_agree = False
    return starts


def _is_in_list(tokens: Tokens, joint: int, at: int) -> bool:
    """Whether a word that could be a verb ends a row of other words: "a caravan or load"."""
    if tokens[at] in _ADJECTIVES:
        return tokens[at + 1] not in (*DETERMINERS, *PRONOUNS, *PARTICLES)
    if "NOUN" not in lemmas(tokens[at]) or at > joint + 1:
        return False
    ends = not tokens[at + 1][:1].isalnum() or tokens.opener(at + 1) in CLAUSES
    is_bare = ends or tokens[at + 1] in COORDINATORS
    return is_bare and tokens[joint - 2] in DETERMINERS and tokens[at] not in ("stop", "wait")

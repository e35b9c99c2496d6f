"""Tells from its neighbours what a word is: most English verbs can be nouns too."""

from kgbuild.extract.english.tokens import (
    AUXILIARIES,
    COORDINATORS,
    DETERMINERS,
    OPENERS,
    PARTICLES,
    PRONOUNS,
    SUBJECT_PRONOUNS,
    Tokens,
    lemmas,
    verb_form,
)
from kgbuild.language import en

CLAUSES = ("conditions", "exceptions", "asides", "relatives")
"""The openers whose phrase runs on through prepositions."""
CLAUSE_VERBS, RELATIVES = en.words("clause_verbs"), ("who", "which", "that")
REACH = 60
"""How many words a search looks ahead, so that a long sentence takes no quadratic time."""
_VERBS = en.words("verbs")
FINITE = {*AUXILIARIES, *en.words("firm_modals"), *en.words("weak_modals")} - {"be", "been"}


def is_mostly_verb(word: str) -> bool:
    return bool(verb_form(word)) and (verb_form(word) in _VERBS or set(lemmas(word)) == {"VERB"})


def is_finite(tokens: Tokens, index: int) -> bool:
    """Whether a word is surely the verb of a subject before it."""
    word, before = tokens[index], tokens.before(index)
    if word in FINITE:
        return tokens[before] != "to" and tokens[before] not in FINITE
    if not verb_form(word) or word.endswith("ing") or word in ("be", "been"):
        return False
    if tokens[before] in ("who", "which"):
        return True
    if tokens[index + 1] in FINITE and tokens[before] not in (*SUBJECT_PRONOUNS, "one"):
        return False
    if tokens[before] in (*SUBJECT_PRONOUNS, "one", "this", "that"):
        is_singular = tokens[before] not in ("you", "they", "we", "i")
        is_noun = tokens[before] in ("one", "this", "that") and not word.endswith("s")
        return not is_noun and not (is_singular and verb_form(word) == word)
    if tokens.is_participle(index) or not tokens.is_content(before):
        return False
    if tokens.is_plural(before):
        return verb_form(word) == word and word not in PARTICLES and "ADJ" not in lemmas(word)
    follows = tokens[index + 1] in (*DETERMINERS, *PRONOUNS, *PARTICLES)
    return verb_form(word) != word and (follows or "NOUN" not in lemmas(word))


def has_finite(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a range has a finite verb before any subordinate clause."""
    for index in range(start, min(end, start + REACH)):
        if is_finite(tokens, index):
            return True
        if index > start and (tokens.opener(index) in CLAUSES or tokens[index] in SUBJECT_PRONOUNS):
            break
    return False


def is_verb(tokens: Tokens, index: int) -> bool:
    """Whether a word where a command could begin is a verb in its base form."""
    word, following = tokens[index], tokens[index + 1]
    if tokens.could_be_verb(index) and not lemmas(word):  # "Autoclave all waste"
        is_name = index > 0 and tokens.is_capitalised(index)
        return following in ("the", "all", "any", "your") and not is_name
    if not word or verb_form(word) != word or following == "'s":
        return False
    if tokens.find(index, CLAUSE_VERBS)[0] or (following == "of" and "NOUN" not in lemmas(word)):
        return True
    after = index + 1
    while after < index + 3 and tokens.is_content(after):
        after += 1
    if following == "of" or (tokens[after] in FINITE and tokens[after] != "do"):
        return False  # "Smoke alarms must…"
    if is_mostly_verb(word):
        return True
    is_object = following in (*DETERMINERS, *PRONOUNS) and following not in SUBJECT_PRONOUNS
    is_adverb = following in PARTICLES or following.endswith("ly") or following == "very"
    return is_object or following == "it" or (is_adverb and not tokens.is_participle(index + 2))


def opens_adverbial(tokens: Tokens, index: int) -> bool:
    """Whether a clause that starts here puts something before its subject."""
    return tokens.opener(index) not in ("", "relatives") and tokens[index] not in ("of", "such")


def past_insertion(tokens: Tokens, at: int, end: int) -> int:
    """Skips what may stand before a verb: ", at night," and "if necessary"."""
    first = at + (tokens[at] == ",")
    if not opens_adverbial(tokens, first):
        return first
    inner = tokens.find(first, OPENERS)[1]
    is_short = tokens.opener(first) == "conditions" and not is_verb(tokens, inner)
    if is_short and tokens.is_content(inner) and is_verb(tokens, inner + 1) and inner + 1 < end:
        return inner + 1
    words = tokens.words(first, min(end, first + REACH))
    if "," not in words:
        return inner if tokens[first] == "at" and tokens[inner - 1] == "least" else first
    stop = first + words.index(",") + 1
    return first if tokens[stop] in COORDINATORS else stop

"""Noun phrases, and the subclass links that they state."""

from collections.abc import Iterator

from kgbuild.annotation import Subclass, Term
from kgbuild.extract.english.tokens import (
    DETERMINERS,
    PRONOUNS,
    Tokens,
    lemmas,
    singular,
    verb_form,
)
from kgbuild.language import en

_JOINERS = (",", "and", "or", "nor")
_VERBS = (*en.words("verbs"), "avoid")
_BEFORE_VERBS = (
    "must",
    "shall",
    "should",
    "may",
    "can",
    "will",
    "not",
    "never",
    "always",
    "you",
    "they",
    "who",
)
_EXAMPLES = ("such as", "including")
_INCLUDES = ("includes", "include")
_KINDS = ("kind", "type", "form", "class")


def _continues(tokens: Tokens, start: int, index: int) -> bool:
    """Whether a word belongs to the compound that began at `start`."""
    word, kinds = tokens[index], lemmas(tokens[index])
    if not tokens.is_content(index) or word[0].isdigit():
        return False
    before = lemmas(tokens[index - 1])
    if index == start or ("NOUN" not in before and before):
        return True
    is_plural = singular(tokens[index - 1]) != tokens[index - 1] != "goods"
    if tokens.is_participle(index) or word.endswith("ing"):  # "spaces reserved", "level crossing"
        ends = not tokens.is_content(index + 1) and tokens[index + 1] not in DETERMINERS
        is_noun = "NOUN" in kinds and ((ends and word.endswith("ing")) or "ADJ" in before)
        return not is_plural and (is_noun or ("ADJ" in before and not ends))
    return not is_plural and ("NOUN" in kinds or not kinds or "ADJ" in before)


def noun(tokens: Tokens, start: int, end: int) -> tuple[Term | None, int]:
    """The term that a range opens with, past determiners and numbers, and where it ends."""
    if (tokens[start] in PRONOUNS and not tokens.is_content(start + 1)) or tokens[start] == "you":
        is_person = tokens[start] in ("you", "anyone", "everyone", "nobody", "one")
        label = "you" if tokens[start] == "you" else "person"
        return Term(*tokens.span(start, start + 1), label) if is_person else None, start + 1
    while start < end and (
        tokens[start] in (*DETERMINERS, "only", '"', "“", "‘", "'") or tokens[start][0].isdigit()
    ):
        start += 1
    stop = start
    while stop < end and _continues(tokens, start, stop):
        stop += 1
        if tokens[stop] in ("'s", "'") and tokens.is_content(stop + 1):
            start = stop = stop + 1
    if stop == start:
        return None, start
    *modifiers, head = tokens.words(start, stop)
    return Term(*tokens.span(start, stop), " ".join([*modifiers, singular(head)])), stop


def nouns(tokens: Tokens, start: int, end: int) -> tuple[list[Term], int]:
    """The coordinated terms that a range opens with, and where they end."""
    terms, stop = list[Term](), start
    while start < end:
        term, after = noun(tokens, start, end)
        if term is None:
            return terms, stop if terms else after
        if tokens[after] == "of" and after + 1 < end and (owner := noun(tokens, after + 1, end))[0]:
            label = f"{term.label} of {owner[0].label}"
            term, after = Term(term.start, owner[0].end, label, (owner[0],), term), owner[1]
        terms.append(term)
        start = stop = after
        while tokens[start] in _JOINERS:
            start += 1
        if start == stop:
            break
    return terms, stop


def all_nouns(tokens: Tokens) -> Iterator[tuple[Term, int]]:
    """Each noun phrase that follows a function word or opens the text, with its end."""
    index = 0
    while index < len(tokens):
        is_verb = verb_form(tokens[index]) and tokens[index - 1] in _BEFORE_VERBS
        is_command = tokens[index - 1] in ("", *_JOINERS) and tokens[index] in _VERBS
        is_gerund = tokens[index].endswith("ing") and tokens.opener(index - 1) == "conditions"
        term, end = (
            (None, index)
            if is_verb or is_command or is_gerund
            else noun(tokens, index, len(tokens))
        )
        if term:
            yield term, end
        index = max(end, index + 1)


def _examples(tokens: Tokens) -> Iterator[Subclass]:
    for whole, end in all_nouns(tokens):
        cue, start = tokens.find(end + (tokens[end] == ","), _EXAMPLES)
        is_plural = tokens[end - 1] != whole.label.split()[-1]
        if cue == "such as" or (cue and is_plural):
            kinds, _ = nouns(tokens, start, len(tokens))
            yield from (Subclass(kind, whole, "example") for kind in kinds if not kind.head)


def _definition(tokens: Tokens) -> Iterator[Subclass]:
    """Reads "An A is a B that…", "A means a B…" and "A means a B, a C or a D"."""
    verb = next(
        (i for i in range(min(len(tokens), 12)) if tokens[i] in ("means", "is", *_INCLUDES)), 0
    )
    start = max((i + 1 for i in range(verb) if tokens[i] == ","), default=0)
    name, end = noun(tokens, start, verb) if verb else (None, 0)
    if name is None or any(word.isalnum() for word in tokens.words(end, verb)):
        return
    if tokens[start] in ("the", "this") and tokens[verb] != "means":
        return
    at = verb + 1
    if tokens[verb] == "is" and (tokens[at] not in ("a", "an", "any")):
        return
    at += 3 * (tokens[at + 1] in _KINDS and tokens[at + 2] == "of")
    kinds, stop = nouns(tokens, at, len(tokens))
    if (
        tokens[verb] != "is"
        and tokens[stop] in (".", "", "but")
        and (len(kinds) > 1 or tokens[verb] in _INCLUDES)
    ):
        yield from (Subclass(kind, name, "definition") for kind in kinds)
    elif len(kinds) == 1 and not kinds[0].head and tokens[verb] not in _INCLUDES:
        yield Subclass(name, kinds[0], "definition")


def subclasses(tokens: Tokens) -> list[Subclass]:
    return [*_examples(tokens), *_definition(tokens)]

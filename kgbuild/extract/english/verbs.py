"""The action that a verb phrase names."""

from dataclasses import dataclass

from kgbuild.annotation import Term
from kgbuild.extract.english.nouns import nouns
from kgbuild.extract.english.syntax import past_insertion
from kgbuild.extract.english.tokens import (
    AUXILIARIES,
    DETERMINERS,
    OPENERS,
    PARTICLES,
    PRONOUNS,
    Tokens,
    lemmas,
    singular,
    verb_form,
)
from kgbuild.language import en

_PHRASAL, _PARTICLE_VERBS = en.words("phrasal_verbs"), en.words("particle_verbs")
_PREPOSITIONAL, _LINKING = en.words("prepositional_verbs"), en.words("linking_verbs")
_CARRIERS, _AVOIDERS = en.words("carriers"), en.words("avoiders")
_CATENATIVES, _ENABLING = en.words("catenatives"), en.words("enabling_verbs")
_STATES = en.words("states")


@dataclass
class Verb:
    action: Term
    start: int
    """Where its own word stands, after anything inserted."""
    end: int
    """Where its object or other phrases begin."""
    negated: bool = False
    is_passive: bool = False
    you: int | None = None
    """The subject in "make sure you…"."""


def _set_phrase(tokens: Tokens, verb: str, at: int, end: int) -> tuple[str, int] | None:
    """As "take care" in "take extra care"."""
    for skipped in range(3):
        start = at + 1 + skipped
        for stop in range(min(start + 3, end), start, -1):
            label = " ".join([verb, *tokens.words(start, stop)])
            if label not in _PHRASAL:  # "change lanes"
                label = " ".join([verb, *map(singular, tokens.words(start, stop))])
            is_compound = tokens.is_content(stop) and tokens[stop - 1] not in ("sure", "certain")
            if label in _PHRASAL and not is_compound:
                return label, stop
        is_modifier = "ADJ" in lemmas(tokens[start]) or tokens[start] in ("more", "extra", "enough")
        if not (is_modifier or tokens.is_adverb(start)):
            break
    return None


def _is_particle(tokens: Tokens, verb: str, index: int) -> bool:
    word, following = tokens[index], tokens[index + 1]
    if f"{verb} {word}" in _PARTICLE_VERBS:
        is_sure = word == "off" or verb in ("switch", "put")
        is_sure |= verb == "turn" and following in ("the", "your")
        return is_sure or not (tokens.is_content(index + 1) or following in DETERMINERS)
    if word in ("left", "right", "clear", "back", "forward") and tokens.is_content(index + 1):
        return False  # "give clear signals"
    if word in ("over", "off"):
        return following not in DETERMINERS and not following[:1].isdigit()
    return word in PARTICLES and (word, following) != ("out", "of")


def _is_state(tokens: Tokens, verb: str, index: int) -> bool:
    """Whether a word says what something is to be or stay: "alert", "seated"."""
    is_adjective = "ADJ" in lemmas(tokens[index]) or tokens.is_participle(index)
    is_alone = tokens.is_content(index) and not tokens.is_content(index + 1)
    return is_alone and (is_adjective or (verb == "be" and not tokens[index][0].isdigit()))


def _action(tokens: Tokens, at: int, end: int, is_passive: bool) -> tuple[str, int]:
    """The label of the verb here, and the end of the words that it is made of."""
    verb = verb_form(tokens[at]) or tokens[at]
    if phrase := _set_phrase(tokens, verb, at, end):
        return phrase
    after = tokens.past_adverbs(at + 1 + (tokens[at + 1] == "more")) if verb in _LINKING else at + 1
    if after >= end:
        return verb, at + 1
    if _is_particle(tokens, verb, after):
        return f"{verb} {tokens[after]}", after + 1
    if verb in _LINKING and not tokens.opener(after) and _is_state(tokens, verb, after):
        return f"{verb} {tokens[after]}", after + 1
    is_placed = tokens.opener(after) == "places" and tokens[after] != "at" and not is_passive
    if is_placed and verb in ("be", "get", "keep"):
        return f"{verb} {tokens.find(after, OPENERS)[0]}", at + 1
    return _past_object(tokens, verb, at, end), at + 1


def _past_object(tokens: Tokens, verb: str, at: int, end: int) -> str:
    """A verb with what completes it after its object: "switch it off", "keep it dry"."""
    stop = at + 2 if tokens[at + 1] in PRONOUNS else nouns(tokens, at + 1, end)[1]
    inner = stop + (tokens[stop] == "to")
    has_verb = at + 1 < stop <= inner < end and tokens.is_base_form(inner)
    has_verb &= (verb == "let") == (inner == stop) and tokens[inner] not in PARTICLES
    if verb in _ENABLING and has_verb:
        return " ".join([verb, *tokens.words(stop, inner + 1)])
    state = tokens.past_adverbs(stop + (tokens[stop] == "as"))
    if verb in ("keep", "make") and at + 1 < stop <= state < end and _is_state(tokens, verb, state):
        return f"{verb} {tokens[state]}"
    is_alone = not tokens.is_content(stop + 1) and tokens[stop + 1] not in DETERMINERS
    is_alone |= (verb, tokens[stop]) == ("take", "off")
    if at + 1 < stop < end and is_alone and _is_particle(tokens, verb, stop):
        return f"{verb} {tokens[stop]}"
    return verb


def _takes_verb(tokens: Tokens, cue: str, at: int) -> bool:
    """Whether a verb follows a carrier or catenative: a gerund, unless the cue has "to"."""
    if cue.endswith((" to", " you")):
        return True
    is_compound = tokens.is_content(at + 1) and cue not in ("avoid", "consider", "refrain from")
    return tokens.is_gerund(at) and not is_compound


def read_verb(tokens: Tokens, at: int, end: int, is_passive: bool = False) -> Verb | None:
    negated, you, first, words = False, None, None, list[str]()
    while at < end:
        cue, after = tokens.find(at, (*_CARRIERS, *_AVOIDERS, *_CATENATIVES))
        following = tokens.past_adverbs(at + 1)
        following += 2 * (tokens.words(following, following + 2) == ["at", "least"])
        if cue and after < end and _takes_verb(tokens, cue, after):
            if cue in _CATENATIVES:
                words, first = [*words, cue], first or at
            you = after - 1 if cue.endswith(" you") else you
            negated, at = negated != (cue in _AVOIDERS), after
        elif tokens.is_adverb(at):
            negated, at = negated != (tokens[at] in ("not", "never")), at + 1
        elif (after := past_insertion(tokens, at, end)) > at:
            at = after
        elif you and tokens[at] == "can":
            words, at = [*words, "be able to"], at + 1
        elif (
            tokens[at] == "will"
            or tokens.words(at, at + 2) == ["do", "not"]
            or (tokens[at] == "have" and _is_perfect(tokens, following))
        ):
            at += 1
        elif (
            verb_form(tokens[at]) == "be"
            and tokens.is_past(following)
            and tokens[following] not in _STATES
        ):
            is_passive, at = True, following if tokens[at + 1] == "at" else at + 1
        else:
            break
    if at >= end or not (tokens.is_content(at) or tokens[at] in AUXILIARIES):
        return None
    is_passive = is_passive and tokens.is_past(at)
    label, stop = _action(tokens, at, end, is_passive)
    if words and tokens.is_gerund(at):
        label = " ".join([tokens[at], *label.split()[1:]])
    has_preposition = stop < end and f"{label} {tokens[stop]}" in _PREPOSITIONAL
    if has_preposition and " " not in label:  # "look for" is no "look", but "give way" is itself.
        label, stop, has_preposition = f"{label} {tokens[stop]}", stop + 1, False
    action = Term(*tokens.span(first or at, stop), " ".join([*words, label]))
    return Verb(action, at, stop + has_preposition, negated, is_passive, you)


def _is_perfect(tokens: Tokens, at: int) -> bool:
    """Whether "have" and the word here are a tense, unlike "have dipped headlights"."""
    return tokens.is_participle(at) and (tokens[at] == "been" or not tokens.is_content(at + 1))

"""Tells a rule from a possibility ("ice may form") or a remark ("see Rule 5")."""

from kgbuild.extract.draft import KindOf, Parts
from kgbuild.extract.english.arguments import is_actor, is_person
from kgbuild.extract.english.modals import WEAK, Anchor
from kgbuild.extract.english.tokens import DETERMINERS, Tokens
from kgbuild.extract.english.verbs import Verb
from kgbuild.language import en

_HAPPENINGS, _DESCRIPTIONS = en.words("happenings"), en.words("descriptions")
_REMARKS, _CHANCE = en.words("remarks"), en.words("chance_adverbs")
_DEEDS = en.words("deeds")
_PERSONAL = ("they", "he", "she", "we")


def binds(tokens: Tokens, anchor: Anchor, verb: Verb, subject: Parts, kind_of: KindOf) -> bool:
    is_vague = verb.action.label == "do" and tokens[verb.end] in ("this", "that")
    if verb.action.label in _REMARKS or is_vague:
        return False
    if tokens[anchor.subject] == "nothing" and tokens[anchor.subject + 1] == "in":  # "…this Act"
        return False
    pronoun = tokens[tokens.before(anchor.start)]
    has_actor = pronoun in _PERSONAL or any(is_actor(term, kind_of) for term in subject.subjects)
    if anchor.cue in WEAK:
        return _permits(tokens, anchor, verb, subject, has_actor, kind_of)
    if anchor.cue in ("be to", "be not to"):  # "The aim is to…"
        return has_actor or verb.is_passive
    if anchor.cue in ("be responsible for", "be exempt from"):
        return has_actor or tokens.is_gerund(verb.start)
    # "This should help" is an expectation.
    return not (anchor.cue == "should" and pronoun == "this" and not verb.is_passive)


def _permits(
    tokens: Tokens, anchor: Anchor, verb: Verb, subject: Parts, has_actor: bool, kind_of: KindOf
) -> bool:
    label = verb.action.label
    near = set(tokens.words(anchor.start, verb.start + 2))
    if label in _HAPPENINGS or label.partition(" ")[0] in _HAPPENINGS or near.intersection(_CHANCE):
        return False
    if "have" in tokens.words(anchor.end, verb.start):  # "may have stopped"
        return False
    if "only" in tokens.words(anchor.subject, verb.end + 3) or tokens[anchor.subject] == "no":
        return True
    is_can = anchor.cue.startswith("can")
    if verb.is_passive:
        is_you = any(term.label == "you" for term in subject.subjects)
        return anchor.cue != "can" and not is_you and label not in _DESCRIPTIONS
    has_object = tokens[verb.end] in DETERMINERS or tokens.is_plural(verb.end)
    has_actor |= label in _DEEDS and has_object
    # What a vehicle can do is a matter of its build.
    return any(is_person(term, kind_of) for term in subject.subjects) if is_can else has_actor

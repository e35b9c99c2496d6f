"""The rules of a whole sentence, clause by clause."""

from collections.abc import Iterator
from dataclasses import replace

from kgbuild.annotation import Term
from kgbuild.extract.draft import Draft, KindOf, Parts
from kgbuild.extract.english.anchors import Opening
from kgbuild.extract.english.arguments import parts_of
from kgbuild.extract.english.clauses import Clause
from kgbuild.extract.english.joints import openings
from kgbuild.extract.english.modals import NOUN_MODALS, Anchor
from kgbuild.extract.english.nouns import all_nouns, nouns
from kgbuild.extract.english.syntax import opens_adverbial
from kgbuild.extract.english.tokens import COORDINATORS, JOINTS, Tokens
from kgbuild.language import en

BREAKS = (";", ":", "–", "—", "-", "|", ".", "!")
_NUMBER = dict.fromkeys(en.words("one_thing"), "one") | dict.fromkeys(
    en.words("many_things"), "many"
)


def topics(tokens: Tokens, end: int) -> dict[str, list[Term]]:
    """What "it" and "they" would mean at `end`: the first such nouns after no preposition."""
    found: dict[str, list[Term]] = {}
    for term, start, stop in all_nouns(tokens):
        if stop <= end and tokens.opener(start - 1) not in ("places", "manners", "asides"):
            terms = [term for term in nouns(tokens, start, end)[0] if term.label != "you"]
            if terms and term.label != "you":
                is_many = len(terms) > 1 or tokens.is_plural(stop - 1)
                found.setdefault("many" if is_many else "one", terms)
    return found


def _reference(tokens: Tokens, anchor: Anchor) -> str:
    """The number of the subject, if that is a pronoun that refers back."""
    is_alone = tokens.past_adverbs(anchor.subject + 1) >= anchor.start > anchor.subject
    is_dummy = tokens[anchor.subject] == "it" and anchor.cue.startswith(("be ", "shall be "))
    return _NUMBER.get(tokens[anchor.subject], "") if is_alone and not is_dummy else ""


def _read(tokens: Tokens, start: int, end: int, kind_of: KindOf) -> Iterator[tuple[Draft, bool]]:
    """Each rule between two breaks, and whether it hangs together with the first words."""
    subject, context, reference, is_first = Parts(), Parts(), "", True
    for opening, stop in openings(tokens, start, end):
        is_first &= opening.start == start or tokens[opening.start] in JOINTS
        fronted = _fronted(tokens, opening, kind_of)
        is_added = tokens[opening.start] in COORDINATORS and tokens[opening.start] != "but"
        context = context if is_added and fronted == Parts() else fronted
        if not (anchor := opening.anchor):
            subject = Parts(subjects=nouns(tokens, opening.main, opening.verb)[0])
            reference, is_first = _NUMBER.get(tokens[opening.main], ""), False
            continue
        clause = Clause(tokens, anchor, stop, kind_of)
        if anchor.cue and anchor.subject == anchor.start:  # "…and must not"
            clause.subject += subject
        elif reference := _reference(tokens, anchor):
            is_known = reference == "many" and subject.subjects and not _is_you(subject)
            earlier = (
                subject.subjects if is_known else topics(tokens, anchor.subject).get(reference)
            )
            clause.subject.subjects += earlier or []
        subject = clause.subject
        for draft in clause.drafts(context):
            if reference and not subject.subjects and anchor.cue not in NOUN_MODALS:
                is_passive = "be" in tokens.words(anchor.end, anchor.end + 3)
                is_passive &= not draft.action.label.startswith("be")
                draft.refers = ("objects" if is_passive else "subjects", reference)
            draft.has_subject = anchor.subject < anchor.start
            yield draft, is_first


def _is_you(subject: Parts) -> bool:
    return any(term.label == "you" for term in subject.subjects)


def _fronted(tokens: Tokens, opening: Opening, kind_of: KindOf) -> Parts:
    first = next((i for i in range(opening.start, opening.main) if _opens(tokens, i)), opening.main)
    return parts_of(tokens, first, opening.main, kind_of, "manners")


def _opens(tokens: Tokens, index: int) -> bool:
    is_joint = tokens[index] in ("so", "because", "otherwise", "as")
    return opens_adverbial(tokens, index) and not (
        is_joint and tokens.opener(index) != "conditions"
    )


def drafts(tokens: Tokens, start: int, kind_of: KindOf) -> tuple[list[Draft], list[Draft]]:
    """The rules that open a sentence, and so may continue a lead-in, and the rest."""
    first: list[Draft] = []
    rest: list[Draft] = []
    context = Parts()
    for begin, end in tokens.pieces(start, len(tokens), BREAKS):
        found = list(_read(tokens, begin, end, kind_of))
        for draft, is_first in found:
            draft = replace(draft, parts=context + draft.parts)
            (first if is_first and begin == start else rest).append(draft)
        if not found and tokens[end] == ":" and tokens.opener(begin) == "conditions":
            context = parts_of(tokens, begin, end, kind_of)  # "If it rains: stop"
    return first, rest

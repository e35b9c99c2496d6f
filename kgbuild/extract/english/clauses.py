"""Reads each rule of a sentence: the verbs that its modal governs, and their parts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kgbuild.annotation import Term
from kgbuild.extract.draft import Draft, KindOf, Parts
from kgbuild.extract.english.anchors import NOUN_MODALS, Anchor, find_anchors, is_verb
from kgbuild.extract.english.arguments import CLAUSES, is_actor, parts_of
from kgbuild.extract.english.nouns import nouns
from kgbuild.extract.english.tokens import (
    AUXILIARIES,
    COORDINATORS,
    DETERMINERS,
    Tokens,
    verb_form,
)
from kgbuild.language import en

_HAPPENINGS = en.words("happenings")
_PARTICLES, _PHRASAL = en.words("particles"), en.words("phrasal_verbs")
_CARRIERS, _AVOIDERS = en.words("carriers"), en.words("avoiders")
_REMARKS = en.words("remarks")
_JOINTS = (",", *COORDINATORS)
_WEAK = ("may", "can", "may not", "cannot", "can not")
"""These also tell what is possible."""


def _verb_starts(tokens: Tokens, start: int, end: int) -> list[int]:
    """Where each coordinated verb phrase begins."""
    starts, is_inside = [start], False
    is_inflected = tokens[start] == "be" or tokens[start].endswith("ing")
    for index in range(start + 1, end):
        is_infinitive = tokens[index] == "to" and is_verb(tokens, index + 1)
        is_inside = is_inside or is_infinitive or tokens.opener(index) in CLAUSES
        if tokens[index - 1] not in _JOINTS or tokens[index] in _JOINTS:
            continue
        at = index
        while tokens.is_adverb(at):
            at += 1
        is_next = (
            index - starts[-1] <= 3 + is_inflected
            and verb_form(tokens[index - 2])
            and verb_form(tokens[at])
        )
        same_form = (verb_form(tokens[at]) == tokens[at]) == (
            verb_form(tokens[index - 2]) == tokens[index - 2]
        )
        is_parallel = (
            is_next
            and same_form
            and tokens[index - 3] not in DETERMINERS
            and not tokens.is_content(index - 3)
        )
        resumes = not is_inside or (
            tokens[index - 1] in ("and", "but") and tokens[index - 2] == ","
        )
        if at < end and resumes and (is_parallel or is_verb(tokens, at)):
            starts.append(index)
            is_inside = False
    return starts


@dataclass
class Verb:
    action: Term
    end: int
    negated: bool
    is_passive: bool


def _verb(tokens: Tokens, at: int, end: int, is_passive: bool) -> Verb | None:
    negated = False
    while at < end:
        carrier, after = tokens.find(at, _CARRIERS + _AVOIDERS)
        if (
            carrier
            and after < end
            and verb_form(tokens[after])
            and (" " in carrier or tokens[after].endswith("ing"))
        ):
            negated, at = negated != (carrier in _AVOIDERS), after
        elif tokens.is_adverb(at) or tokens[at] == ",":
            negated, at = negated != (tokens[at] in ("not", "never")), at + 1
        elif (
            tokens[at - 1] == "," and tokens.opener(at) and "," in tokens.words(at, end)
        ):  # must, at night, stop
            at += tokens.words(at, end).index(",")
        elif tokens[at] == "be" and tokens.is_participle(at + 1 + tokens.is_adverb(at + 1)):
            is_passive, at = True, at + 1
        else:
            break
    if at >= end or not (tokens.is_content(at) or tokens[at] in AUXILIARIES):
        return None
    words = [verb_form(tokens[at]) or tokens[at]]
    stop = max(tokens.find(at, _PHRASAL)[1], at + 1)
    is_particle = (
        tokens[stop] in _PARTICLES
        and (tokens[stop] != "over" or words == ["pull"])
        and tokens[stop + 1] not in ("of", "to")
    )
    stop += stop < end and (
        is_particle
        or (words == ["be"] and tokens.is_content(stop) and not tokens[stop][0].isdigit())
    )
    label = " ".join(words + tokens.words(at + 1, stop))
    return Verb(
        Term(*tokens.span(at, stop), label), stop, negated, is_passive and tokens.is_participle(at)
    )


class Clause:
    """One anchor with its subject and its verbs."""

    def __init__(self, tokens: Tokens, anchor: Anchor, end: int, kind_of: KindOf) -> None:
        self.tokens, self.anchor, self.end, self.kind_of = tokens, anchor, end, kind_of
        self.subject = parts_of(tokens, anchor.subject, anchor.start, kind_of, "subjects")
        self.is_denied = anchor.subject < anchor.start and tokens[anchor.subject] in (
            "no",
            "nobody",
            "neither",
        )

    def drafts(self, context: Parts) -> Iterator[Draft]:
        if self.anchor.cue in NOUN_MODALS:
            return self._nominal(context)
        return self._verbal(context)

    def _nominal(self, context: Parts) -> Iterator[Draft]:
        """As in "Parking on the grass is prohibited"."""
        tokens, anchor = self.tokens, self.anchor
        rest = context + parts_of(tokens, anchor.end, self.end, self.kind_of)
        start = anchor.subject + self.is_denied
        if tokens[start].endswith("ing") and verb_form(tokens[start]):
            gerund = Clause(
                tokens, Anchor(start, start, start, anchor.modality), anchor.start, self.kind_of
            )
            yield from (replace(d, negated=self.is_denied) for d in gerund.drafts(rest))
            return
        for term in self.subject.subjects:
            parts = rest + replace(self.subject, subjects=[], objects=[*term.of])
            yield Draft(term.head or term, anchor.modality, self.is_denied, parts)

    def _verbal(self, context: Parts) -> Iterator[Draft]:
        tokens, anchor = self.tokens, self.anchor
        starts = _verb_starts(tokens, anchor.end, self.end)
        verbs: list[tuple[Verb, Parts]] = []
        for start, end in zip(starts, [*starts[1:], self.end], strict=True):
            if verb := _verb(tokens, start, end, bool(verbs) and verbs[-1][0].is_passive):
                verbs.append((verb, parts_of(tokens, verb.end, end, self.kind_of)))
        if not verbs or self._binds_nobody(verbs[0][0]):
            if not any(map(tokens.is_content, range(anchor.end, self.end))) and anchor.modality:
                negated = self.is_denied != ("not" in tokens.words(anchor.end, self.end))
                nothing = Term(*tokens.span(anchor.start, anchor.end), "")
                yield Draft(
                    nothing, anchor.modality, negated, context + self.subject, "action", True
                )
            return
        last = verbs[-1][1]
        for index, (verb, own) in enumerate(verbs):
            # "stop or park on a bridge unless…": the last verb's phrases serve the others too.
            if own == Parts() and tokens[starts[min(index + 1, len(starts) - 1)] - 1] != "and":
                is_light = verbs[-1][0].action.label in en.words("light_verbs")  # make a U-turn
                own = replace(last, objects=[]) if is_light else last
            parts = context + self._with_subject(verb, own) + Parts(exceptions=last.exceptions)
            negated = verb.negated or (
                verbs[0][0].negated and tokens[starts[index] - 1] not in ("and", "but")
            )
            yield self._draft(verb, negated, parts)

    def _draft(self, verb: Verb, negated: bool, parts: Parts) -> Draft:
        modality = self.anchor.modality
        if modality == "permission" and (self.is_denied or negated):  # "No person may"
            return Draft(verb.action, "prohibition", False, parts)
        return Draft(verb.action, modality, negated != self.is_denied, parts)

    def _with_subject(self, verb: Verb, own: Parts) -> Parts:
        if not verb.is_passive:
            return self.subject + own
        tokens = self.tokens
        by = next((i for i in range(verb.end, self.end) if tokens[i] == "by"), self.end)
        agents = [
            term for term in nouns(tokens, by + 1, self.end)[0] if is_actor(term, self.kind_of)
        ]
        return replace(self.subject, subjects=agents, objects=self.subject.subjects) + replace(
            own, objects=[]
        )

    def _binds_nobody(self, verb: Verb) -> bool:
        """As with "ice may form", "you may need" and "see Rule 5"."""
        if verb.action.label in _REMARKS:
            return True
        if self.anchor.cue not in _WEAK:
            return self.anchor.cue == "be to" and not self.subject.subjects
        if verb.action.label.split()[0] in _HAPPENINGS:
            return True
        actors = [term for term in self.subject.subjects if is_actor(term, self.kind_of)]
        if "only" in self.tokens.words(self.anchor.subject, self.end) or self.is_denied:
            return False
        if verb.is_passive:
            return self.anchor.cue == "can" or any(term.label == "you" for term in actors)
        return not actors and self.tokens[self.anchor.start - 1] not in ("they", "he", "she")


def drafts(tokens: Tokens, start: int, end: int, kind_of: KindOf) -> Iterator[Draft]:
    """The rules of a stretch between semicolons."""
    start += 2 * (tokens.is_adverb(start) and tokens[start + 1] == ",")  # "However,"
    anchors = find_anchors(tokens, start, end)
    context = (
        parts_of(tokens, start, anchors[0].subject, kind_of, "manners") if anchors else Parts()
    )
    subject = Parts()
    for anchor, following in zip(anchors, [*anchors[1:], None], strict=False):
        clause = Clause(tokens, anchor, following.subject if following else end, kind_of)
        if not clause.subject.subjects:  # "…, but they need not" and "…and must not"
            clause.subject += subject
        subject = clause.subject
        yield from clause.drafts(context)

"""Reads the rules of one clause: an action for each verb, and its parts."""

from collections.abc import Iterator
from dataclasses import replace

from kgbuild.annotation import Modality, Term
from kgbuild.extract.draft import Draft, KindOf, Parts
from kgbuild.extract.english.arguments import is_actor, parts_of, subject_of
from kgbuild.extract.english.coordination import verb_starts
from kgbuild.extract.english.force import binds
from kgbuild.extract.english.modals import NOUN_MODALS, OFFENCES, WEAK, Anchor
from kgbuild.extract.english.nouns import nouns
from kgbuild.extract.english.syntax import CLAUSE_VERBS, CLAUSES, has_finite, is_finite
from kgbuild.extract.english.tokens import COORDINATORS, DETERMINERS, SUBJECT_PRONOUNS, Tokens
from kgbuild.extract.english.verbs import Verb, read_verb
from kgbuild.language import en

_LIGHT, _DENIALS = en.words("light_verbs"), ("no", "nobody", "neither")
_ACTION_ENDINGS = en.words("action_endings")
_THOUGHTS = en.words("thought_verbs")

Entry = tuple[Verb, int, Parts]
"""A verb, where its phrase starts, and what follows it."""


class Clause:
    """One anchor with its subject and its verbs."""

    def __init__(self, tokens: Tokens, anchor: Anchor, end: int, kind_of: KindOf) -> None:
        self.tokens, self.anchor, self.end, self.kind_of = tokens, anchor, end, kind_of
        first = tokens.past_adverbs(anchor.subject)
        self.subject = subject_of(tokens, first, anchor.start, kind_of)
        if "only" in tokens.words(anchor.subject, min(first, anchor.start)):
            self.subject.conditions.append(tokens.phrase(anchor.subject, anchor.start))
        self.is_denied = anchor.subject < anchor.start and tokens[anchor.subject] in _DENIALS

    def drafts(self, context: Parts) -> Iterator[Draft]:
        if self.anchor.cue in NOUN_MODALS:
            return self._nominal(context)
        if self.anchor.cue in OFFENCES:
            return self._offence(context)
        return self._verbal(context)

    def _inner(self, start: int, end: int) -> Clause:
        anchor = Anchor(start, start, start, self.anchor.modality)
        return Clause(self.tokens, anchor, end, self.kind_of)

    def _nominal(self, context: Parts) -> Iterator[Draft]:
        """As in "Parking on the grass is prohibited"."""
        tokens, anchor = self.tokens, self.anchor
        rest = context + parts_of(tokens, anchor.end, self.end, self.kind_of)
        start = anchor.subject + self.is_denied
        is_plural = tokens[anchor.start] == "are" and tokens.is_content(start + 1)
        if tokens.is_gerund(start) and not is_plural:  # but "Flashing lights are allowed"
            drafts = self._inner(start, anchor.start).drafts(rest)
            yield from (replace(draft, negated=self.is_denied) for draft in drafts)
            return
        for term in self.subject.subjects:
            action, objects = term.head or term, [*term.of]
            is_list = term.label.startswith("following")
            if is_list or not action.label.endswith(_ACTION_ENDINGS):  # "Dogs are not allowed"
                action, objects = Term(*tokens.span(anchor.start, anchor.end), "have"), [term]
            parts = rest + replace(self.subject, subjects=[], objects=[] if is_list else objects)
            announces = "objects" if is_list else ""
            yield Draft(action, anchor.modality, self.is_denied, parts, announces, is_list)

    def _offence(self, context: Parts) -> Iterator[Draft]:
        """As in "A person who sells it commits an offence", or "…commits an offence if he…"."""
        tokens, anchor = self.tokens, self.anchor
        words = tokens.words(anchor.subject, anchor.start)
        if tokens[anchor.end] == "if":
            start = anchor.end + 1 + (tokens[anchor.end + 1] in SUBJECT_PRONOUNS)
            inner = self._inner(max(start, nouns(tokens, anchor.end + 1, self.end)[1]), self.end)
        elif "who" in words:
            inner = self._inner(anchor.subject + words.index("who") + 1, anchor.start)
        else:
            return
        inner.subject = Parts(subjects=self.subject.subjects)
        yield from inner.drafts(context)

    def _verbal(self, context: Parts) -> Iterator[Draft]:
        tokens, anchor = self.tokens, self.anchor
        starts = verb_starts(tokens, anchor.end, self.end)
        verbs: list[Entry] = []
        for start, end in zip(starts, [*starts[1:], self.end], strict=True):
            if verb := read_verb(tokens, start, end, bool(verbs) and verbs[-1][0].is_passive):
                verb = self._addressed(verb)
                verbs.append((verb, start, self._complements(verb, end)))
        if not verbs:
            yield from self._pointer(context)
        if not verbs or not binds(tokens, anchor, verbs[0][0], self.subject, self.kind_of):
            return
        verbs = self._combined(verbs)
        negated = False
        is_shared = tokens[verbs[-1][1] - 1] != "and" or verbs[-1][0].is_passive
        for index, (verb, start, own) in enumerate(verbs):
            # "stop or park on a bridge unless…": a later verb's phrases serve a bare one too.
            later = [entry for entry in verbs[index:] if entry[2] != Parts()]
            if own == Parts() and later and is_shared and tokens[later[0][1] - 1] != "but":
                is_light = later[0][0].action.label in _LIGHT or " to " in later[0][0].action.label
                own = replace(later[0][2], objects=[]) if is_light else later[0][2]
            parts = context + self._with_subject(verb, own) + self._inserted(start, verb)
            if index < len(verbs) - 1:
                parts.exceptions += verbs[-1][2].exceptions
            if own == Parts() and later and tokens[later[0][1] - 1] == "and":
                parts.conditions += later[0][2].conditions  # "slow down and stop if it rains"
            # A modal's "not" reaches up to "but"; that of "avoid" only over "or".
            stops = ("but",) if tokens[anchor.end] in ("not", "never") else ("and", "but", "then")
            negated = verb.negated or (negated and tokens[start - 1] not in stops)
            if index == 0 or binds(tokens, replace(anchor, cue=""), verb, Parts(), self.kind_of):
                yield self._draft(verb, negated, parts)

    def _addressed(self, verb: Verb) -> Verb:
        """ "Do not be misled" and "you must be escorted" still bind their reader."""
        labels = [term.label for term in self.subject.subjects]
        is_reader = labels == ["you"] or verb.you is not None or not (labels or self.anchor.cue)
        if not verb.is_passive or not is_reader or self.anchor.cue in WEAK:
            return verb
        action = Term(verb.action.start, verb.action.end, f"be {self.tokens[verb.start]}")
        return replace(verb, action=action, is_passive=False)

    def _combined(self, verbs: list[Entry]) -> list[Entry]:
        """ "Do not drink and drive" forbids the two together, and neither by itself."""
        (first, start, parts), *rest = verbs
        forbids = first.negated or self.anchor.modality in ("prohibition", "discouragement")
        if not (forbids and rest and parts == Parts() and self.tokens[first.end] == "and"):
            return verbs
        second = rest[0][0].action
        action = Term(first.action.start, second.end, f"{first.action.label} and {second.label}")
        verb = replace(rest[0][0], action=action, start=first.start, negated=first.negated)
        return [(verb, start, rest[0][2]), *rest[1:]]

    def _pointer(self, context: Parts) -> Iterator[Draft]:
        """A modal that leaves its verbs to a list: "Guests must not:"."""
        tokens, anchor = self.tokens, self.anchor
        if self.end >= len(tokens) - 1 and tokens[self.end - 1] != ".":
            negated = self.is_denied != bool(
                {"not", "never"} & {*tokens.words(anchor.end, self.end)}
            )
            nothing = Term(*tokens.span(anchor.end - 1, anchor.end), "")
            parts = context + self.subject
            parts += parts_of(tokens, tokens.past_adverbs(anchor.end), self.end, self.kind_of)
            verb = Verb(nothing, anchor.end, anchor.end)
            if binds(tokens, anchor, verb, self.subject, self.kind_of):
                draft = self._draft(verb, negated != self.is_denied, parts)
                yield replace(draft, announces="action", is_about_acts=True)

    def _inserted(self, start: int, verb: Verb) -> Parts:
        """What stands between a modal and its verb: "must, if asked, show"."""
        first = start + (self.tokens[start] == ",")
        if not self.tokens.opener(first):
            return Parts()
        return parts_of(self.tokens, first, verb.start, self.kind_of, "manners")

    def _complements(self, verb: Verb, end: int) -> Parts:
        tokens, start = self.tokens, verb.end
        first = start + (tokens[start] == "that")
        if verb.action.label not in CLAUSE_VERBS or not has_finite(tokens, first, end):
            # "give them room"
            start += tokens[start] in ("them", "him") and tokens[start + 1] in DETERMINERS
            return parts_of(tokens, start, end, self.kind_of)
        # "ensure that the lights work": what is to be ensured is the whole clause.
        finite = next(index for index in range(first, end) if is_finite(tokens, index))
        limits = (i for i in range(finite, end) if tokens.opener(i) in CLAUSES[:2])
        stop = next(limits, end)
        objects = [term for term in nouns(tokens, first, finite)[0] if term.label != "you"]
        objects = [] if verb.action.label in _THOUGHTS else objects
        rest = parts_of(tokens, stop, end, self.kind_of)
        return Parts(objects=objects, manners=[tokens.phrase(start, stop)]) + rest

    def _draft(self, verb: Verb, negated: bool, parts: Parts) -> Draft:
        modality = self.anchor.modality
        if negated and modality == "prohibition" and not self.anchor.cue:  # "Do not forget to"
            return Draft(verb.action, "recommendation", False, parts)
        if modality == "permission" and (self.is_denied or negated):  # "No person may"
            return Draft(verb.action, "prohibition", False, parts)
        is_never = (
            negated
            and not modality
            and "never" in self.tokens.words(self.anchor.start, verb.start + 1)
        )
        unled: Modality | None = "prohibition" if is_never else None
        return Draft(verb.action, modality, negated != self.is_denied, parts, unled=unled)

    def _with_subject(self, verb: Verb, own: Parts) -> Parts:
        tokens = self.tokens
        if verb.you is not None and not self.subject.subjects:
            own = own + Parts(subjects=nouns(tokens, verb.you, verb.you + 1)[0])
        if not verb.is_passive:
            return self.subject + own
        agents: list[Term] = []
        for index in range(verb.end, self.end):
            if tokens.opener(index) in CLAUSES or tokens[index] == "but":
                break
            if tokens[index] == "by" and (index == verb.end or not tokens.is_participle(index - 1)):
                agents += nouns(tokens, index + 1, self.end)[0]
            if tokens[index] in COORDINATORS and agents:
                break
        agents = [term for term in agents if is_actor(term, self.kind_of)]
        patients = replace(self.subject, subjects=agents, objects=self.subject.subjects)
        return patients + replace(own, objects=[])

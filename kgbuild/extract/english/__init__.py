"""The grammar of English rule text."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from kgbuild.annotation import Phrase, Term
from kgbuild.document import Sentence
from kgbuild.extract.asides import take_asides
from kgbuild.extract.draft import Draft, KindOf, Parts, Reading
from kgbuild.extract.english.anchors import Anchor
from kgbuild.extract.english.arguments import parts_of
from kgbuild.extract.english.clauses import Clause, drafts
from kgbuild.extract.english.nouns import all_nouns, subclasses
from kgbuild.extract.english.quantities import quantities
from kgbuild.extract.english.tokens import OPENERS, Tokens, lemmas, verb_form
from kgbuild.language import en
from kgbuild.text import Text

_BREAKS = (";", ":", "–", "—", "-", "|", ".", "!")
_WAIVERS = "|".join(en.words("waivers"))
_WAIVER = re.compile(
    rf"(?:This|That|These|It|However, this)\b[\w ]{{0,30}}? (?:{_WAIVERS}) (?:to )?"
)
_LIMITS = ("exceptions", "conditions")


class English:
    """One sentence, parsed."""

    def __init__(self, sentence: Sentence, kind_of: KindOf) -> None:
        self.sentence, self.kind_of = sentence, kind_of
        main, asides = take_asides(sentence.text)
        self.tokens, self.asides = Tokens(main), [Tokens(aside.text) for aside in asides]
        found = [term for tokens in (self.tokens, *self.asides) for term, _ in all_nouns(tokens)]
        self._nouns = sorted(found, key=lambda term: term.start)

    def nouns(self) -> Iterator[Term]:
        return iter(self._nouns)

    def term(self, start: int, end: int) -> Term | None:
        words = Tokens(Text.of(self.sentence.text.between(start, end)))
        kinds = lemmas(words[0])
        if "VERB" in kinds and ("NOUN" not in kinds or words[0].endswith("ed")) and len(words) == 1:
            return Term(start, end, verb_form(words[0]))
        index = bisect_right(self._nouns, end - 1, key=lambda term: term.start) - 1
        return self._nouns[index] if index >= 0 and start < self._nouns[index].end else None

    def read(self) -> Reading:
        tokens, text = self.tokens, self.sentence.text
        reading = Reading(phrase=Phrase(*text.span(), text.plain.rstrip(".;,")))
        for part in (tokens, *self.asides):
            reading.quantities += quantities(part)
            reading.subclasses += subclasses(part)
        if not tokens:
            return reading
        last = tokens[len(tokens) - 1]
        reading.is_lead_in = last not in ".!?" or "following" in tokens.words(0, len(tokens))
        # A title can look like a command, but has neither a full stop nor a bullet.
        if not self.sentence.cells and (last in ".!:" or self.sentence.marker):
            reading.default = "recommendation"
        if waiver := _WAIVER.match(text.plain):
            rest = text[waiver.end() :]
            reading.waives = Phrase(*rest.span(), rest.plain.rstrip("."))
            return reading
        limits = self._limits()
        for start, end in tokens.pieces(0, len(tokens), _BREAKS):
            reading.drafts += drafts(tokens, start, end, self.kind_of)
        for draft in reading.drafts:
            draft.parts += limits
        relaxes = any(draft.modality in ("permission", "exemption") for draft in reading.drafts)
        if relaxes and tokens[0] in ("however", "but"):
            reading.continues, reading.waives = True, reading.phrase
        if reading.is_lead_in:
            self._announce(reading)
        if not reading.drafts:
            self._read_fragment(reading, limits)
        return reading

    def _limits(self) -> Parts:
        """What brackets exclude or require."""
        asides = (aside for aside in self.asides if aside.opener(0) in _LIMITS)
        return sum((parts_of(aside, 0, len(aside), self.kind_of) for aside in asides), Parts())

    def _announce(self, reading: Reading) -> None:
        """Says what part of its last rules a lead-in leaves to the list."""
        words = [word for word in self.tokens.words(0, len(self.tokens)) if word.isalpha()]
        role = OPENERS.get(words[-1], "") if words else ""
        if "following" in words:
            before = [w for w in words[: words.index("following")] if w in OPENERS and w != "of"]
            role = OPENERS[before[-1]] if before else "objects"
        for draft in reading.drafts:
            if not draft.announces:
                _leave_open(draft, role)

    def _read_fragment(self, reading: Reading, limits: Parts) -> None:
        tokens = self.tokens
        parts = parts_of(tokens, 0, len(tokens), self.kind_of, "places") + limits
        reading.is_case = tokens.opener(0) in _LIMITS
        if verb_form(tokens[0]):  # "light fires"
            clause = Clause(tokens, Anchor(0, 0, 0, None), len(tokens), self.kind_of)
            reading.acts = list(clause.drafts(limits))
        if reading.is_case:
            reading.context = parts
        elif parts.places:
            reading.nouns = [
                (parts.places, Parts(conditions=parts.conditions, exceptions=parts.exceptions))
            ]


def _leave_open(draft: Draft, role: str) -> None:
    parts = draft.parts
    for phrases in (parts.conditions, parts.manners, parts.exceptions):
        phrases[:] = [p for p in phrases if p.text not in OPENERS and "following" not in p.text]
    for terms in (parts.objects, parts.places):
        terms[:] = [term for term in terms if "following" not in term.label]
    if (
        draft.action.label in ("do", "observe", "follow", "ensure", "make sure")
        and not parts.objects
    ):
        draft.announces = "action"
    else:
        draft.announces = (
            role
            if role in ("places", "objects", *_LIMITS)
            else "conditions"
            if parts.objects
            else "places"
        )

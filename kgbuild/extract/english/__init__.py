"""The grammar of English rule text."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from kgbuild.annotation import Phrase, Term
from kgbuild.document import Sentence
from kgbuild.extract.asides import take_asides
from kgbuild.extract.draft import Draft, KindOf, Parts, Reading
from kgbuild.extract.english.arguments import parts_of
from kgbuild.extract.english.clauses import Clause
from kgbuild.extract.english.layout import after_label, is_caption, is_lead_in, may_command
from kgbuild.extract.english.lists import LIMITS, announce, first_break, read_item
from kgbuild.extract.english.modals import Anchor
from kgbuild.extract.english.nouns import all_nouns
from kgbuild.extract.english.quantities import quantities
from kgbuild.extract.english.sentence import drafts, topics
from kgbuild.extract.english.syntax import has_finite
from kgbuild.extract.english.taxonomy import subclasses
from kgbuild.extract.english.tokens import Tokens, lemmas, verb_form
from kgbuild.language import en
from kgbuild.text import Text

_WAIVERS = "|".join(en.words("waivers"))
_WAIVER = re.compile(
    rf"(?:This|That|These|It|However, this)\b[\w ]{{0,30}}? (?:{_WAIVERS}) (?:to )?"
)
_TAIL = re.compile("(?:except|unless) ")
"""The end of a sentence that a list interrupted."""
_CONTRASTS = ("however", "but", "exceptionally")


class English:
    """One sentence, parsed."""

    def __init__(self, sentence: Sentence, kind_of: KindOf) -> None:
        self.sentence, self.kind_of = sentence, kind_of
        main, asides = take_asides(sentence.text)
        self.tokens, self.asides = Tokens(main), [Tokens(aside.text) for aside in asides]
        found = [term for tokens in (self.tokens, *self.asides) for term, _, _ in all_nouns(tokens)]
        self._nouns = sorted(found, key=lambda term: term.start)

    def nouns(self) -> Iterator[Term]:
        return iter(self._nouns)

    def term(self, start: int, end: int) -> Term | None:
        words = Tokens(Text.of(self.sentence.text.between(start, end)))
        kinds = lemmas(words[0])
        if "VERB" in kinds and ("NOUN" not in kinds or words[0].endswith("ed")) and len(words) == 1:
            return Term(start, end, verb_form(words[0]))
        index = bisect_right(self._nouns, end - 1, key=lambda term: term.start) - 1
        if index >= 0 and start < self._nouns[index].end:
            return self._nouns[index]
        rest = (words[n] for n in range(1, len(words)))
        return Term(start, end, " ".join([verb_form(words[0]), *rest])) if "VERB" in kinds else None

    def read(self) -> Reading:
        tokens, text = self.tokens, self.sentence.text
        reading = Reading(phrase=Phrase(*text.span(), text.plain.rstrip(".;,")), only_first=True)
        reading.quantities = quantities(self.sentence)
        reading.subclasses = subclasses(Tokens(text), tokens, self.kind_of)
        if not tokens or is_caption(tokens, self.sentence):
            return reading
        reading.topics = topics(tokens, len(tokens))
        reading.is_lead_in = is_lead_in(tokens)
        if may_command(tokens, self.sentence):
            reading.default = "recommendation"
        if waiver := _WAIVER.match(text.plain) or (
            not self.sentence.marker and _TAIL.match(text.plain)
        ):
            rest = text[waiver.end() :]
            if rest:
                reading.waives = Phrase(*rest.span(), rest.plain.rstrip("."))
            return reading
        limits, start = self._limits(), after_label(tokens)
        reading.drafts, reading.afterthoughts = drafts(tokens, start, self.kind_of)
        if tokens[start] == "no" and reading.default and not reading.drafts:
            reading.drafts = list(self._notice(start))
        found = reading.drafts + reading.afterthoughts
        for draft in found:
            draft.parts += limits + self._row(draft)
        reading.joins_all = tokens[len(tokens) - 1] == "and"
        relaxes = any(draft.modality in ("permission", "exemption") for draft in found)
        if relaxes and tokens[0] in _CONTRASTS:
            reading.continues, reading.waives = True, reading.phrase
        if reading.is_lead_in and not self.sentence.cells:
            announce(tokens, reading)
        if not reading.drafts:
            read_item(tokens, start, reading, limits, self.kind_of)
        return reading

    def _limits(self) -> Parts:
        """What brackets exclude or require."""
        asides = (aside for aside in self.asides if aside.opener(0) in LIMITS)
        return sum((parts_of(aside, 0, len(aside), self.kind_of) for aside in asides), Parts())

    def _row(self, draft: Draft) -> Parts:
        """A rule in a table holds for what its row's first cell names."""
        if not self.sentence.cells:
            return Parts()
        cell = self.sentence.text[: self.sentence.cells[0].end]
        is_later = cell.span()[1] <= draft.action.start
        return Parts(conditions=[Phrase(*cell.span(), cell.plain)] if is_later else [])

    def _notice(self, start: int) -> Iterator[Draft]:
        """As in "No smoking in the yard."."""
        tokens = self.tokens
        if tokens.is_gerund(start + 1) and not has_finite(tokens, start, len(tokens)):
            anchor = Anchor(start + 1, start + 1, start + 1, "prohibition")
            yield from Clause(tokens, anchor, first_break(tokens, start), self.kind_of).drafts(
                Parts()
            )

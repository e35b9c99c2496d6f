"""A passage is a sentence with what it needs to be understood: heading, lead-in and proviso."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.annotation import Annotation, Facts, Quantity, Rule, Subclass
from kgbuild.language import en, ja
from kgbuild.language.script import plain

# Sizes are in UTF-8 bytes, which follow an encoder's pieces in both languages.
ROOM = 330
"""Up to here a passage takes in its neighbours."""
LONGEST = 700
"""A longer sentence makes several passages."""
CONTEXT = 360
ENDS = 100
_BREAK = re.compile(r"(?<=[、。,;:])")
_NUMBERING = re.compile(r"^(第\S+|[0-9.]+) ")
_PROVISOS = (*ja.words("proviso_openers"), *en.words("proviso_openers"))
_BACKWARD = (*_PROVISOS, *ja.words("pointers_back"), *en.words("pointers_back"))


class Excerpt(Struct, frozen=True, array_like=True):
    """What an answer needs of a sentence."""

    position: int
    start: int
    end: int
    quote: str
    terms: frozenset[str]
    rules: tuple[Rule, ...]
    quantities: tuple[Quantity, ...]
    subclasses: tuple[Subclass, ...]


class Passage(Struct, frozen=True, array_like=True):
    """It holds all that it needs, so that a question reads no document."""

    document: str
    sentences: tuple[Excerpt, ...]
    """The one that it is for, then the others in order."""
    key: str
    """What it is found by."""
    text: str

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(sentence.position for sentence in self.sentences)

    def explained(self, others: "Iterable[Passage]", statement: str) -> "Passage":
        """With the definition, if one of `others` is that, which joins it to a statement's term."""
        text, statement = self.text.lower(), statement.lower()
        for other in others:
            position, links = other.positions[0], other.sentences[0].subclasses
            is_new = other.document == self.document and position not in self.positions
            kinds = {link.super.label for link in links if link.basis == "definition"}
            if is_new and any(kind in text and kind not in statement for kind in kinds):
                definition = _abridged(other.key.partition("] ")[2] or other.key).strip()
                sentences = (*self.sentences, other.sentences[0])
                return replace(self, sentences=sentences, text=f"{definition} {self.text}")
        return self

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(term for sentence in self.sentences for term in sentence.terms)

    @property
    def quantities(self) -> list[Quantity]:
        return [quantity for facts in self.sentences for quantity in facts.quantities]


def terms_of(annotation: Annotation, sentences: list[Facts]) -> frozenset[str]:
    """As they are written."""
    terms = (tag.term for facts in sentences for tag in facts.tags)
    return frozenset(plain(annotation.text[term.start : term.end]) for term in terms) - {""}


def _excerpt(annotation: Annotation, position: int) -> Excerpt:
    f = annotation.sentences[position]
    quote, terms = annotation.text[f.start : f.end], terms_of(annotation, [f])
    return Excerpt(position, f.start, f.end, quote, terms, f.rules, f.quantities, f.subclasses)


def size(text: str) -> int:
    return len(text.encode())


def _part(text: str, part: slice) -> str:
    return text.encode()[part].decode(errors="ignore")


def _abridged(text: str) -> str:
    """A rule's subject stands at its start, and in Japanese its modality at its end."""
    if size(text) <= CONTEXT:
        return text
    return f"{_part(text, slice(CONTEXT // 2))}…{_part(text, slice(-CONTEXT // 2, None))}"


def _pieces(text: str) -> list[str]:
    """All of a sentence, in pieces that each repeat its two ends."""
    if size(text) <= LONGEST:
        return [text]
    pieces, step = [""], ROOM // 3
    for clause in _BREAK.split(text):
        for start in range(0, len(clause), step):
            if size(pieces[-1] + clause[start : start + step]) > LONGEST - 2 * ENDS:
                pieces.append("")
            pieces[-1] += clause[start : start + step]
    first, last = _part(text, slice(ENDS)), _part(text, slice(-ENDS, None))
    return [
        f"{first}…" * (n > 0) + piece + f"…{last}" * (n < len(pieces) - 1)
        for n, piece in enumerate(pieces)
    ]


class Outline:
    """How one document's sentences hang together."""

    def __init__(self, document: str, annotation: Annotation) -> None:
        self.document, self.annotation, self.facts = document, annotation, annotation.sentences
        self.texts = [f.wording or annotation.text[f.start : f.end] for f in self.facts]
        self.items: dict[int | None, list[int]] = defaultdict(list)
        for position, facts in enumerate(self.facts):
            self.items[facts.lead_in].append(position)
        self._excerpt = cache(partial(_excerpt, annotation))

    def _after(self, position: int) -> Iterator[int]:
        while (position := position + 1) < len(self.facts) and self.facts[position].follows:
            yield position

    def _leads(self, position: int) -> list[int]:
        """The lead-in, and that one's own if it is no rule itself."""
        lead = self.facts[position].lead_in
        if lead is None:
            return []
        outer = None if self.facts[lead].rules else self.facts[lead].lead_in
        return [n for n in (outer, lead) if n is not None and self._adds(n, position)]

    def _adds(self, lead: int, item: int) -> bool:
        """An item may repeat its lead-in, and what opens a chapter may be a mere preface."""
        text, facts = self.texts[lead], self.facts[lead]
        is_preface = facts.section != self.facts[item].section and not facts.rules
        return text[-14:] not in self.texts[item] and (text.endswith(":") or not is_preface)

    def _needed(self, position: int) -> set[int]:
        needed = {position, *self._leads(position)}
        if position and self.texts[position].startswith(
            _BACKWARD if self.facts[position].follows else _PROVISOS
        ):
            needed.add(position - 1)
        for other in (position, *self._leads(position)[-1:]):
            if other + 1 < len(self.texts) and self.texts[other + 1].startswith(_PROVISOS):
                needed.add(other + 1)
        return needed

    def _filled(self, position: int, needed: set[int]) -> set[int]:
        before = [position - 1] * self.facts[position].follows
        after = self._after(position)
        near = [n for n in (next(after, None), *before, next(after, None)) if n is not None]
        total = sum(size(_abridged(self.texts[n])) for n in needed)
        # A lead-in says little without its items, and a short list shows what it leaves out.
        lead = self.facts[position].lead_in
        listed = self.items[lead] if lead in needed and not self.facts[position].rules else []
        listed = listed if sum(size(self.texts[n]) for n in listed[:50]) < ROOM / 2 else []
        for others, room in ((self.items[position] or listed, LONGEST), (near, ROOM)):
            for other in (n for n in others if n not in needed):
                if (total := total + size(self.texts[other])) > room:
                    break
                needed.add(other)
        return needed

    def passages(self, position: int, also: tuple[int, ...] = ()) -> Iterator[Passage]:
        positions = sorted(self._filled(position, {*self._needed(position), *also}))
        section = self.facts[position].section
        heading = f"[{_abridged(_NUMBERING.sub('', section[-1]))}] " if section else ""
        leads = " ".join(_abridged(self.texts[lead]) for lead in self._leads(position))
        for piece in _pieces(self.texts[position]):
            text = " ".join(piece if n == position else _abridged(self.texts[n]) for n in positions)
            yield Passage(
                self.document,
                tuple(map(self._excerpt, dict.fromkeys([position, *positions]))),
                f"{heading}{leads} {piece}",
                heading + text,
            )

    def __iter__(self) -> Iterator[Passage]:
        return (
            passage for position in range(len(self.facts)) for passage in self.passages(position)
        )

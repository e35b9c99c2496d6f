"""A passage is a sentence with what it needs to be understood: heading, lead-in and proviso."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial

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
APART = 3
"""Passages of one section are read together if they are no more sentences apart than this."""
_NUMBERING = re.compile(
    r"^(第[^ (]+?[編章節款条](の[^ (]{1,3})?|[0-9.一二三四五六七八九十]+(?! [a-z])"
    r"|(Rule|Part|Chapter|Section|Article|Annex|Schedule) [0-9IVX]+[.:]?)(?![^ (])"
    r"| \((?:[Rr]ules? )?[0-9]+(?: (?:to|and) [0-9]+)?\)$"
)
_ANNOUNCING = re.compile("次[のに]|following|:$")
_PROVISOS = (*ja.words("proviso_openers"), *en.words("proviso_openers"))
_BACKWARD = (*_PROVISOS, *ja.words("pointers_back"), *en.words("pointers_back"))


class Excerpt(Struct, frozen=True, array_like=True):
    """What an answer needs of a sentence."""

    position: int
    start: int
    end: int
    quote: str
    text: str
    """As the reader is given it."""
    terms: frozenset[str]
    rules: tuple[Rule, ...]
    quantities: tuple[Quantity, ...]
    subclasses: tuple[Subclass, ...]


class Passage(Struct, frozen=True, array_like=True):
    """It holds all that it needs, so that a question reads no document."""

    document: str
    section: tuple[str, ...]
    sentences: tuple[Excerpt, ...]
    """The one that it is for comes first."""
    key: str
    """What it is found by."""

    @property
    def text(self) -> str:
        ordered = sorted(self.sentences, key=lambda sentence: sentence.position)
        return _heading(self.section) + " ".join(sentence.text for sentence in ordered)

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(sentence.position for sentence in self.sentences)

    def _with(self, sentences: Iterable[Excerpt]) -> Passage:
        new = (sentence for sentence in sentences if sentence.position not in self.positions)
        return replace(self, sentences=(*self.sentences, *new))

    def joined(self, other: Passage) -> Passage | None:
        """Both as one, if they stand together and there is room."""
        if (other.document, other.section) != (self.document, self.section):
            return None
        both, apart = self._with(other.sentences), other.positions[0] - self.positions[0]
        return both if 0 < abs(apart) <= APART and size(both.text) <= LONGEST else None

    def explained(self, others: Iterable[Passage], statement: str) -> Passage:
        """With a definition from `others` that says whether a term of its own covers the
        statement's: one that names that term, or that lists all its members."""
        text, statement = self.text.lower(), statement.lower()
        for sentence in (s for p in others if p.document == self.document for s in p.sentences):
            links = [link for link in sentence.subclasses if link.basis == "definition"]
            kinds = {k.super.label for k in links if links[1:] or k.sub.label in statement}
            is_new = sentence.position not in self.positions
            if is_new and any(kind in text and kind not in statement for kind in kinds):
                return self._with([replace(sentence, text=_abridged(sentence.text))])
        return self

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(term for sentence in self.sentences for term in sentence.terms)


def terms_of(annotation: Annotation, sentences: list[Facts]) -> frozenset[str]:
    """As they are written."""
    terms = (tag.term for facts in sentences for tag in facts.tags)
    return frozenset(plain(annotation.text[term.start : term.end]) for term in terms) - {""}


def _excerpt(annotation: Annotation, position: int) -> Excerpt:
    f = annotation.sentences[position]
    quote, terms = annotation.text[f.start : f.end], terms_of(annotation, [f])
    text = _abridged(f.wording or quote)
    return Excerpt(
        position, f.start, f.end, quote, text, terms, f.rules, f.quantities, f.subclasses
    )


@lru_cache(1024)
def _heading(section: tuple[str, ...]) -> str:
    """The last two headings that are more than a number: the outer often says who is bound."""
    names = [_NUMBERING.sub("", heading).strip() for heading in section]
    names = [re.sub(r"^\(([^()]+)\)$", r"\1", name) for name in names if name]
    return f"[{_abridged(' > '.join(names[-2:]))}] " if names else ""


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
        text, is_near = self.texts[lead], self.facts[lead].section == self.facts[item].section
        return text[-14:] not in self.texts[item] and (is_near or bool(_ANNOUNCING.search(text)))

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
        others = sorted(self._filled(position, {*self._needed(position), *also}) - {position})
        section = self.facts[position].section
        leads = " ".join(_abridged(self.texts[lead]) for lead in self._leads(position))
        for piece in _pieces(self.texts[position]):
            sentences = replace(self._excerpt(position), text=piece), *map(self._excerpt, others)
            yield Passage(self.document, section, sentences, f"{_heading(section)}{leads} {piece}")

    def __iter__(self) -> Iterator[Passage]:
        return (
            passage for position in range(len(self.facts)) for passage in self.passages(position)
        )

"""A stored document, laid out for reading: pages, contents, and sentences without markup."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from rapidfuzz.distance import Indel

from kgbuild.annotation import Annotation, Facts
from kgbuild.language.script import standard
from kgbuild.store.documents import stored_documents
from kgbuild.store.manifest import Entry, read_manifest

OPEN_BOOKS = 40
PAGE = 350
"""About this many terms make a page."""
_AROUND_MARKER = re.compile(r"<[^>]*>|[\s*_>|=#\[]|^\s*[-+]")

Span = tuple[int, int]


class Piece(NamedTuple):
    text: str
    span: Span | None = None
    """The marked span that it shows."""


@dataclass
class Heading:
    title: str
    start: int
    end: int
    under: list[Heading] = field(default_factory=list)


def outermost(spans: Iterable[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept


class Book:
    def __init__(self, name: str, annotation: Annotation) -> None:
        self.name, self.text, self.sentences = name, annotation.text, annotation.sentences
        self._annotation = annotation  # While it is held, the store decodes it for nobody else.
        self.positions = range(len(self.sentences))

    def position(self, offset: int) -> int:
        """Of the sentence that an offset lies in or after."""
        return max(bisect_right(self.sentences, offset, key=lambda facts: facts.start) - 1, 0)

    def at(self, offset: int) -> Facts:
        return self.sentences[self.position(offset)]

    @cached_property
    def pages(self) -> list[range]:
        """Sentences' positions. A section is split only if it is longer than a page."""
        cuts, filled, position = [0], 0, 0
        for _, group in groupby(self.sentences, lambda facts: facts.section):
            weights = [len(facts.tags) + 2 for facts in group]
            for number, weight in enumerate(weights):
                coming = sum(weights) if number == 0 else weight
                may_cut = number == 0 or not self.sentences[position].follows or filled > 2 * PAGE
                if (
                    may_cut
                    and filled > PAGE / 4
                    and filled + coming > PAGE * (1.3 if number else 1)
                ):
                    cuts, filled = [*cuts, position], 0
                filled, position = filled + weight, position + 1
        return list(map(range, cuts, [*cuts[1:], position], strict=False))

    def page_at(self, offset: int) -> int:
        return bisect_right(self.pages, self.position(offset), key=lambda page: page.start) - 1

    @cached_property
    def contents(self) -> list[Heading]:
        top, opened = list[Heading](), list[Heading]()
        for facts in self.sentences:
            for depth, title in enumerate(facts.section):
                if depth >= len(opened) or opened[depth].title != title:
                    opened[depth:] = [Heading(title, facts.start, facts.end)]
                    (opened[depth - 1].under if depth else top).append(opened[depth])
                opened[depth].end = facts.end
            del opened[len(facts.section) :]
        return top

    @property
    def chapters(self) -> list[Heading]:
        """The contents, without a title that stands over them all."""
        return (self.contents[0].under if len(self.contents) == 1 else []) or self.contents

    def find(self, offset: int, words: str) -> list[Span]:
        """Where a sentence has any of the words."""
        facts = self.at(offset) if self.sentences else Facts(0, 0, "")
        pattern = re.compile("|".join(map(re.escape, words.split())), re.IGNORECASE)
        return [match.span() for match in pattern.finditer(self.text, facts.start, facts.end)]

    def headings(self, position: int) -> list[tuple[int, str]]:
        """Those that stand just before a sentence, each with its depth."""
        section = self.sentences[position].section
        before = self.sentences[position - 1].section if position else ()
        return [
            (n, title) for n, title in enumerate(section) if section[: n + 1] != before[: n + 1]
        ]

    def lead_ins(self, facts: Facts) -> list[Facts]:
        found: list[Facts] = []
        while facts.lead_in is not None:
            found.insert(0, facts := self.sentences[facts.lead_in])
        return found

    def marker(self, position: int) -> str:
        """The number of the item that a sentence opens."""
        start = self.sentences[position].start
        gap = self.text[self.sentences[position - 1].end if position else 0 : start]
        marker = _AROUND_MARKER.sub("", (gap[-200:] + " ").splitlines()[-1])
        return marker if len(marker) <= 6 else ""

    def _characters(self, facts: Facts) -> Iterator[tuple[str, int]]:
        """The sentence as it reads, each character with its offset."""
        quote = self.text[facts.start : facts.end]
        wording = facts.wording or quote
        alike = "".join(" " if c.isspace() else standard(c)[:1] or c for c in quote)
        for step in Indel.opcodes(alike if facts.wording else quote, wording):
            for shift, character in enumerate(wording[step.dest_start : step.dest_end]):
                if step.tag != "equal":
                    yield character, -1
                else:  # The author's own character, such as a wide bracket, where there is one.
                    own = quote[at := step.src_start + shift]
                    yield own if len(standard(own)) == 1 else character, facts.start + at

    def locate(self, facts: Facts, words: str, near: int) -> Span | None:
        """The offsets of words as they read, where they start nearest to the `near`th character."""
        characters = list(self._characters(facts))
        shown = "".join(character for character, _ in characters)
        pattern = r"\s*".join(map(re.escape, words.split()))
        found = min(re.finditer(pattern, shown), key=lambda m: abs(m.start() - near), default=None)
        offsets = [at for _, at in characters[slice(*found.span())] if at >= 0] if found else []
        return (offsets[0], offsets[-1] + 1) if offsets else None

    def pieces(self, facts: Facts, marked: Iterable[Span] = ()) -> list[Piece]:
        spans = {at: span for span in outermost(marked) for at in range(*span)}
        runs = groupby(self._characters(facts), lambda pair: spans.get(pair[1]))
        return [Piece("".join(character for character, _ in run), span) for span, run in runs]


class Books:
    """Opens a store's documents, and keeps the latest few for as long as no build changes them."""

    def __init__(self, store: Path) -> None:
        self.store, self._lock = store, Lock()
        self._open: dict[str, tuple[Entry | None, Book]] = {}

    def __call__(self, name: str) -> Book:
        """A document that a build has just removed is empty."""
        with self._lock:
            entry, kept = read_manifest(self.store).documents.get(name), self._open.pop(name, None)
            if not kept or kept[0] != entry:
                found = stored_documents(self.store, [name])
                kept = entry, Book(name, found[0].annotation if found else Annotation("", "", ()))
            self._open = dict([*self._open.items(), (name, kept)][-OPEN_BOOKS:])
            return kept[1]

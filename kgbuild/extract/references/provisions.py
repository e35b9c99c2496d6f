"""The article, paragraph and item that each sentence of a Japanese text stands in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kgbuild.document import Sentence
from kgbuild.extract.japanese.numerals import number_value

NUMBER = "(?:[0-9]{1,5}+|[〇一二三四五六七八九十百千]{1,9}+)"
BRANCHED = f"(?:の{NUMBER})*+"
LETTER = "[ア-ン](?![ァ-ー])"
_CITATION = re.compile(
    f"(?:附則 ?)?(?:第({NUMBER}条{BRANCHED}))?(?:第({NUMBER})項)?"
    f"(?:第({NUMBER}号{BRANCHED})({LETTER})?)?(?:$|[ (【:]|ただし書|本文)"
)
_MARKER = re.compile(rf"\(?(?:({NUMBER}{BRANCHED})|({LETTER}))[).、]?")
_SUPPLEMENT = re.compile("[附付] ?則")
_TABLE = re.compile("別[表記紙]")

Number = tuple[int, ...]
"""44条の2 is (44, 2), and the letter of a sub-item is its code point."""
Path = tuple[Number, ...]
"""Article, paragraph, item and sub-item, as far as they go. Without articles, the first is ()."""
ARTICLE, PARAGRAPH, ITEM, SUBITEM = range(4)


@lru_cache(maxsize=10_000)
def number(text: str) -> Number:
    values = tuple(int(number_value(digits) or 0) for digits in re.findall(NUMBER, text))
    return values or tuple(map(ord, text))


def follows(before: Number, after: Number) -> bool:
    """Whether nothing is missing between two numbers, as it may be in an excerpt."""
    *trunk, last = after
    return list(before[: len(after)]) in ([*trunk, last - 1], trunk if last == 2 else None)


class Address(NamedTuple):
    series: int
    """Numbering starts anew in each 附則, and in each text of a file that holds several."""
    path: Path


def _cited(section: Sequence[str]) -> Path:
    """What the headings say: an article, or a whole citation such as 第44条第1項第2号."""
    parts: list[Number] = [()] * 4
    for match in filter(None, map(_CITATION.match, section)):
        parts = [
            number(new) if new else old for new, old in zip(match.groups(), parts, strict=True)
        ]
    if parts[ITEM] and not parts[PARAGRAPH]:
        parts[PARAGRAPH] = (1,)
    return (parts[ARTICLE], *filter(None, parts[1:]))


def _under(parent: Path, sentence: Sentence) -> Path:
    marker = _MARKER.fullmatch(sentence.marker)
    level = {PARAGRAPH: 1, ITEM: 1, SUBITEM: 2}.get(len(parent))
    return (*parent, number(marker[level])) if marker and level and marker[level] else parent


class Provisions:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.addresses: list[Address] = []
        self.supplements: set[int] = set()
        self._blocks: dict[int, Address] = {}
        self._positions: dict[Address, list[int]] = defaultdict(list)
        self._children: dict[Address, dict[Number, int]] = defaultdict(dict)
        self._series = 0
        self._article: Number = ()
        self._part: object = None
        for position, sentence in enumerate(sentences):
            address = self._blocks[sentence.block] = self._place(position, sentence)
            self.addresses.append(address)
            for depth, last in enumerate(address.path):
                self._positions[Address(address.series, address.path[: depth + 1])].append(position)
                siblings = self._children[Address(address.series, address.path[:depth])]
                siblings.setdefault(last, len(siblings))
        self._ordered = {parent: list(children) for parent, children in self._children.items()}
        numbered = {a.series for a in self.addresses if a.path[ARTICLE]} - self.supplements
        self.main = min(numbered) if len(numbered) == 1 else None

    def _enter(self, position: int, sentence: Sentence, article: Number) -> int:
        """The series of a sentence's numbers."""
        supplement = next((title for title in sentence.section if _SUPPLEMENT.match(title)), "")
        table = next((title for title in sentence.section if _TABLE.match(title)), "")
        if not (article or supplement):  # Each such section is on its own.
            return -1 - position if self._is_new_section(position) else self.addresses[-1].series
        # One 附則 follows another under the same title; the heading shows as a skipped block.
        is_skipped = position and sentence.block > self.sentences[position - 1].block + 1
        is_captioned = any(title.startswith("(") for title in sentence.section)
        part = supplement.partition("第")[0], table, bool(article)
        if (
            part != self._part
            or article < self._article
            or (supplement and is_skipped and not is_captioned)
        ):
            self._series += 1
        self._part, self._article = part, article
        self.supplements.update([self._series] if supplement or table else [])
        return self._series

    def _is_new_section(self, position: int) -> bool:
        return not position or _titles(self.sentences[position]) != _titles(
            self.sentences[position - 1]
        )

    def _place(self, position: int, sentence: Sentence) -> Address:
        path = _cited(sentence.section)
        series = self._enter(position, sentence, path[ARTICLE])
        if len(path) > 2:
            return Address(series, path)

        def inside(address: Address | None) -> Path:
            is_inside = address and (address.series, address.path[: len(path)]) == (series, path)
            return address.path if address and is_inside else ()

        if same := inside(self._blocks.get(sentence.block)):
            return Address(series, same)
        if sentence.parent is not None and (parent := inside(self._blocks.get(sentence.parent))):
            return Address(series, _under(parent, sentence))
        if len(path) == 1 and sentence.marker[:1].isdigit():
            return Address(series, _under(path, sentence))
        before = inside(self.addresses[-1] if position else None)
        return Address(series, (before or (*path, *[(1,)] * bool(path[ARTICLE])))[:2])

    def name(self, position: int) -> str:
        series, path = self.addresses[position]
        if path == ((),) or series < 0:
            return ""
        names = (
            f"第{part[0]}{unit}" + "".join(f"の{branch}" for branch in part[1:])
            for part, unit in zip(path, "条項号", strict=False)
            if part
        )
        letter = "".join(chr(part[0]) for part in path[SUBITEM:])
        return "附則" * (series in self.supplements) + "".join(names) + letter

    def siblings(self, address: Address, step: int, count: int) -> list[Address]:
        """The `count` provisions before or after one, in order; for 0, all those before it."""
        series, (*trunk, last) = address
        parent = Address(series, tuple(trunk))
        ordered, index = self._ordered[parent], self._children[parent][last]
        first = index if step > 0 else index - count if count else 0
        run = ordered[first : index + 1 + count * (step > 0)] if first >= 0 else []
        is_whole = len(run) == count + 1 if count else run[0] == (1,)
        if not (is_whole and all(run) and all(map(follows, run, run[1:], strict=False))):
            return []
        return [Address(series, (*trunk, part)) for part in run if part != last]

    def has_one_paragraph(self, article: Address) -> bool:
        return self._ordered.get(article) == [(1,)]

    def span(self, address: Address, part: str = "") -> tuple[int, int] | None:
        """The first and last sentences of a provision, or of a part of it such as its ただし書."""
        positions = self._positions.get(address)
        if not positions or positions[-1] - positions[0] >= len(positions):  # It is there twice.
            return None
        if part in ("ただし書", "後段"):
            own = [p for p in positions if self.addresses[p] == self.addresses[positions[0]]]
            provisos = [p for p in own if self.sentences[p].text.plain.startswith(("ただし", "但"))]
            found = provisos if part == "ただし書" else [p for p in own[1:] if p not in provisos]
            return (found[0], found[0]) if len(found) == 1 else None
        return positions[0], positions[0 if part else -1]


def _titles(sentence: Sentence) -> list[str]:
    """A caption in brackets names one paragraph, and does not end the numbering."""
    return [title for title in sentence.section if not title.startswith("(")]

"""Sets a statement's figures beside a passage's, in words, since an encoder cannot count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kgbuild.annotation import Quantity
from kgbuild.answer.amounts import CLOCK, Amount
from kgbuild.extract.english.quantities import NUMBER, value_of
from kgbuild.extract.japanese.numerals import number_value
from kgbuild.language.script import language_of, plain

NEAR = 4
"""A number without a unit is taken to bear on a limit within this factor of it."""
_NUMERAL = "[0-9一二三四五六七八九十]{1,3}"
_PARTS = {"午前": 0, "朝": 0, "a": 0, "昼": 9, "午後": 12, "p": 12, "夕方": 12} | dict.fromkeys(
    ("夜間", "夜中", "深夜", "夜", "晩"), 17
)
"""The hour at which the twelve hours of each part of the day begin."""
_UNTIL = ("から", "〜", "~")
_CLOCK = re.compile(
    f"(?:(?P<part>{'|'.join(part for part in _PARTS if not part.isascii())})の?)?"
    f"(?<![0-9])(?P<hour>{_NUMERAL})時(?![間速停的])(?:(?P<minute>{_NUMERAL})分|(?P<half>半))?"
    r"|(?<![\d.:])(?P<h>1?\d|0\d)(?:[:.](?P<m>[0-5]\d))? ?(?P<meridiem>[ap])(?:\.m\.|m\b)"
    r"|(?<![\d:])(?P<h24>[01]?\d|2[0-4]):(?P<m24>[0-5]\d)(?!\d)"
    r"|(?P<noon>正午|\bnoon\b|\bmidday\b)|\bmidnight\b",
    re.IGNORECASE | re.ASCII,
)
_BARE = re.compile(
    r"(?:\b(?:rule|section|article|clause|part|table|annex)s? |[第表])[0-9.]+|\([0-9]+\)"
    r"|(?<![0-9a-z.,/-])(?:(?P<ja>[0-9][0-9.,]{0,8}[万千億][0-9千万]{0,8})"
    f"|(?!one(?! hundred| thousand))(?P<en>{NUMBER}))(?![0-9a-z])",
    re.IGNORECASE | re.ASCII,
)
"""Its first choices pass over the numbers of provisions."""
_REST_OF_WORD = re.compile(r"[前後]|[a-z-]*")
_NOTES = {
    "the same as": ("{}", "{}"),
    "within": ("{}", "{}"),
    "outside": ("not {}", "{}でない"),
    "narrower than": ("short of {}", "{}と違う"),
    "more than": ("more than {}", "{}より多い"),
    "less than": ("less than {}", "{}より少ない"),
    "later than": ("after {}", "{}より後"),
    "earlier than": ("before {}", "{}より前"),
}


class Figure(NamedTuple):
    amount: Amount
    phrase: str
    end: int


class Comparison(NamedTuple):
    stated: Figure
    limit: Figure

    @property
    def is_sure(self) -> bool:
        """A bare number may count anything, and its bound is not read."""
        return bool(self.stated.amount.unit and self.limit.amount.unit)


def _times(text: str) -> Iterator[Figure]:
    hour, end = 0.0, len(text)
    for match in _CLOCK.finditer(text):
        # The first hour that it can be: that of its part of the day, or of its range's start.
        first = _PARTS.get((match["part"] or match["meridiem"] or "").lower())
        earliest = hour if first is None and text[end : match.start()] in _UNTIL else first
        named, end = "12" if match["noon"] else "24", match.end()
        hour = number_value(match["hour"] or match["h"] or match["h24"] or named) or 0
        if earliest is not None and hour <= 12:
            hour = earliest + (hour - earliest) % 12
            hour -= 24 * (hour > 24)
        minute = number_value(match["minute"] or match["m"] or match["m24"] or "0") or 0
        if match[0] != "一時":  # It nearly always means "for a while".
            minutes = 60 * hour + minute + 30 * bool(match["half"])
            yield Figure(Amount(minutes, CLOCK, "="), match[0], end)


def figures_in(text: str, quantities: Iterable[Quantity], start: int) -> list[Figure]:
    """The quantities of a text that begins at `start`, then its times of day and other numbers."""
    found, rest = [], text
    for quantity in quantities:
        first, last = quantity.start - start, quantity.end - start
        amount = Amount(quantity.value, quantity.unit, quantity.comparator)
        found.append(Figure(amount, plain(text[first:last]), last))
        rest = rest[:first] + "_" * (last - first) + rest[last:]
    rest = plain(rest)
    found += _times(rest)
    for match in _BARE.finditer(_CLOCK.sub(lambda time: "_" * len(time[0]), rest)):
        if value := value_of(match["en"]) if match["en"] else number_value(match["ja"] or ""):
            found.append(Figure(Amount(value, "", "="), match[0], match.end()))
    return found


def limits_for(stated: Amount, limits: Sequence[Figure]) -> list[Figure]:
    """Those in its own unit; or else of its kind; or else near it, where one has no unit."""

    def is_near(limit: Amount) -> bool:
        units = {stated.unit, limit.unit}
        is_open = "" in units and CLOCK not in units
        return is_open and stated.value / NEAR <= limit.value <= stated.value * NEAR

    return (
        [limit for limit in limits if limit.amount.unit == stated.unit != ""]
        or [limit for limit in limits if limit.amount.base == stated.base != ""]
        or [limit for limit in limits if is_near(limit.amount)]
    )


def nearest(stated: Figure, limits: Sequence[Figure]) -> Iterator[Comparison]:
    """With the limit that it repeats, or the two nearest. A range is as its nearer end."""
    phrases: dict[str, Figure] = {}
    for limit in sorted(limits, key=lambda limit: abs(stated.amount.gap(limit.amount))):
        phrases.setdefault(limit.phrase, limit)
    same = [f for f in phrases.values() if stated.amount.fit(f.amount) == "the same as"]
    for limit in same[:1] or list(phrases.values())[: 1 if stated.amount.unit == CLOCK else 2]:
        yield Comparison(stated, limit)


def annotated(text: str, comparisons: Iterable[Comparison]) -> str:
    """Each figure is followed by the limit's own words: "a 15-year-old (under 16)"."""
    notes: dict[int, dict[str, None]] = {}
    for stated, limit in comparisons:
        note = _NOTES[stated.amount.fit(limit.amount)][language_of(text) == "ja"]
        if (note := note.format(limit.phrase)) != stated.phrase:
            rest = _REST_OF_WORD.match(text, stated.end)
            notes.setdefault(rest.end() if rest else stated.end, {})[note] = None
    for end in sorted(notes, reverse=True):
        text = f"{text[:end]} ({', '.join(notes[end])}){text[end:]}"
    return text

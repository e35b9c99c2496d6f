"""Numbers with their unit and comparator."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from kgbuild.annotation import Quantity
from kgbuild.extract.english.nouns import all_nouns
from kgbuild.extract.english.tokens import Tokens
from kgbuild.language import en

_UNITS = en.table("units")
_BEFORE, _AFTER = en.table("comparators_before"), en.table("comparators_after")
_WORDS = {word: n for n, word in enumerate(en.words("units", "numbers"))}
_WORDS |= {word: 10 * n for n, word in enumerate(en.words("tens", "numbers"), 2)}
_SCALES = {"hundred": 100, "thousand": 1000}


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_NUMBER = (
    r"(?:(?<!\S)[-−])?\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,12})?"
    f"|(?:{_any(_WORDS)})(?:[ -](?:{_any([*_WORDS, *_SCALES])})){{0,5}}"
)
_QUANTITY = re.compile(
    f"(?<![\\w.,])(?:(?P<before>{_any(_BEFORE)}) )?(?:about |approximately )?"
    f"(?:(?:between |from )?(?P<low>{_NUMBER})(?: ?(?:{_any(_UNITS)}))?"
    "(?: to | and |[–-](?=\\d)))??"
    f"(?P<number>{_NUMBER})[ -]?(?P<unit>{_any(_UNITS)})(?![\\w/])(?: of age| old)? *"
    f"(?P<after>(?:{_any(_AFTER)})\\b)?",
    re.IGNORECASE | re.ASCII,
)


def _value(number: str) -> float:
    if not number[0].isalpha():
        return float(number.replace(",", "").replace("−", "-"))
    total = 0
    for word in re.split("[ -]", number.lower()):
        total = total * _SCALES[word] if word in _SCALES else total + _WORDS[word]
    return total


def quantities(tokens: Tokens) -> Iterator[Quantity]:
    """What a quantity measures is taken to be the noun before it."""
    text, nouns = tokens.text, [term for term, _ in all_nouns(tokens) if term.label not in _UNITS]
    for match in _QUANTITY.finditer(text.plain):
        start, end = text.span(match.start(), match.start() + len(match[0].rstrip()))
        before = bisect_right(nouns, start, key=lambda term: term.end)
        measures = nouns[before - 1] if before else None
        unit = _UNITS[match["unit"].lower()]
        comparator = _BEFORE.get((match["before"] or "").lower()) or _AFTER.get(
            (match["after"] or "").lower(), "="
        )
        if match["low"] and (" and " not in match[0] or "between" in match[0].lower()):
            yield Quantity(start, end, _value(match["low"]), unit, ">=", measures)
            comparator = "<="
        yield Quantity(start, end, _value(match["number"]), unit, comparator, measures)

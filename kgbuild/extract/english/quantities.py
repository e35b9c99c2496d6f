"""Numbers with their unit and comparator."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kgbuild.annotation import Quantity, Term
from kgbuild.document import Sentence
from kgbuild.extract.asides import take_asides
from kgbuild.extract.english.nouns import all_nouns
from kgbuild.extract.english.tokens import Tokens
from kgbuild.language import en
from kgbuild.text import Text

_UNITS = en.table("units")
_BEFORE, _AFTER = en.table("comparators_before"), en.table("comparators_after")
_WORDS = {word: n for n, word in enumerate(en.words("units", "numbers"))}
_WORDS |= {word: 10 * n for n, word in enumerate(en.words("tens", "numbers"), 2)}
_UNMEASURED = ("you", "maximum", "minimum", "age", "approx", "case", "event")
_DIMENSIONS = en.words("dimensions")
_SCALES = {"hundred": 100, "thousand": 1000}


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


NUMBER = (
    r"(?:(?<!\S)[-−])?\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,12})?"
    f"|(?:{_any(_WORDS)})(?:[ -](?:{_any([*_WORDS, *_SCALES])})){{0,5}}"
)
_UNIT = _any(_UNITS)
_QUANTITY = re.compile(
    f"(?<![\\w.,£$€])(?:(?P<before>{_any(_BEFORE)}) (?:an? |the previous |the last )?)?"
    "(?P<age>(?:the )?aged? (?:of )?)?(?:about |around |approximately |approx )?"
    f"(?:(?:between |from )?(?P<low>{NUMBER})(?: ?(?P<low_unit>{_UNIT}))?"
    "(?: to | and |[–-](?=\\d)))??"
    f"(?P<number>{NUMBER})(?:[ -]?(?:{_any(en.words('day_kinds'))})?[ -]?(?P<unit>{_UNIT}))?"
    f"(?(unit)(?:/(?P<per>100) ?(?P<per_unit>{_UNIT}))?|(?(age)|(?!)))"
    "(?![\\w/]|[.,]\\d)(?: of age| old)? *"
    f"(?P<after>(?:{_any(_AFTER)})\\b(?! than))?",
    re.IGNORECASE | re.ASCII,
)
_CELL = re.compile(r"(?<!\d)\d{1,24}(?!\d)(?:\.\d+)?")
_HEADER = re.compile(f"(?<![\\w/'’-])(?:{_UNIT})(?![\\w/-])", re.IGNORECASE | re.ASCII)


def value_of(number: str) -> float:
    if not number[0].isalpha():
        return float(number.replace(",", "").replace("−", "-"))
    total = 0
    for word in re.split("[ -]", number.lower()):
        total = total * _SCALES[word] if word in _SCALES else total + _WORDS[word]
    return total


def _unit(match: re.Match[str]) -> str:
    """An age needs none: "aged 18"."""
    if not match["unit"]:
        return "a"
    per = f"/(100.{_UNITS[match['per_unit'].lower()]})" if match["per"] else ""
    return _UNITS[match["unit"].lower()] + per


def _measured(text: Text, match: re.Match[str], nouns: list[Term]) -> Term | None:
    """The noun before a quantity, unless one follows: "a 5-metre gap", "3 m in height"."""
    index = bisect_right(nouns, text.span(*match.span("number"))[0], key=lambda term: term.end)
    is_attribute = text.plain[match.end("number") :].startswith("-")
    if index < len(nouns):
        is_near = nouns[index].start <= text.span(*match.span())[1] + len(" in ")
        if is_near and (is_attribute or nouns[index].label.split()[-1] in _DIMENSIONS):
            return nouns[index]
    return nouns[index - 1] if index else None


def _stated(text: Text, nouns: list[Term]) -> Iterator[Quantity]:
    for match in _QUANTITY.finditer(text.plain):
        unit = _unit(match)
        start, end = text.span(match.start(), match.start() + len(match[0].rstrip()))
        measures = _measured(text, match, nouns)
        comparator = _BEFORE.get((match["before"] or "").lower()) or _AFTER.get(
            (match["after"] or "").lower(), "="
        )
        if match["low"]:
            low = value_of(match["low"]), _UNITS.get((match["low_unit"] or "").lower(), unit)
            if " and " not in match[0] or "between" in match[0].lower():
                yield Quantity(start, end, *low, ">=", measures)
                comparator = "<="
            elif match["low_unit"]:
                yield Quantity(start, end, *low, comparator, measures)
        yield Quantity(start, end, value_of(match["number"]), unit, comparator, measures)


def _in_cells(sentence: Sentence) -> Iterator[Quantity]:
    """Bare numbers take the units of their column's header, in order: "30 (48)"."""
    for cell in sentence.cells:
        text = sentence.text[cell.start : cell.end]
        if not any(map(str.isalpha, text.plain)):
            pairs = zip(_CELL.finditer(text.plain), _HEADER.findall(cell.header), strict=False)
            for number, unit in pairs:
                span = text.span(*number.span())
                yield Quantity(*span, float(number[0]), _UNITS[unit.lower()], "=")


def _nouns(text: Text) -> list[Term]:
    terms = (term for term, _, _ in all_nouns(Tokens(text)))
    return [term for term in terms if term.label.split()[0] not in (*_UNITS, *_UNMEASURED)]


def quantities(sentence: Sentence) -> list[Quantity]:
    main, asides = take_asides(sentence.text)
    found = list(_stated(main, _nouns(main)))
    stated = list(found)
    for aside in filter(lambda aside: aside.text, asides):
        at = aside.text.span()[0]
        # "over 30 mph (48 km/h)" says the same twice.
        first = next((q for q in stated[::-1] if q.start < at <= q.end + 3), None)
        for quantity in _stated(aside.text, _nouns(aside.text)):
            if first and quantity.comparator == "=" and quantity.start == at:
                quantity = replace(quantity, comparator=first.comparator, measures=first.measures)
            found.append(quantity)
    return sorted([*found, *_in_cells(sentence)], key=lambda quantity: quantity.start)

"""Numbers with their unit, their comparator and what they measure."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kgbuild.annotation import Quantity, Term
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.numerals import number_value
from kgbuild.extract.japanese.parse import RELATIVE_PLACES, Parse
from kgbuild.extract.japanese.tree import is_condition
from kgbuild.language import ja
from kgbuild.language.words import Word

_UNITS, _RATES, _COMPARATORS = ja.table("units"), ja.table("rates"), ja.table("comparators")


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_DIGITS = "0-9〇一二三四五六七八九十百千万億"
_SEPARATOR = f"(?<=[0-9]),(?=[0-9]{{3}})|(?<=[{_DIGITS}])[.・](?=[{_DIGITS}])"
_NUMBER = f"(?![万億])(?:[{_DIGITS}]|{_SEPARATOR}){{1,24}}"
_UNIT = f"(?:{_any(_UNITS)})(?![A-Za-z])"
_QUANTITY = re.compile(
    f"(?P<rate>{_any(_RATES)})? ?(?:約|おおむね)?(?<![{_DIGITS}第数何])"
    "(?P<minus>(?<![0-9])[-−]|マイナス|零下)?"
    f"(?:(?P<low>{_NUMBER}) ?(?P<low_unit>{_UNIT})?(?:[~〜-]|から|ないし)(?:{_any(_RATES)})?)?"
    f"(?P<number>{_NUMBER}) ?(?P<unit>{_UNIT})?(?P<half>半)?"
    f"(?: ?(?P<comparator>{_any(_COMPARATORS)}))?"
)
# Dates, times of day and fractions look like quantities.
_NO_QUANTITY = re.compile(
    f"(?:明治|大正|昭和|平成|令和)[{_DIGITS}元]+年(?:[{_DIGITS}]+月)?(?:[{_DIGITS}]+日)?|(?<![0-9])(?:19|20)[0-9]{{2}}年(?:[0-9]+月)?(?:[0-9]+日)?"
    f"|(?<![{_DIGITS}])(?:[{_DIGITS}]+(?:月[{_DIGITS}]+日|時[{_DIGITS}]+分|分の[{_DIGITS}]+))|毎月[{_DIGITS}]+日"
)
_COUNTS = ("人", "名", "台", "回", "点", "度", "分", "日")
_PARTS = {("a", "mo"): 12, ("h", "min"): 60, ("min", "s"): 60, ("m", "cm"): 100}
"""Units that are written in a row, as in 一年三月."""
_HEADER_UNIT = re.compile(f"[(\\[](?:単位[: ]?)?({_any(_UNITS)})[)\\]]")


def _unit(name: str, rate: str, context: str) -> str:
    unit = _UNITS[name]
    if rate and unit in ("km", "m"):
        return f"{unit}/{_RATES[rate]}"
    if name == "キロ":
        return "kg" if re.search("重|積", context) else "km/h" if "速" in context else unit
    return "Cel" if name == "度" and re.search("温|摂氏|零下", context) else unit


def _measures(parse: Parse, chunk: Chunk, before: Chunk | None) -> Term | None:
    """幅 in 幅3m, 幅が3m and 3mの幅; failing that, the noun that the quantity describes."""
    own = parse.bare(chunk) if chunk.part == "noun" else None
    head = chunk.head
    if head and head.part == "verb" and head.joint == "modifier":
        head = head.head
    if own and own.label not in RELATIVE_PLACES:
        return own
    described = head if head and head.part == "noun" and not chunk.is_conjunct else None
    stated = before if before and before.case in ("が", "は", "を", "の", "", "から") else None
    nouns = [c for c in (described, stated) if c and c.part == "noun" and parse.bare(c)]
    nouns = [noun for noun in nouns if not is_condition(noun) and not noun.label.startswith("範囲")]
    nouns.sort(key=lambda c: (c.kind != "Measure", c.case != "が", c.label in RELATIVE_PLACES))
    return own or (parse.bare(nouns[0]) if nouns else None)


def _is_measured(match: re.Match[str], words: dict[int, Word]) -> bool:
    """Whether a number and a unit are a quantity, which 十分に, 一人で, 三回目 and 四月 are not."""
    name, comparator, following = (
        match["unit"],
        match["comparator"],
        match.string[match.end() :][:1],
    )
    if following == "目" and not comparator:
        return False
    if name == "月":
        return not match["low"] and (comparator not in (None, "まで") or following in ("前", "を"))
    if comparator or match["number"][0].isascii():
        return True
    first = words.get(match.start("number"))
    is_idiom = match["number"] in ("一", "十", "万一") and name in _COUNTS
    is_whole = any(
        words.get(at) and words[at].end == match.end("unit") for at in range(*match.span("unit"))
    )
    return bool(first and first.pos.startswith("名詞-数詞")) and is_whole and not is_idiom


def _bounds(match: re.Match[str], name: str) -> Iterator[tuple[float, str, str]]:
    """The value, unit name and comparator of a quantity, or of both ends of a range."""
    comparator, sign = _COMPARATORS.get(match["comparator"], "="), -1 if match["minus"] else 1
    if match["low"] and (low := number_value(match["low"])) is not None:
        yield sign * low, match["low_unit"] or name, ">="
        comparator, sign = "<=" if comparator == "=" else comparator, 1
    if (value := number_value(match["number"])) is not None:
        yield sign * (value + 0.5 * bool(match["half"])), name, comparator


def _scan(parse: Parse, header: str) -> Iterator[Quantity]:
    text = parse.text.plain
    words = {word.start: word for chunk in parse.chunks for word in chunk.words}
    previous = dict(zip(parse.chunks[1:], parse.chunks, strict=False))
    column, stated = (
        Term(*parse.text.span(), header.split("(")[0].strip()),
        _HEADER_UNIT.search(header),
    )
    rate, done = "", 0
    for match in _QUANTITY.finditer(_NO_QUANTITY.sub(lambda other: "_" * len(other[0]), text)):
        # 時速50km以上100km以下: the second bound is a speed too.
        rate, done = match["rate"] or (rate if match.start() <= done + 1 else ""), match.end()
        if match["unit"] and _is_measured(match, words):
            name = match["unit"]
        elif stated and match[0] == text and not match["unit"]:
            name = stated[1]
        else:
            continue
        chunk = parse.chunk_at(parse.text.starts[match.start("number")])
        measures = _measures(parse, chunk, previous.get(chunk)) if chunk else None
        if not measures and column.label and (stated or parse.is_measure(column)):
            measures = column
        context = header + text[max(match.start() - 20, 0) : match.end() + 10]
        span = parse.text.span(match.start() + match[0].startswith(" "), match.end())
        for value, unit, comparator in _bounds(match, name):
            yield Quantity(*span, value, _unit(unit, rate, context), comparator, measures)


def quantities(parse: Parse, header: str = "") -> list[Quantity]:
    """In a table, a bare number takes its unit from its column's `header`."""
    found: list[Quantity] = []
    for quantity in _scan(parse, header) if parse.text else ():
        last = found[-1] if found and found[-1].end == quantity.start else None
        if last and last.comparator == "=" and (times := _PARTS.get((last.unit, quantity.unit))):
            value = last.value * times + quantity.value
            found[-1] = replace(quantity, start=last.start, value=value)
        else:
            found.append(quantity)
    return found

"""Numbers with their unit, their comparator and what they measure."""

import re
from collections.abc import Iterable, Iterator

from kgbuild.annotation import Quantity, Term
from kgbuild.extract.japanese.chunks import Chunk
from kgbuild.extract.japanese.parse import RELATIVE_PLACES, Parse
from kgbuild.language import ja
from kgbuild.language.words import split_words

_UNITS, _RATES, _COMPARATORS = ja.table("units"), ja.table("rates"), ja.table("comparators")


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_DIGITS = "0-9〇一二三四五六七八九十百千万億"
_NUMBER = f"(?![万億])(?:[{_DIGITS}]|(?<=[0-9]),(?=[0-9]{{3}})|(?<=[{_DIGITS}])[.・](?=[{_DIGITS}])){{1,24}}"
_UNIT = f"(?:{_any(_UNITS)})(?![A-Za-z])"
_QUANTITY = re.compile(
    f"(?P<rate>{_any(_RATES)})? ?(?:約|おおむね)?(?<![{_DIGITS}第数何])(?P<minus>(?<![0-9])[-−]|マイナス|零下)?"
    f"(?:(?P<low>{_NUMBER}) ?(?P<low_unit>{_UNIT})?(?:[~〜-]|から|ないし)(?:{_any(_RATES)})?)?"
    f"(?P<number>{_NUMBER}) ?(?P<unit>{_UNIT})?(?P<half>半)?(?P<comparator>{_any(_COMPARATORS)})?"
)
# Dates, times of day and fractions look like quantities.
_NO_QUANTITY = re.compile(
    f"(?:明治|大正|昭和|平成|令和)[{_DIGITS}元]+年(?:[{_DIGITS}]+月)?(?:[{_DIGITS}]+日)?|(?<![0-9])(?:19|20)[0-9]{{2}}年"
    f"|(?<![{_DIGITS}])(?:[{_DIGITS}]+(?:月[{_DIGITS}]+日|時[{_DIGITS}]+分|分の[{_DIGITS}]+))|毎月[{_DIGITS}]+日"
)
_COUNTS = ("人", "名", "台", "回", "点", "度", "分", "日")
_HEADER_UNIT = re.compile(f"[(\\[](?:単位[: ]?)?({_any(_UNITS)})[)\\]]")


def _value(number: str) -> float | None:
    words = split_words(number.replace("・", "."))
    try:
        return float("".join(word.normal for word in words))
    except ValueError:
        return None


def _unit(name: str, rate: str, context: str) -> str:
    unit = _UNITS[name]
    if rate and unit in ("km", "m"):
        return f"{unit}/{_RATES[rate]}"
    if name == "キロ":
        return "kg" if re.search("重|積", context) else "km/h" if "速" in context else unit
    return "Cel" if name == "度" and re.search("温|摂氏|零下", context) else unit


def _measures(parse: Parse, chunk: Chunk | None, before: Chunk | None) -> Term | None:
    """幅 in 幅3m, 幅が3m and 3mの幅; failing that, the noun that the quantity describes."""
    if chunk is None:
        return None
    own = parse.bare(chunk) if chunk.part == "noun" else None
    head = chunk.head
    if head and head.part == "verb" and head.joint == "modifier":
        head = head.head
    if own and own.label not in RELATIVE_PLACES:
        return own
    described = head if head and head.part == "noun" and not chunk.is_conjunct else None
    stated = before if before and before.case in ("が", "は", "を", "の", "", "から") else None
    nouns = [c for c in (described, stated) if c and c.part == "noun" and parse.bare(c)]
    nouns.sort(key=lambda c: (c.kind != "Measure", c.case != "が", c.kind == "Agent" and c.case == "は"))
    return own or (parse.bare(nouns[0]) if nouns else None)


def quantities(parse: Parse, header: str = "") -> Iterator[Quantity]:
    """In a table, a bare number takes its unit from its column's `header`."""
    text = parse.text.plain
    if not (matches := list(_QUANTITY.finditer(_NO_QUANTITY.sub(lambda m: " " * len(m[0]), text)))):
        return
    words = [word for chunk in parse.chunks for word in chunk.words]
    numerals = {word.start for word in words if word.pos.startswith("名詞-数詞")}
    ends = {word.end for word in words}
    previous = dict(zip(parse.chunks[1:], parse.chunks, strict=False))
    stated = _HEADER_UNIT.search(header)
    rate, done = "", 0
    for match in matches:
        # 時速50km以上100km以下: the second bound is a speed too.
        rate, done = match["rate"] or (rate if match.start() <= done + 1 else ""), match.end()
        name = match["unit"] or (stated[1] if stated and match[0] == text else "")
        if not name:
            continue
        # 一人で, 十分に and 一度 are plain words unless something marks them as measured.
        in_kanji = not match["number"][0].isascii()
        idiom = match["number"] in ("一", "十", "万一") and name in _COUNTS
        whole = match.start("number") in numerals and match.end("unit") in ends
        if in_kanji and not match["comparator"] and (idiom or not whole):
            continue
        chunk = parse.chunk_at(parse.text.starts[match.start("number")])
        measures = _measures(parse, chunk, previous.get(chunk) if chunk else None)
        context = header + text[max(match.start() - 20, 0) : match.end() + 10]
        comparator = _COMPARATORS.get(match["comparator"], "=")
        bounds = [("number", name, "<=" if match["low"] and comparator == "=" else comparator)]
        if match["low"]:
            bounds.insert(0, ("low", match["low_unit"] or name, ">="))
        start = match.start() + match[0].startswith(" ")
        for group, unit, comparator in bounds:
            if (value := _value(match[group])) is not None:
                value += 0.5 * bool(match["half"] and group == "number")
                value *= -1 if match["minus"] and group == bounds[0][0] else 1
                span = parse.text.span(start, match.end())
                yield Quantity(*span, value, _unit(unit, rate, context), comparator, measures)

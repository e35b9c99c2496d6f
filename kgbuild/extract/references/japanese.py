"""Reads 前項, 同条第二項 and 第四十四条第一項, by the conventions of legal drafting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kgbuild.annotation import Reference
from kgbuild.extract.asides import Aside, take_asides
from kgbuild.extract.references.provisions import (
    ARTICLE,
    BRANCHED,
    ITEM,
    LETTER,
    NUMBER,
    PARAGRAPH,
    Address,
    Provisions,
    number,
)
from kgbuild.text import Text

_UNITS = "条項号"
_CITATION = re.compile(
    f"(?=[前次同本]|この|第|附則第)(?:(?P<supplement>附則)|(?P<relative>[前次同]|(?:本|この)(?=.第))"
    f"(?P<count>各|{NUMBER})?(?P<unit>[条項号]))?"
    f"(?:第(?P<article>{NUMBER}条{BRANCHED}))?(?: ?第(?P<paragraph>{NUMBER})項)?"
    f"(?: ?第(?P<item>{NUMBER}号{BRANCHED}))?(?P<letter>(?<=[号一二三四五六七八九十]){LETTER})?"
    "(?P<part>本文|ただし書|前段|後段)?"
)
_QUOTE = re.compile("「[^「」]*」")
_WORD = "[一-鿿ァ-ーA-Za-z0-9]"
_RUNS_ON = re.compile(f"(?![及又若並各中等乃]|以[下外]|所定|記載|参照|該当|違反|関係){_WORD}")
"""第一号被保険者 and 同条例 cite nothing."""
_LAW = "(?:法|法律|令|規則|規程|規約|条例|条約|約款|契約|協定|要綱|細則)"
_THIS_LAW = re.compile(f"(?:この|(?<!{_WORD})本)(?:就業)?{_LAW}の?$|その他$|以下$")
_OWNER = re.compile(f"(?:{_WORD}|[」』]|(?:{_LAW}|[表章節則考」』]|別表第.{{1,6}})の)$")
_OTHER_LAW = re.compile(
    f"(?<!この)(?<!この法)(?<![本方]){_LAW}(?:では|には|は|のうち|の次|の以下|において|によ[るれ]|中)"
)
_LISTED = re.compile(
    "(?:各号|列記以外の部分|の規定|まで|、|・|及び|および|又は|または|若しくは|並びに|から|乃至|ないし"
    f"|と|や|[~〜 ]|{LETTER})+"
)
_INSIDE = re.compile("(?:の|のうち|中|では)、?")
_NARROWS = re.compile("[^。]*(?:を除く|に限る)")
_DEEPEST = 6


@dataclass
class _Cited:
    """A citation that has been read. It has no address if it is another law's, or in doubt."""

    address: Address | None
    levels: list[int]
    end: int
    is_absolute: bool


@dataclass
class _Reader:
    provisions: Provisions
    here: Address
    latest: dict[int, Address | None]
    """What 同条, 同項 and 同号 mean."""
    is_abroad: bool
    """Whether the sentence has turned to another law, whose numbers may now stand bare."""
    found: list[Reference] = field(default_factory=list)

    def _relative(self, match: re.Match[str]) -> list[Address]:
        level = _UNITS.index(match["unit"])
        if match["relative"] == "同":
            return [*filter(None, [self.latest.get(level)])]
        if len(self.here.path) <= level:
            return []
        own = Address(self.here.series, self.here.path[: level + 1])
        if match["relative"] in ("本", "この"):
            return [own]
        step, count = 1 if match["relative"] == "次" else -1, match["count"] or "1"
        return self.provisions.siblings(own, step, 0 if count == "各" else number(count)[0])

    def _home(self, level: int, is_supplement: bool) -> Address | None:
        """What a citation that nothing leads up to is a part of."""
        series, path = self.here
        in_supplement = series in self.provisions.supplements
        if is_supplement:
            return Address(series, ((),) * (level > ARTICLE)) if in_supplement else None
        if level > ARTICLE:
            return Address(series, path[:level]) if len(path) >= level and series > 0 else None
        # In the 附則 of an amendment, 第一条 is the amending law's.
        home = None if in_supplement else series if series > 0 else self.provisions.main
        return None if home is None else Address(home, ())

    def _trunk(
        self, match: re.Match[str], level: int, before: _Cited | None, host: _Cited | None
    ) -> Address | None:
        """What an absolute citation's first number is a part of."""
        text = match.string
        gap = text[before.end : match.start()] if before else ""
        if before and _LISTED.fullmatch(gap) and not match["supplement"]:
            if before.address is None or level == ARTICLE:
                # In a 附則, only 附則第二条及び第三条 is sure to stay there.
                is_sure = before.is_absolute or self._home(ARTICLE, False)
                return Address(before.address.series, ()) if before.address and is_sure else None
            # 第五条第一項及び第三項 goes on in 第五条. 第五条及び第三項 is in doubt.
            path, own = before.address.path, number(match["paragraph"] or match["item"])
            is_next = len(path) > level and path[level] <= own
            return before.address._replace(path=path[:level]) if is_next else None
        if before and _INSIDE.fullmatch(gap):
            host = before
        elif host and not (_NARROWS.match(text) and not match.start()):
            if level > ARTICLE or host.address is None:
                return None
            host = None
        if host:  # 第五条(第二項を除く。)
            is_part = host.address and len(host.address.path) in (level, 1) and level > ARTICLE
            return host.address if is_part else None
        is_scope = text.startswith("において", match.end()) and "準用" not in text
        if self.is_abroad and not is_scope:
            return None
        return self._home(level, bool(match["supplement"]))

    def _extend(self, trunk: Address, match: re.Match[str]) -> Address | None:
        series, path = trunk
        for level, name in enumerate(("article", "paragraph", "item", "letter")):
            if not match[name]:
                continue
            if (level, len(path)) == (ITEM, PARAGRAPH) and self.provisions.has_one_paragraph(
                Address(series, path)
            ):
                path += ((1,),)
            if len(path) != level:
                return None
            path += (number(match[name]),)
        return Address(series, path)

    def _cite(
        self, text: Text, match: re.Match[str], before: _Cited | None, host: _Cited | None
    ) -> _Cited:
        levels = [n for n, name in enumerate(("article", "paragraph", "item")) if match[name]]
        lead = match.string[max(0, match.start() - 20) : match.start()].rstrip()
        is_listed = before and _LISTED.fullmatch(match.string, before.end, match.start())
        is_inside = before and _INSIDE.fullmatch(match.string, before.end, match.start())
        trunks: list[Address] = []
        if not (is_listed or is_inside) and _OWNER.search(lead) and not _THIS_LAW.search(lead):
            self.is_abroad |= bool(match["article"] or match["supplement"])
        elif match["relative"]:
            trunks = self._relative(match)
        elif _THIS_LAW.search(lead) and lead.endswith(("法律", "規則", "規程", "令", "法")):
            trunks = [*filter(None, [self._home(levels[0], bool(match["supplement"]))])]
        else:
            trunks = [*filter(None, [self._trunk(match, levels[0], before, host)])]
        if match["relative"]:
            levels.insert(0, _UNITS.index(match["unit"]))
        ends = [self._extend(trunk, match) for trunk in trunks[:1] + trunks[-1:]]
        spans = [end and self.provisions.span(end, match["part"] or "") for end in ends]
        if spans and spans[0] and spans[1]:
            self.found.append(Reference(*text.span(*match.span()), (spans[0][0], spans[1][1])))
        address = ends[1] if ends else None
        # The number of a law (昭和三十五年法律第百五号) is no item for 同号 to mean.
        for level in levels if levels != [ITEM] or not re.search(f"{_LAW}$", lead) else []:
            is_one = address and len(trunks) == 1
            self.latest[level] = (
                address._replace(path=address.path[: level + 1]) if address and is_one else None
            )
        return _Cited(address, levels, match.end(), bool(match["article"]))

    def _aside(self, aside: Aside, before: _Cited | None, plain: str, depth: int) -> None:
        is_host = before and plain[before.end : aside.at] in ("", "各号", "まで")
        inner = replace(self, latest=dict(self.latest))
        inner.read(aside.text, before if is_host else None, depth + 1)
        for level, address in inner.latest.items():  # 同項 may or may not skip a bracket.
            self.latest[level] = address if self.latest.get(level, address) == address else None

    def read(self, whole: Text, host: _Cited | None = None, depth: int = 0) -> None:
        text, asides = take_asides(whole)
        pending = asides[::-1] if depth < _DEEPEST else []
        before: _Cited | None = None
        other_law = _OTHER_LAW.search(text.plain)
        for match in _CITATION.finditer(text.plain):
            is_citation = any(match[name] for name in ("relative", "article", "paragraph", "item"))
            if not is_citation:
                continue
            while pending and pending[-1].at <= match.start():
                self._aside(pending.pop(), before, text.plain, depth)
            self.is_abroad |= bool(other_law and other_law.end() <= match.start())
            count, cited = len(self.found), self._cite(text, match, before, host)
            is_closed = pending and pending[-1].at == match.end()
            if _RUNS_ON.match(text.plain, match.end()) and not is_closed:
                del self.found[count:]
                self.latest |= dict.fromkeys(cited.levels)
                cited.address = None
            elif before and text.plain[before.end : match.start()] == "から":
                self._join_range(count, text.ends[before.end - 1])
            before = cited
        while pending:
            self._aside(pending.pop(), before, text.plain, depth)

    def _join_range(self, count: int, end: int) -> None:
        """第一号から第三号まで is one reference."""
        if count and len(self.found) > count and self.found[count - 1].end == end:
            first, last = self.found[count - 1 :]
            if first.sentences and last.sentences and first.sentences < last.sentences:
                span = first.sentences[0], last.sentences[1]
                self.found[count - 1 :] = [Reference(first.start, last.end, span)]


def _unquoted(text: Text) -> Text:
    """Quoted words are another provision's, and cite from there."""
    for _ in range(2):
        text = text.replace(_QUOTE, "』")
    return text


def citations(provisions: Provisions) -> Iterator[list[Reference]]:
    """The references of each sentence."""
    latest: dict[int, Address | None] = {}
    abroad: dict[int | None, bool] = {}
    block = None
    for sentence, here in zip(provisions.sentences, provisions.addresses, strict=True):
        if sentence.block != block:
            latest, block = {}, sentence.block
        plain = sentence.text.plain
        reader = _Reader(provisions, here, latest, abroad.get(sentence.parent, False))
        # A table's columns, and an amendment's list of what it changes, cite from elsewhere.
        if not sentence.cells and "改正規定" not in plain:
            reader.read(_unquoted(sentence.text))
        abroad[block] = abroad.get(sentence.parent, False) or bool(_OTHER_LAW.search(plain))
        yield reader.found

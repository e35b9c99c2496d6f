"""Tells a paragraph's lines apart: a title, a new item, or the rest of a wrapped line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kgbuild.language import ja
from kgbuild.language.script import JAPANESE, language_of, normalise, plain
from kgbuild.language.words import split_words
from kgbuild.read.blocks import Heading, Paragraph
from kgbuild.text import Text

_KANJI = "[〇一二三四五六七八九十百千]+"
_NUMBER = rf"(?:\d+|{_KANJI})"
_CAPTIONED = (
    rf"\s?[(（][^。()（）]{{1,100}}[)）](?![のにをはと及又、]|第{_NUMBER}[項号]|若しくは|[前後]段)"
)
_MARKER = re.compile(
    rf"""\s*+(?:
        (?P<article>第{_NUMBER}条(?:の{_NUMBER})*(?:{_CAPTIONED}|(?=\s|$)))
      | (?P<dotted>\d{{1,2}}(?:\.\d{{1,2}}){{1,3}}\.?(?=\s[^\sa-z]))
      | (?P<digit>\d{{1,3}}(?:の\d+)*(?:[.．、](?!\d)|[)）]|(?=\s[^\x00-\x7f])|(?<=[０-９])(?=\s)))
      | (?P<bullet>[・･·•◦●○〇◯◎◆◇■□▪★☆▶►]|[-*－](?=[\s{JAPANESE}]))
      | (?P<kanji>{_KANJI}(?:の{_KANJI})*(?:(?=\s)|[.．]))
      | (?P<kana>[ア-ンｱ-ﾝ](?:(?=\s)|[.．)）]))
      | (?P<letter>[a-zａ-ｚ][.．)）](?=\s))
      | (?P<digit_in_brackets>[(（]\d{{1,3}}[)）]|[⑴-⒇])
      | (?P<kanji_in_brackets>[(（]{_KANJI}[)）])
      | (?P<kana_in_brackets>[(（][ア-ンｱ-ﾝ][)）])
      | (?P<letter_in_brackets>[(（](?:[a-zａ-ｚ]|[ivx]+)[)）])
      | (?P<circled>[①-⑳](?![とやのはをにがで][^ぁ-ん]|[、～〜]|から|及び|又は))
      | (?P<note>※\d*|注\d+(?=\s))
    )\s*""",
    re.VERBOSE,
)
_DIVISIONS = "編章節款目"
_TITLE = re.compile(
    rf"第{_NUMBER}(?P<division>[{_DIVISIONS}])(?:の{_NUMBER})*(?:\s[^。]*)?|(?P<annex>附\s*則)"
    r"|[(（](?!\w{1,2}[)）])[^。()（）]+[)）]|【[^。】]+】|■[^。]+|\#+\s[^。]+"
)
_ENDINGS = ja.words("sentence_endings")
_CONTINUATIONS = ja.words("conjunctions") + ja.words("condition_nouns") + ("もの", "こと", "よう")
_UNITS = ja.table("units")
_NARROW = 24
"""Text is seldom wrapped at fewer characters than this."""
CAPTION = 20
"""The level of a title that has none of its own, below every numbered heading."""


@dataclass(frozen=True, slots=True)
class Item:
    """A paragraph or list item, normalised, without its marker."""

    text: Text
    marker: str
    style: str
    """The kind of marker, which the items of one list share; empty if there is none."""
    depth: int


def is_sentence(line: str) -> bool:
    """Whether a line ends as a Japanese sentence does, even without its full stop."""
    return line.rstrip(" )）】").endswith(("。", *_ENDINGS))


def title_of(line: str) -> re.Match[str] | None:
    title = _TITLE.fullmatch(line.strip())
    return title if title and (title["division"] or not is_sentence(line)) else None


def marker_of(line: str) -> re.Match[str] | None:
    """The number or bullet that opens a line. The 18 of "18 歳未満" is none."""
    marker = _MARKER.match(line)
    if marker and (number := marker["digit"] or marker["dotted"]) and number[-1].isdigit():
        words = split_words(plain(number + line[marker.end() : marker.end() + 20]))
        unit = words[1].text if len(words) > 1 else ""
        # After a wide space, a kanji is the item's first word: ２　人は…
        if unit in _UNITS and ("\u3000" not in marker[0] or len(unit) > 2):
            return None
    return marker


def is_wrapped(line: str, following: str, has_stops: bool) -> bool:
    """Whether `following` carries on `line`. A title or an item without a full stop does not."""
    line, following = plain(line), plain(following)
    if not line or not following or line[-1] in "。、,.:":
        return True
    if language_of(line + following) == "en":
        return not (following.split()[0].istitle() and len(line) < 0.6 * len(following))
    tail = line[-40:]
    words = split_words(tail + following[:20], longest=True)
    before = [word for word in words if word.start < len(tail)]
    last, after = before[-1], words[len(before) :]
    if last.end > len(tail) or not after or after[0].pos.startswith(("助", "補助記号-句")):
        return True
    if following.startswith(_CONTINUATIONS) or last.pos.startswith(("助詞", "接頭辞", "連体詞")):
        return True
    if not has_stops or (
        is_sentence(line) and (len(line) < _NARROW or not line.endswith(("ない", "る", "こと")))
    ):
        return False
    is_clause = any(word.text in ("、", "。", "は", "を") for word in before)
    is_name = last.pos.startswith(("名詞", "接尾辞")) and "形状詞" not in last.pos
    return is_clause or not is_name or len(line) > min(len(following), _NARROW)


def items(paragraph: Paragraph) -> Iterator[Heading | Item]:
    has_stops = any(stop in line.plain for line in paragraph.lines for stop in "。｡．")
    groups: list[list[Text]] = []
    previous = ""
    for line in paragraph.lines:
        # A bracket on a line of its own is a caption only where no sentence is under way.
        is_title = title_of(line.plain) and not previous.endswith(("、", "は"))
        opens = is_title or marker_of(line.plain) or title_of(previous)
        if groups and not opens and is_wrapped(previous, line.plain, has_stops):
            groups[-1].append(line.strip())
        else:
            groups.append([line])
        previous = line.plain.strip()
    bullet = paragraph.bullet
    for first, *rest in groups:
        if not bullet and (title := title_of(first.plain)):
            level = 10 + _DIVISIONS.index(title["division"]) if title["division"] else CAPTION
            yield Heading(10 if title["annex"] else level, first)
            continue
        marker, style = bullet, bullet and ("digit" if bullet[0].isdigit() else "bullet")
        if found := marker_of(first.plain):
            marker, style = plain(found[0]), found.lastgroup or ""
            if style == "bullet":
                style += f" {found['bullet']} {found.start('bullet')}"
            first = first[found.end() :]
        text = normalise(Text.join([first.strip(), *rest], "\n"))
        yield Item(text, marker, style, paragraph.depth)
        bullet = ""

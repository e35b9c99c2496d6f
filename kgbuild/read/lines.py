"""Tells a paragraph's lines apart: a title, a new item, or the rest of a wrapped line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kgbuild.language.script import language_of, normalise, plain
from kgbuild.language.words import split_words
from kgbuild.read.blocks import Heading, Paragraph
from kgbuild.text import Text

_KANJI = "[〇一二三四五六七八九十百千]+"
_NUMBER = rf"(?:\d+|{_KANJI})"
_MARKER = re.compile(
    rf"""\s*(?:
        (?P<article>第{_NUMBER}条(?:の{_NUMBER})*(?:\s?[(（][^。]{{1,100}}?[)）](?=\s|$)|(?=\s|$)))
      | (?P<digit>\d{{1,3}}(?:の\d+)*(?:[.．](?!\d)|[)）]|(?=\u3000)|(?<=[０-９])(?=\s)
                 |(?=\s[^\x00-\x7fァ-ヿ])|(?=\s[ァ-ヿ])(?!\s(?:メートル|キロ|センチ|トン))))
      | (?P<kanji>{_KANJI}(?:の{_KANJI})*(?:(?=\s)|[.．]))
      | (?P<kana>[ア-ンｱ-ﾝ](?:(?=\s)|[.．)）]))
      | (?P<letter>[a-zａ-ｚ][.．)）](?=\s))
      | (?P<digit_in_brackets>[(（]\d{{1,3}}[)）]|[⑴-⒇])
      | (?P<kanji_in_brackets>[(（]{_KANJI}[)）])
      | (?P<kana_in_brackets>[(（][ア-ンｱ-ﾝ][)）])
      | (?P<letter_in_brackets>[(（](?:[a-zａ-ｚ]|[ivx]+)[)）])
      | (?P<circled>[①-⑳](?![とやの、はをにがで～〜]))
      | (?P<bullet>[・･•●○◆◇□▪]|[-*－](?=\s))
      | (?P<note>※\d*|注\d+(?=\s))
    )\s*""",
    re.VERBOSE,
)
_DIVISIONS = "編章節款目"
_TITLE = re.compile(
    rf"\s*(?:第{_NUMBER}(?P<division>[{_DIVISIONS}])(?:の{_NUMBER})*(?:\s[^。]*)?"
    r"|[(（](?!\w{1,2}[)）])[^。()（）]+[)）]|【[^。】]+】|■[^。]+|\#+\s[^。]+)\s*"
)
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


def _is_wrapped(line: str, following: str, has_stops: bool) -> bool:
    """Whether `following` carries on `line`. A title or an item without a full stop does not."""
    line, following = plain(line), plain(following)
    if not line or not following or line[-1] in "。、,.:":
        return True
    short = len(line) < 0.6 * len(following)
    if language_of(line + following) == "en":
        return not (following[0].isupper() and following.split()[0].istitle() and short)
    tail = line[-40:]
    words = split_words(tail + following[:20], longest=True)
    before = [word for word in words if word.start < len(tail)]
    last, after = before[-1], words[len(before) :]
    if last.end > len(tail) or not after or after[0].pos.startswith(("助", "補助記号-句")):
        return True
    if not has_stops:
        return last.pos.startswith("助詞")
    is_clause = any(word.text in ("、", "。", "は") for word in before)
    return is_clause or not (short and last.pos.startswith(("名詞", "接尾辞")))


def items(paragraph: Paragraph) -> Iterator[Heading | Item]:
    has_stops = any(stop in line.plain for line in paragraph.lines for stop in "。｡．")
    groups: list[list[Text]] = []
    previous = ""
    for line in paragraph.lines:
        # A bracket on a line of its own is a caption only where no sentence is under way.
        is_title = _TITLE.fullmatch(line.plain) and not previous.endswith(("、", "は"))
        opens = is_title or _MARKER.match(line.plain) or _TITLE.fullmatch(previous)
        if groups and not opens and _is_wrapped(previous, line.plain, has_stops):
            groups[-1].append(line.strip())
        else:
            groups.append([line])
        previous = line.plain.strip()
    bullet = paragraph.bullet
    for first, *rest in groups:
        if not bullet and (title := _TITLE.fullmatch(first.plain)):
            level = 10 + _DIVISIONS.index(title["division"]) if title["division"] else CAPTION
            yield Heading(level, first)
            continue
        marker, style = bullet, bullet and ("digit" if bullet[0].isdigit() else "bullet")
        if found := _MARKER.match(first.plain):
            marker, style = plain(found[0]), found.lastgroup or ""
            if style == "bullet":
                style += f" {found['bullet']} {found.start('bullet')}"
            first = first[found.end() :]
        text = normalise(Text.join([first.strip(), *rest], "\n"))
        yield Item(text, marker, style, paragraph.depth)
        bullet = ""

"""Takes bracketed asides out of a sentence, so that its grammar shows."""

import re
from typing import NamedTuple

from kgbuild.language import ja
from kgbuild.language.words import Word, split_words
from kgbuild.text import Text

_BANS = ja.words("bans")
_IDIOMS = ja.words("idioms")
_BRACKET = re.compile(r"[()]")
_QUOTE = re.compile("「[^「」]*」|『[^『』]*』")


class Aside(NamedTuple):
    at: int
    """Where it stood in the text that remains."""
    text: Text


def take_asides(text: Text) -> tuple[Text, list[Aside]]:
    """An unclosed bracket is left as it is."""
    kept: list[Text] = []
    asides = []
    done = depth = opened = length = 0
    for bracket in _BRACKET.finditer(text.plain):
        if bracket[0] == "(":
            opened = opened if depth else bracket.start()
            depth += 1
        elif depth and not (depth := depth - 1):
            kept.append(text[done:opened])
            length += opened - done
            asides.append(Aside(length, text[opened + 1 : bracket.start()]))
            done = bracket.end()
    return Text.join([*kept, text[done:]]), asides


def _shortest(word: Word) -> list[Word]:
    parts = split_words(word.text)
    return [p._replace(start=word.start + p.start, end=word.start + p.end) for p in parts]


def words_and_quotes(text: str) -> list[Word]:
    """The words of `text`, with each quotation as one noun: what it quotes is no rule."""
    quotes = {quote.start(): quote for quote in _QUOTE.finditer(text)}
    words: list[Word] = []
    for word in split_words(text, longest=True):
        if quote := quotes.get(word.start):
            name = quote[0][1:-1]
            words.append(Word(*quote.span(), name, name, name, "名詞-引用-*", "*"))
        elif len(words) > 1 and text[words[-2].start : word.end] in _IDIOMS:
            start, before = words[-2].start, text[words[-2].start : word.start]
            words[-2:] = [Word(start, word.end, *(before + form for form in word[2:5]), *word[5:])]
        elif not words or word.start >= words[-1].end:
            is_ban = word.text.endswith(_BANS)  # 駐車禁止 is an action and its modality
            words += _shortest(word) if is_ban else [word]
    return words

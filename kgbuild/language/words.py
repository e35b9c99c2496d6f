"""Splits text into words with Sudachi."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from sudachipy import Dictionary, SplitMode

# Sudachi refuses more than 49,149 bytes, and a character takes up to four.
_PIECE = re.compile(r".{1,10000}\Z|.{1,10000}[、。,\s]|.{1,10000}", re.DOTALL)
# Older official texts write small kana large (走つて, ましよう), which Sudachi misreads.
_LARGE_KANA = re.compile(r"(?<=[一-鿿ぁ-ゑ])つ(?=て|た(?![めびえわ]))|(?<=まし)よ(?=う)")
_SMALL = str.maketrans("つよ", "っょ")


class Word(NamedTuple):
    start: int
    end: int
    text: str
    lemma: str
    """The dictionary form, spelled as in the text."""
    normal: str
    """The dictionary form in its standard spelling; a numeral's value in digits."""
    pos: str
    """The part of speech, coarse to fine, such as 名詞-普通名詞-サ変可能."""
    form: str
    """The inflection, such as 連用形-一般."""


@cache
def _dictionary() -> Any:
    return Dictionary()


@cache
def _tags(number: int) -> tuple[str, str]:
    """A part of speech and an inflection, from Sudachi's number for the two."""
    pos = _dictionary().pos_of(number)
    return "-".join(pos[:3]), pos[5]


def _split(text: str, mode: SplitMode) -> Iterator[Word]:
    tokenizer = _dictionary().tokenizer()  # It is cheap, and threads cannot share one.
    for piece in _PIECE.finditer(_LARGE_KANA.sub(lambda kana: kana[0].translate(_SMALL), text)):
        start = piece.start()
        for word in tokenizer.tokenize(piece[0], mode):
            if (surface := word.surface()).strip():
                yield Word(
                    start + word.begin(),
                    start + word.end(),
                    surface,
                    word.dictionary_form(),
                    word.normalized_form(),
                    *_tags(word.part_of_speech_id()),
                )


def split_words(text: str, longest: bool = False) -> list[Word]:
    """The words of `text` without white space: the shortest, or with compounds kept whole."""
    return list(_split(text, SplitMode.C if longest else SplitMode.A))


def phrase_end(words: Sequence[Word], start: int, phrases: Collection[str]) -> int:
    """The end of the longest of `phrases` that starts at `words[start]`, or 0."""
    found, text = 0, ""
    for end, word in enumerate(words[start : start + 5], start + 1):
        text += word.text
        found = end if text in phrases else found
    return found

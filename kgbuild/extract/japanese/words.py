"""Mends Sudachi's words where the grammar needs other units."""

import re
from itertools import pairwise

from kgbuild.language import ja
from kgbuild.language.words import Word, split_words

REFERENCE = "名詞-参照-*"
VERBAL_NOUN = "名詞-普通名詞-サ変可能"
_BANS = ja.words("bans")
_IDIOMS = ja.words("idioms")
_VALUE = re.compile("([0-9]+)([a-z]+)")
_KANJI, _KANA = re.compile("[一-鿿]"), re.compile("[ぁ-ゖ]{2,}")
_NUMBER = "[0-9〇一二三四五六七八九十百千]+"
_WHOLE = re.compile(
    "(?P<quote>「[^「」]*」|『[^『』]*』)"
    f"|(?:(?:第{_NUMBER}|[前次同各](?:{_NUMBER})?)[条項号章節](?![件約例目])(?:の{_NUMBER}(?![0-9]))*)+"
    "(?:本文|ただし書|前段|後段|[イロハニホヘ](?![ァ-ー]))?"
)


def _noun(start: int, end: int, text: str, pos: str) -> Word:
    return Word(start, end, text, text, text, pos, "*")


def _shortest(word: Word) -> list[Word]:
    parts = split_words(word.text)
    return [p._replace(start=word.start + p.start, end=word.start + p.end) for p in parts]


def _is_half_kana(first: Word, second: Word, following: Word) -> bool:
    """Whether two words are a noun that has kana for one of its two kanji: 投びょう, こう留."""
    if first.end != second.start:
        return False
    if _KANJI.fullmatch(first.text) and _KANA.fullmatch(second.text):
        return first.pos.startswith("動詞") and second.pos.startswith(("名詞", "接尾辞-名詞"))
    if _KANA.fullmatch(first.text) and _KANJI.fullmatch(second.text):
        is_stray = following.normal in ("為る", "出来る") and second.pos == "名詞-普通名詞-一般"
        return is_stray and first.pos.startswith(("副詞", "感動詞", "動詞"))
    return False


def _kana_half(first: Word, second: Word) -> str:
    """The rest of such a noun, where it was read as one verb with する: だく in 汚 + だくする."""
    is_stray = _KANJI.fullmatch(first.text) and first.pos in ("接頭辞-*-*", "名詞-普通名詞-一般")
    stem, suru, rest = second.lemma.rpartition("す")
    is_verb = second.pos.startswith("動詞") and suru and rest in ("", "る") and first.normal != "御"
    return stem if is_stray and is_verb and _KANA.fullmatch(stem) else ""


def _rejoined(words: list[Word]) -> list[Word]:
    joined = words[:1]
    for word, following in pairwise(words[1:] + words[-1:]):
        first = joined[-1]
        if _is_half_kana(first, word, following):
            joined[-1] = _noun(first.start, word.end, first.text + word.text, VERBAL_NOUN)
        elif (half := _kana_half(first, word)) and (rest := word.text.removeprefix(half)):
            at = word.start + len(half)
            joined[-1] = _noun(first.start, at, first.text + half, VERBAL_NOUN)
            joined.append(word._replace(start=at, text=rest, lemma="する", normal="為る"))
        else:
            joined.append(word)
    return joined


def grammar_words(text: str) -> list[Word]:
    """The words of `text`. A quotation, a reference to an article and an idiom are one each."""
    wholes = {whole.start(): whole for whole in _WHOLE.finditer(text)}
    words: list[Word] = []
    for word in _rejoined(split_words(text, longest=True)):
        if (words and word.start < words[-1].end) or word.text in "[]【】〔〕":
            continue
        if whole := wholes.get(word.start):
            name, pos = (whole[0][1:-1], "名詞-引用-*") if whole["quote"] else (whole[0], REFERENCE)
            words.append(_noun(*whole.span(), name, pos))
        elif len(words) > 1 and text[words[-2].start : word.end] in _IDIOMS:
            start, before = words[-2].start, text[words[-2].start : word.start]
            forms = {name: before + getattr(word, name) for name in ("text", "lemma", "normal")}
            words[-2:] = [Word(start, word.end, pos=word.pos, form=word.form, **forms)]
        elif word.pos.startswith("補助記号") and word.text.isalpha():  # a rare kanji, such as 𠮷
            words.append(_noun(word.start, word.end, word.text, "名詞-固有名詞-一般"))
        elif value := _VALUE.fullmatch(word.text):  # Sudachi knows 3m as a company.
            words.append(_noun(word.start, word.start + value.end(1), value[1], "名詞-数詞-*"))
            words.append(_noun(words[-1].end, word.end, value[2], "名詞-普通名詞-助数詞可能"))
        elif len(word.text) > 1 and text.startswith("又は", word.end - 1):  # 署長又は
            words.append(_noun(word.start, word.end - 1, word.text[:-1], "名詞-普通名詞-一般"))
            words.append(Word(word.end - 1, word.end, "又", "又", "又", "接続詞-*-*", "*"))
        else:  # 駐車禁止 is an action and its modality.
            words += _shortest(word) if word.text.endswith(_BANS) else [word]
    return words

"""One key for all spellings of a term."""

import hashlib
import re
from functools import lru_cache

from kgbuild.language.script import language_of
from kgbuild.language.words import Word, split_words

_KANJI = re.compile("[一-鿿]")
_OKURIGANA = re.compile("(?<=[一-鿿])[いきぎしちびみりえけげせてべめれ](?=[一-鿿]|$)")
_LONG_VOWEL = re.compile("(?<=[ァ-ー]{3})ー$")
# What every version of XML, and Turtle, allow in a name.
_LETTER = "A-Za-zぁ-ゔァ-ヺ一-龥"
_NAME = re.compile(f"[{_LETTER}][{_LETTER}0-9ー々]{{0,79}}")
_OTHER = re.compile(f"[^{_LETTER}0-9ー々]+")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _spelling(word: Word) -> str:
    if word.text.isascii() and not word.pos.startswith("名詞-数詞"):
        return word.text.lower()
    # An inflected word keeps its ending: the noun 追い越し is not the verb 追い越す.
    spelling = word.normal if word.text == word.lemma else word.text
    if len(_KANJI.findall(spelling)) > 1 and not word.pos.startswith("形容詞"):
        spelling = _OKURIGANA.sub("", spelling)
    return _LONG_VOWEL.sub("", spelling)


@lru_cache(maxsize=100_000)
def term_key(label: str) -> str:
    """追越し and 追い越し share a key. Words that only look alike never do."""
    if language_of(label) == "en":
        return label.lower()
    return "".join(map(_spelling, split_words(label, longest=True)))


@lru_cache(maxsize=100_000)
def local_name(label: str) -> str:
    """The end of a term's IRI: readable, writable in every format, and its key's alone."""
    key = term_key(label)
    return key if _NAME.fullmatch(key) else _escaped(key)


def exact_name(label: str) -> str:
    """The end of an IRI for this very spelling, such as a model's label."""
    return label if _NAME.fullmatch(label.replace("_", "0")) else _escaped(label)


def _escaped(text: str) -> str:
    return f"_{_OTHER.sub('_', text)[:40]}-{digest(text)}"

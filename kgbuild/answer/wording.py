"""The words of a text, in forms that match across spellings and inflections."""

import re
from itertools import pairwise

from kgbuild.language import en, ja
from kgbuild.language.script import language_of
from kgbuild.language.words import split_words

_ENGLISH = re.compile(r"[a-z]+(?:['’]t)?|[0-9]+(?:\.[0-9]+)?")
_ENDING = re.compile(r"(?<=...)(?:ing|ie[sd]|e[sd]?|(?<!s)s|(?:l?y))$")
_DOUBLED = re.compile(r"([a-z])\1$")
_IDEOGRAPHS = re.compile("(?=([一-鿿]{2}))")
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "副詞", "接尾辞-名詞")
_EMPTY = {
    *ja.words("condition_nouns"),
    *ja.words("formal_nouns"),
    *ja.words("light_verbs"),
    *("いる", "ある", "なる", "等"),
    *(w for name in ("determiners", "pronouns", "coordinators") for w in en.words(name)),
    *en.words("auxiliaries"),
    *("if", "when", "where", "unless", "except", "of", "to", "in", "on", "at", "for", "by", "with"),
}
_NEGATIONS = {*ja.words("negations"), *en.words("negations")}


def gist(text: str) -> list[tuple[str, bool]]:
    """Each content word, and whether a negation bears on it."""
    found: list[tuple[str, bool]] = []
    if language_of(text) == "ja":
        for word in split_words(text):
            if word.lemma in _NEGATIONS and found:
                found[-1] = found[-1][0], True
            elif word.pos.startswith(_CONTENT) and word.lemma not in _EMPTY:
                found.append((word.normal.lower(), False))
        return found
    is_negated = False
    for token in _ENGLISH.findall(text.lower()):
        if token in _NEGATIONS or token.endswith(("n't", "n’t")):
            is_negated = True
        elif token not in _EMPTY:
            found.append((_DOUBLED.sub(r"\1", _ENDING.sub("", token)), is_negated))
            is_negated = False
    return found


def features(text: str) -> list[str]:
    """What a text is searched by. Pairs of kanji match where words are split differently."""
    words = [word for word, _ in gist(text)]
    return [*words, *map(" ".join, pairwise(words)), *(f"+{k}" for k in _IDEOGRAPHS.findall(text))]

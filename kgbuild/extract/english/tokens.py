"""English words, and what the dictionary and the closed word classes say of each."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from kgbuild.annotation import Phrase
from kgbuild.language import en
from kgbuild.text import Text

OPENERS = en.table("openers")
DETERMINERS, PRONOUNS = en.words("determiners"), en.words("pronouns")
COORDINATORS, AUXILIARIES = en.words("coordinators"), en.words("auxiliaries")
_ADVERBS = en.words("adverbs")
_CLOSED = {*OPENERS, *DETERMINERS, *PRONOUNS, *COORDINATORS, *AUXILIARIES, *_ADVERBS}
_CLOSED |= {word for word in en.table("modals") if " " not in word}
_TOKEN = re.compile(
    r"n['’]t\b|['’](?:s|re)\b|\d+(?:[.,:]\d+)*|[^\W\d]+?(?=n['’]t\b)|\w+(?:[-/]\w+)*|\S"
)
_PLURAL = re.compile("(?:(?<=bus)|(?<=ss|ch|sh)|(?<=x))es$|(?<![sui])s$")
_SHORT_FORMS = {"n't": "not", "'re": "are", "ca": "can", "sha": "shall", "wo": "will"}
_MODAL_FORMS = {"is": "be", "are": "be", "does": "do", "has": "have", "needs": "need"}
_LONGEST = 6


class Token(NamedTuple):
    start: int
    end: int
    word: str


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """A word's dictionary forms under each part of speech that it can be."""
    from lemminflect import getAllLemmas  # Japanese text need not wait for its tables.

    return {} if word in _CLOSED else dict(getAllLemmas(word))


def verb_form(word: str) -> str:
    """The dictionary form of a verb; empty for a word that can be none."""
    if word in AUXILIARIES:
        return {"h": "have", "d": "do"}.get(word[0], "be")
    forms = lemmas(word).get("VERB", ("",))
    return word if word in forms else forms[0]


def singular(word: str) -> str:
    if forms := lemmas(word).get("NOUN"):
        return min(forms, key=lambda form: (form != word or word.endswith("s"), len(form)))
    if lemmas(word) or len(word) < 4:
        return word
    return _PLURAL.sub("", re.sub("ies$", "y", word))


class Tokens:
    """A stretch of text, by word. Ranges are half-open; outside them every word is empty."""

    def __init__(self, text: Text) -> None:
        self.text = text
        words = (
            (match, match[0].lower().replace("’", "'")) for match in _TOKEN.finditer(text.plain)
        )
        self.tokens = [Token(*match.span(), _SHORT_FORMS.get(word, word)) for match, word in words]

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def words(self, start: int, end: int) -> list[str]:
        return [token.word for token in self.tokens[start:end]]

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.text.span(self.tokens[start].start, self.tokens[end - 1].end)

    def phrase(self, start: int, end: int) -> Phrase:
        while end > start + 1 and self[end - 1] in (",", ".", ";", ":", *COORDINATORS):
            end -= 1
        wording = self.text.plain[self.tokens[start].start : self.tokens[end - 1].end]
        return Phrase(*self.span(start, end), " ".join(wording.split()))

    def find(self, start: int, entries: Collection[str], is_modal: bool = False) -> tuple[str, int]:
        """The longest of `entries` at `start`, and its end. A modal may hold adverbs."""
        found, words = ("", start), list[str]()
        for end, word in enumerate(self.words(start, start + _LONGEST + 1), start + 1):
            if is_modal and words and word not in ("not", "never") and self.is_adverb(end - 1):
                continue
            words.append(_MODAL_FORMS.get(word, word) if is_modal else word)
            if " ".join(words) in entries:
                found = " ".join(words), end
        return found

    def opener(self, index: int) -> str:
        """The key in `[openers]` of the phrase that starts here, if one does."""
        return OPENERS.get(self.find(index, OPENERS)[0], "")

    def is_adverb(self, index: int) -> bool:
        word = self[index]
        return word in _ADVERBS or (
            word.endswith("ly") and not {"NOUN", "VERB"} & set(lemmas(word))
        )

    def is_content(self, index: int) -> bool:
        return (
            self[index][:1].isalnum() and self[index] not in _CLOSED and not self.is_adverb(index)
        )

    def is_participle(self, index: int) -> bool:
        word = self[index]
        return verb_form(word) not in ("", word) and not word.endswith(("s", "ing"))

    def pieces(
        self, start: int, end: int, separators: Collection[str]
    ) -> Iterator[tuple[int, int]]:
        """The ranges between separators, without empty ones."""
        for index in range(start, end + 1):
            if index == end or self[index] in separators:
                if start < index:
                    yield start, index
                start = index + 1

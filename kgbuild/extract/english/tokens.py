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
SUBJECT_PRONOUNS, PARTICLES = en.words("subject_pronouns"), en.words("particles")
JOINTS = (",", *COORDINATORS)
_ADVERBS = en.words("adverbs")
_CLOSED = {*OPENERS, *DETERMINERS, *PRONOUNS, *COORDINATORS, *AUXILIARIES}
_CLOSED |= {word for word in en.table("modals") if " " not in word}
_TOKEN = re.compile(
    r"n['’]t\b|['’](?:s|re|ll|ve)\b|e\.g\.|i\.e\.|\d+(?:[.,:]\d+)*(?:-\w+|(?:st|nd|rd|th)\b)*"
    r"|[^\W\d]+?(?=n['’]t\b)|\w+(?:[-/]\w+)*|[^\s*]",
    re.IGNORECASE,
)
_PLURAL = re.compile("(?:(?<=bus)|(?<=ss|ch|sh)|(?<=x))es$|(?<![sui])s$")
_SHORT_FORMS = {"n't": "not", "'re": "are", "ca": "can", "sha": "shall", "wo": "will"}
_SHORT_FORMS |= {"'ll": "will", "'ve": "have"}
_MODAL_FORMS = {"is": "be", "are": "be", "does": "do", "has": "have"}
_PLURALS_ONLY, _COLLECTIVES = en.words("plurals_only"), en.words("collectives")
_UNINFLECTED = en.words("own_participles")
_SET_NOUNS = en.words("set_nouns")
_LONGEST = 6


class Token(NamedTuple):
    start: int
    end: int
    word: str


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """A word's dictionary forms under each part of speech that it can be."""
    from lemminflect import getAllLemmas, getAllLemmasOOV  # Japanese text need not wait for it.

    if word in _CLOSED or word in _ADVERBS:
        return {}
    # The dictionary lacks some verbs, but an ending shows them: "autoclaved", "pipetting".
    is_inflected = word.endswith(("ed", "ing")) and word.isalpha() and not word.startswith("un")
    return dict(getAllLemmas(word) or (getAllLemmasOOV(word, "VERB") if is_inflected else {}))


def verb_form(word: str) -> str:
    """The dictionary form of a verb; empty for a word that can be none."""
    if word in AUXILIARIES:
        is_modal = word in ("will", "would", "could", "might")
        return "" if is_modal else {"h": "have", "d": "do"}.get(word[0], "be")
    forms = lemmas(word).get("VERB", ("",))
    return word if word in forms else forms[0]


def singular(word: str) -> str:
    if word in _PLURALS_ONLY or word in _CLOSED:
        return word
    if forms := lemmas(word).get("NOUN"):
        return min(forms, key=lambda form: (form != word or word.endswith("s"), len(form)))
    if word.endswith("s") and verb_form(word):  # The dictionary lacks some nouns: "studs".
        return verb_form(word)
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
        for index, token in enumerate(self.tokens):
            if token.word == "'s" and self[index - 1] in (*SUBJECT_PRONOUNS, "that"):
                self.tokens[index] = token._replace(word="is")

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def words(self, start: int, end: int) -> list[str]:
        return [token.word for token in self.tokens[start:end]]

    def is_capitalised(self, index: int) -> bool:
        return bool(self[index]) and self.text.plain[self.tokens[index].start].isupper()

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
            is_first_verb = is_modal and not words
            words.append(_MODAL_FORMS.get(word, word.removesuffix("s")) if is_first_verb else word)
            if " ".join(words) in entries:
                found = " ".join(words), end
        return found

    def opener(self, index: int) -> str:
        """The key in `[openers]` of the phrase that starts here, if one does."""
        return OPENERS.get(self.find(index, OPENERS)[0], "")

    def is_adverb(self, index: int) -> bool:
        word = self[index]
        if word in _ADVERBS:
            is_attribute = self[index - 1] in ("the", "a", "your") and word in ("first", "further")
            is_attribute &= not self.is_capitalised(index)
            return not is_attribute and f"{word} {self[index + 1]}" not in _SET_NOUNS
        return word.endswith("ly") and not {"NOUN", "VERB"} & set(lemmas(word))

    def past_adverbs(self, index: int) -> int:
        while self.is_adverb(index):
            index += 1
        return index

    def before(self, index: int) -> int:
        """The position of the last word before this one that is no adverb."""
        index -= 1
        while self.is_adverb(index):
            index -= 1
        return index

    def is_content(self, index: int) -> bool:
        return (
            self[index][:1].isalnum() and self[index] not in _CLOSED and not self.is_adverb(index)
        )

    def is_participle(self, index: int) -> bool:
        word = self[index]
        return verb_form(word) not in ("", word) and not word.endswith(("s", "ing"))

    def is_past(self, index: int) -> bool:
        """Whether a word can be a past participle, as "worn" and "put" can."""
        return self.is_participle(index) or self[index] in _UNINFLECTED

    def is_base_form(self, index: int) -> bool:
        return verb_form(self[index]) == self[index] != ""

    def could_be_verb(self, index: int) -> bool:
        """Whether a word that the dictionary lacks, or has only as a noun, is uninflected."""
        is_open = self.is_content(index) and set(lemmas(self[index])) <= {"NOUN"}
        return is_open and self[index].isalpha() and not self.is_plural(index)

    def is_gerund(self, index: int) -> bool:
        word = self[index]
        return word.endswith("ing") and verb_form(word) not in ("", word)

    def is_plural(self, index: int) -> bool:
        word = self[index]
        return word in _COLLECTIVES or singular(word) != word

    def pieces(
        self, start: int, end: int, separators: Collection[str]
    ) -> Iterator[tuple[int, int]]:
        """The ranges between separators, without empty ones."""
        for index in range(start, end + 1):
            if index == end or self[index] in separators:
                if start < index:
                    yield start, index
                start = index + 1

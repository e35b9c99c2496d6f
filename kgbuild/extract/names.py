"""The names that a document defines for its own use, and how far each holds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from kgbuild.annotation import Name, Term
from kgbuild.document import Document, Sentence
from kgbuild.text import Text

Definition = tuple[Term, Term | None, str]
"""A name, the term that it is short for, and the words that limit its scope."""

_CUE = r"(?:herein(?:after)?|hereafter),? (?:(?:referred to|known) as |called )?"
_ARTICLE = "(?:the |an? )?"
_QUOTED = r"""["“‘']([^"“”‘’'()]{1,60}?),?["”’']"""
_DEFINITION = re.compile(
    rf" ?\((?:{_CUE})?{_ARTICLE}{_QUOTED}\)"
    rf"|(?:,| ?\() ?{_CUE}{_ARTICLE}(?:{_QUOTED}|([\w -]{{1,60}})[),])"
    r"| \(([A-Z]{2,8})s?\)"
)
_SMALL = ("of", "and", "for", "the", "&")
_PROPER = re.compile(r"(?:[A-Z][\w.&-]*,? (?:(?:of|and|for|the|&) ){0,2})+[A-Z][\w.-]*$")
_DETERMINER = re.compile(r"(?:the|an?|any|all|each|every) ", re.I)
_OPENS_PHRASE = re.compile(
    r"(?:^|\bbetween |\),? and |\bappl(?:y|ies) to |\b(?:must|shall|should|may) (?:not )?\w+ )"
    r"(?:(?:the|an?|any|all|each|every) )?$",
    re.I,
)
_REACH = 200


def _by_initials(text: Text, end: int, letters: str) -> int | None:
    """Where the words start whose initials are the letters."""
    words = list(re.compile(r"[^\s-]+").finditer(text.plain, max(0, end - _REACH), end))
    for word in reversed(words):
        if word[0][0].upper() == letters[-1]:
            if not (letters := letters[:-1]):
                return word.start()
        elif word[0] not in _SMALL:
            break
    return None


def _term(text: Text, start: int, end: int, nouns: dict[int, Term]) -> Term:
    """Labelled as the grammar labels these words wherever they occur."""
    first, last = text.span(start, end)
    label = text.plain[start:end].lower()
    if noun := nouns.get(last):
        label = " ".join([*label.split()[:-1], noun.label.split()[-1]])
    return Term(first, last, noun.label if noun and noun.start == first else label)


def _by_phrase(text: Text, end: int, nouns: dict[int, Term]) -> int | None:
    """Where the noun starts, if it is the whole phrase: not in "vehicles owned by the firm"."""
    low = max(0, end - _REACH)
    starts = []
    if proper := _PROPER.search(text.plain, low, end):
        determiner = _DETERMINER.match(proper[0])
        starts.append(proper.start() + (determiner.end() if determiner else 0))
    if noun := nouns.get(text.ends[end - 1]):
        starts.append(end - len(text.between(noun.start, noun.end)))
    return next((s for s in starts if _OPENS_PHRASE.search(text.plain, max(0, s - 40), s)), None)


def english_definitions(text: Text, nouns: Iterable[Term]) -> Iterator[Definition]:
    """Reads `Acme Ltd (the "Company")`, `…, hereinafter "PPE",` and `goods vehicle (GV)`."""
    by_end = {noun.end: noun for noun in nouns}
    for match in _DEFINITION.finditer(text.plain):
        group, end = match.lastindex or 0, match.start()
        if not end:
            continue
        letters = match[group].removesuffix("s")
        start = _by_initials(text, end, letters) if letters.isupper() else None
        if group == 4 and start is None:  # Without quotes, only the initials show a definition.
            continue
        start = _by_phrase(text, end, by_end) if start is None else start
        full = None if start is None else _term(text, start, end, by_end)
        name = _term(text, *match.span(group), by_end)
        yield name, full if full and full.label != name.label else None, ""


def _until(sentences: Sequence[Sentence], position: int, scope: str) -> int:
    """Where a scope ends. Of この条及び次条 only the first is taken, to be on the safe side."""
    own = sentences[position]
    unit = re.match("(?:この|本)([条章節])", scope)

    def headings(sentence: Sentence) -> list[str]:
        """The numbers of its chapter, section or article, of the kind that the scope names."""
        found = (
            unit and re.match(rf"第\w+?{unit[1]}[^第 (]*", title) for title in sentence.section
        )
        return [match[0] for match in found if match]

    def is_inside(sentence: Sentence) -> bool:
        if headings(own):
            return headings(sentence) == headings(own)
        return own.block in (sentence.block, sentence.parent)

    *_, last = takewhile(is_inside, map(sentences.__getitem__, range(position, len(sentences))))
    return last.text.span()[1]


def scoped(document: Document, position: int, found: Iterable[Definition]) -> tuple[Name, ...]:
    return tuple(
        Name(
            term,
            _until(document.sentences, position, scope) if scope else len(document.text),
            full,
        )
        for term, full, scope in found
    )

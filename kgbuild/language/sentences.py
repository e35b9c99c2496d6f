"""Splits a paragraph into sentences."""

import re
from collections.abc import Iterator

from kgbuild.text import Text

OPENING, CLOSING = "(「『【〔[", ")」』】〕]"
_ABBREVIATIONS = ("e.g", "i.e", "No", "Mr", "Mrs", "Ms", "Dr", "St", "Art", "vs", "cf", "approx")
_AFTERTHOUGHT = re.compile(r" ?\([^()]{1,300}\)$")
"""A last bracket belongs to the sentence before it: …ならない。(緊急車両を除く)"""
_SIGN = re.compile(
    f"[{re.escape(OPENING + CLOSING)}]|。+|[!?]+(?![ -~])"
    + "|(?:[!?]|"
    + "".join(f"(?<!\\b{re.escape(word)})" for word in _ABBREVIATIONS)
    + r"(?<!\b[A-Z])\.)[\"'’”]?(?= [\"'‘“(]?[A-Z0-9])"
)


def split_sentences(text: Text) -> Iterator[Text]:
    """A full stop inside brackets ends nothing, and an unclosed bracket ends with `text`."""
    start = depth = 0
    for sign in _SIGN.finditer(text.plain):
        if sign[0] in OPENING:
            depth += 1
        elif sign[0] in CLOSING:
            depth = max(depth - 1, 0)
        elif not depth and not _AFTERTHOUGHT.match(text.plain, sign.end()):
            yield text[start : sign.end()].strip()
            start = sign.end()
    if rest := text[start:].strip():
        yield rest

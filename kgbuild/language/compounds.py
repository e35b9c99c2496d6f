"""What a compound noun's own words say about its kind."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from kgbuild.language import en, ja
from kgbuild.language.words import split_words

_MISLEADING = ja.words("misleading_prefixes")
_IN_CLAUSES = {*en.table("openers"), *en.words("particles"), *en.words("clause_words")}
_PREDICATIVES = en.words("predicatives")
_NOMINAL = ("名詞", "接頭辞", "接尾辞-名詞", "形状詞")
_RELATIVE = ja.words("relative_places")
_KINDS = ja.table("kinds")
_REPEAT = re.compile(r"([一-鿿]{2}).*\1")


@lru_cache(maxsize=100_000)
def is_noun(label: str) -> bool:
    """Whether a label is one noun or compound, and no verb or phrase."""
    return all(word.pos.startswith(_NOMINAL) for word in split_words(label))


def is_fused(label: str) -> bool:
    """Whether a compound says a word twice, as run-together table cells do: 大型免許普通免許."""
    return bool(_REPEAT.search(label))


def shown_kind(label: str) -> str:
    """The top class that a Japanese noun's ending shows, if any: Place for 車内."""
    return next(filter(None, (_KINDS.get(label[-size:]) for size in (3, 2, 1))), "")


def heads(label: str, language: str) -> Iterator[str]:
    """The endings of a compound that could name its kind, longest first."""
    return _japanese_heads(label) if language == "ja" else _english_heads(label)


def _english_heads(label: str) -> Iterator[str]:
    words = label.split()
    if _IN_CLAUSES.isdisjoint(words) and label.rpartition(" ")[2] not in _PREDICATIVES:
        for index, before in enumerate(words[:-1], 1):
            if before not in en.words("misleading_prefixes"):
                yield " ".join(words[index:])


def _japanese_heads(label: str) -> Iterator[str]:
    words = split_words(label) if is_noun(label) else []
    if (
        len(words) < 2
        or words[-1].pos.startswith("形状詞")
        or words[-2].pos.startswith("名詞-数詞")
    ):
        return  # A quality or an amount has no head: 七百円 is no 百円.
    for before, word in pairwise(words):
        # 準中型自動車 is no 中型自動車, but it is a 自動車. One character says too little: 乳母車.
        head = label[word.start :]
        misleads = before.text in _MISLEADING or before.pos.startswith("名詞-数詞")
        is_word = len(head) > 1 and not word.pos.startswith("接尾辞") and not head.endswith("等")
        if is_word and not misleads and head not in _RELATIVE:
            yield head


def without_etc(label: str) -> str:
    """車両 for 車両等; empty for any other label."""
    words = split_words(label) if label.endswith("等") else []
    return label[:-1] if words and words[-1].text == "等" else ""

"""How the training corpus labelled each word sequence: a prior for boundaries and types."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kgbuild.language.words import Word

UNTAGGED = ""
FEATURES = 17

Span = tuple[int, int]
"""A mention's first and last word."""
Lexicon = dict[str, Counter[str]]


def span_keys(words: Sequence[Word], width: int) -> Iterator[tuple[Span, str]]:
    """Every candidate span with its key, which is the same for all spellings and inflections."""
    for first in range(len(words)):
        key = ""
        for last in range(first, min(first + width, len(words))):
            key += words[last].normal
            yield (first, last), key


def count(sentences: Iterable[tuple[Sequence[Word], dict[Span, str]]], width: int) -> Lexicon:
    lexicon: Lexicon = defaultdict(Counter)
    for words, labels in sentences:
        for span, key in span_keys(words, width):
            lexicon[key][labels.get(span, UNTAGGED)] += 1
    return dict(lexicon)


def only_tagged(lexicon: Lexicon) -> Lexicon:
    return {key: labels for key, labels in lexicon.items() if labels.keys() - {UNTAGGED}}


def feature(labels: Counter[str]) -> int:
    """Buckets how often, and how consistently, a sequence was a mention. 0 means never."""
    tagged = labels.total() - labels[UNTAGGED]
    if not tagged:
        return 0
    return 1 + 4 * min(tagged.bit_length() - 1, 3) + min(4 * tagged // labels.total(), 3)

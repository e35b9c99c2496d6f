"""From a batch's scores to its mentions and links."""

from collections.abc import Iterator, Sequence

import numpy as np

from kgbuild.markup import Link, Mention
from kgbuild.model.arrays import Array, softmax
from kgbuild.model.description import Description
from kgbuild.model.lexicon import UNTAGGED, Span
from kgbuild.model.windows import Window

MENTION_ODDS = 0.4
LINK_ODDS = 0.5
WHOLE_ODDS = 0.3
"""What a link needs with both its mentions, which is its confidence."""
LEXICON_WEIGHT = 1.5
LEXICON_FLOOR = 0.05
_TRUST = np.array([0.45, 0.8, 1])
"""Scales a type's odds by how often training gave these words that type. The first is the share
that was right on a dev split; the second allows for labels that the corpus used once, loosely."""


def best_spans(odds: Array) -> list[dict[Span, float]]:
    """Each window's likeliest spans that do not overlap, in the order of the text."""
    likely = odds > MENTION_ODDS
    order = np.argsort(-odds[likely], kind="stable")
    taken: list[set[int]] = [set() for _ in odds]
    spans: list[dict[Span, float]] = [{} for _ in odds]
    places, values = np.argwhere(likely)[order].tolist(), odds[likely][order].tolist()
    for (row, first, more), value in zip(places, values, strict=True):
        if taken[row].isdisjoint(covered := range(first, first + more + 1)):
            taken[row].update(covered)
            spans[row][first, first + more] = value
    return [dict(sorted(row.items())) for row in spans]


def typed(
    part: Description,
    type_index: dict[str, int],
    spans: Sequence[tuple[Window, Span]],
    logits: Array,
) -> Iterator[Mention]:
    """`logits` is span × type. The lexicon is a prior."""
    covered = [window.words[first : last + 1] for window, (first, last) in spans]
    seen = np.zeros(logits.shape, np.float32)
    for counts, words in zip(seen, covered, strict=True):
        for label, count in part.lexicon.get("".join(w.normal for w in words), {}).items():
            if label != UNTAGGED:
                counts[type_index[label]] = count
    odds = softmax(logits + LEXICON_WEIGHT * np.log1p(seen / LEXICON_FLOOR))
    best = np.arange(len(odds)), odds.argmax(1)
    confidences = odds[best] * _TRUST[seen[best].clip(max=2).astype(int)]
    for words, kind, confidence in zip(covered, best[1], confidences.tolist(), strict=True):
        yield Mention(words[0].start, words[-1].end, part.types[kind], round(confidence, 3))


def best_links(labels: list[str], odds: Array, mentions: Array) -> list[list[Link]]:
    """Each window's links. `mentions` has the odds that each is one at all, and 0 for padding."""
    choices, own = odds[..., 1:].argmax(-1), np.triu(odds[..., 1:].max(-1), 1)
    whole = own * mentions[:, :, None] * mentions[:, None]
    kept = (own > LINK_ODDS) & (whole > WHOLE_ODDS)
    links: list[list[Link]] = [[] for _ in odds]
    found = np.argwhere(kept).tolist(), choices[kept].tolist(), whole[kept].tolist()
    for (row, i, j), choice, confidence in zip(*found, strict=True):
        backward, label = divmod(choice, len(labels))
        source, target = (j, i) if backward else (i, j)
        links[row].append(Link(source, target, labels[label], round(confidence, 3)))
    return links

"""What a part learns from: a corpus's labels and lexicon, its windows as tensors, and the loss."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from kgbuild.errors import KgbuildError
from kgbuild.language.keys import digest
from kgbuild.markup import Markup
from kgbuild.model import lexicon
from kgbuild.model.description import Description
from kgbuild.model.inputs import DEVICE, Batch, hide, pad, pad_numbers, tensor
from kgbuild.model.lexicon import Span
from kgbuild.model.part import Part
from kgbuild.model.windows import Row, Window, padded_spans, windows

HIDDEN_TYPES = 0.25
"""Hiding some types keeps the linker from leaning on a tagger that errs."""
MAX_WIDTH = 24


class Example(NamedTuple):
    row: Row
    boundaries: Tensor
    spans: list[Span]
    types: list[int]
    links: Tensor


def _labels(sentence: Markup, window: Window) -> dict[Span, str]:
    return {s: sentence.mentions[i].label for s, i in window.locate(sentence.mentions).items()}


def describe(start: Description, sentences: Sequence[Markup]) -> Description:
    """What `start` knows, and what the sentences add."""
    types = {mention.label for sentence in sentences for mention in sentence.mentions}
    links = {link.label for sentence in sentences for link in sentence.links}
    labelled = [(w.words, _labels(s, w)) for s in sentences for w in windows(s.text)]
    widths = sorted(last - first + 1 for _, labels in labelled for first, last in labels)
    if not widths or (start.settings.links and not links and not start.links):
        raise KgbuildError("The corpus has no terms or no links to learn from. Label some of each.")
    width = max(start.width, min(widths[len(widths) * 995 // 1000], MAX_WIDTH))
    counts = lexicon.count(labelled, width)
    for key, labels in start.lexicon.items():
        counts.setdefault(key, Counter()).update(labels)
    return Description(
        start.settings,
        start.types + sorted(types.difference(start.types)),
        start.links + sorted(links.difference(start.links)),
        width,
        {key: dict(labels) for key, labels in lexicon.only_tagged(counts).items()},
        sorted({*start.seen, *(digest(sentence.text) for sentence in sentences)}),
        start.run,
        start.alphabet,
    )


def example(part: Part, sentence: Markup, window: Window) -> Example:
    labels = _labels(sentence, window)
    # A sentence must not find its own answers in the lexicon: new text never does.
    own = lexicon.count([(window.words, labels)], part.width)
    others = {
        key: lexicon.feature(part.lexicon[key] - own[key]) for key in own if key in part.lexicon
    }
    boundaries = torch.zeros(len(window.words), part.width)
    for first, last in labels:
        if last - first < part.width:
            boundaries[first, last - first] = 1
    place = {index: i for i, index in enumerate(window.locate(sentence.mentions).values())}
    links = torch.zeros(len(place), len(place), dtype=torch.long)
    for link in sentence.links:
        if link.source in place and link.target in place:
            source, target = place[link.source], place[link.target]
            links[source, target] = 1 + part.links.index(link.label)
            links[target, source] = links[source, target] + len(part.links)
    return Example(
        Row.of(window, others, part.width),
        boundaries,
        list(labels),
        [part.type_index[label] for label in labels.values()],
        links[tuple(torch.triu_indices(len(place), len(place), 1))],
    )


def loss(part: Part, examples: Sequence[Example]) -> Tensor:
    examples = sorted(examples, key=lambda example: -len(example.boundaries))
    batch = Batch.of([example.row for example in examples])
    words = part.words(batch)
    total = torch.zeros((), device=DEVICE)
    if part.settings.tags:
        total += part.finder.loss(words, batch, pad((e.boundaries for e in examples), 0))
    spans = tensor(padded_spans(example.spans for example in examples))
    if (present := spans[..., 0] >= 0).any():
        types = pad_numbers((example.types for example in examples), -1)
        mentions = part.mentions(words, spans)
        if part.settings.tags:
            total += cross_entropy(part.typer(mentions[present]), types[present], reduction="sum")
        if part.settings.links:
            pairs = (present[:, :, None] & present[:, None]).triu(1)
            expected = torch.cat([example.links for example in examples]).to(DEVICE)
            rounds = part.linker(mentions, spans, hide(types, HIDDEN_TYPES, -1))
            for scores in rounds:
                total += cross_entropy(scores[pairs], expected, reduction="sum") / len(rounds)
    return total / len(examples)

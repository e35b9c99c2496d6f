"""Prediction. The parts that tag average their odds, and so do the parts that link."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError
from torch import Tensor

from kgbuild.errors import KgbuildError
from kgbuild.language.keys import digest
from kgbuild.markup import Link, Markup, Mention
from kgbuild.model.inputs import Batch, Row, Window, pad_numbers, pad_spans, windows
from kgbuild.model.lexicon import UNTAGGED, Span
from kgbuild.model.part import Part

BATCH_WORDS = 768
MENTION_ODDS = 0.4
LINK_ODDS = 0.5
WHOLE_ODDS = 0.3
"""What a link needs with both its mentions, which is its confidence."""
LEXICON_WEIGHT = 1.5
LEXICON_FLOOR = 0.05
_TRUST = {0: 0.45, 1: 0.8}
"""Scales a type's odds by how often training gave these words that type. The first is the share
that was right on a dev split; the second allows for labels that the corpus used once, loosely."""


@dataclass
class _Result:
    text: str
    mentions: list[Mention]
    links: list[Link]
    odds_of: dict[int, float] = field(default_factory=dict)
    """The odds that each mention, unless it was given, is one at all."""


_Piece = tuple[_Result, Window]
_Found = list[dict[Span, int]]
"""For each window, its mentions' spans and their positions in the result."""


def _mean(tensors: Iterable[Tensor]) -> Tensor:
    return torch.stack(list(tensors)).mean(0).cpu()


class Team:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.taggers = [part for part in parts if part.settings.tags]
        self.linkers = [part for part in parts if part.settings.links]
        tagged = {(tuple(part.types), part.width) for part in self.taggers}
        if len(tagged) > 1 or len({tuple(part.links) for part in self.linkers}) > 1:
            raise ValueError("its parts learned different labels")
        self.types = self.taggers[0].types if self.taggers else []
        self.links = self.linkers[0].links if self.linkers else []
        self._seen = {sentence for part in parts for sentence in part.description.seen}

    @classmethod
    def load(cls, stems: Sequence[Path]) -> "Team":
        try:
            return cls([Part.load(stem) for stem in stems])
        except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
            raise KgbuildError(
                f"{stems[0].parent}: not a usable model ({error}). "
                "Give a folder made by `kgbuild train`."
            ) from error

    def has_seen(self, text: str) -> bool:
        return digest(text) in self._seen

    def predict(self, texts: Sequence[str]) -> list[Markup]:
        """Finds the mentions and links of each sentence."""
        return self._run([Markup(text) for text in texts], self.taggers)

    def link(self, sentences: Sequence[Markup]) -> list[Markup]:
        """Finds the links between mentions that are given."""
        return self._run(sentences, [])

    @torch.inference_mode()
    def _run(self, sentences: Sequence[Markup], taggers: list[Part]) -> list[Markup]:
        results = [_Result(sentence.text, list(sentence.mentions), []) for sentence in sentences]
        for pieces in _by_length([(r, window) for r in results for window in windows(r.text)]):
            batches = {
                part.eval(): Batch([Row.of(w, part.lexicon, part.width) for _, w in pieces])
                for part in dict.fromkeys(taggers + self.linkers)
            }
            words = {part: part.words(batch) for part, batch in batches.items()}
            if taggers:
                odds = _mean(part.finder(words[part], batches[part]) for part in taggers)
                found = self._tag(pieces, [_best_spans(row) for row in odds], words)
            else:
                found = [window.locate(result.mentions) for result, window in pieces]
            if self.linkers and any(found):
                self._link(pieces, found, words)
        # A long sentence's windows lose their order in batching.
        return [Markup(r.text, tuple(r.mentions), tuple(r.links)).in_order() for r in results]

    def _tag(
        self, pieces: list[_Piece], rows: list[dict[Span, float]], words: dict[Part, Tensor]
    ) -> _Found:
        spans = pad_spans(rows)
        logits = _mean(part.typer(part.mentions(words[part], spans)) for part in self.taggers)
        found = []
        for (result, window), row, scores in zip(pieces, rows, logits, strict=True):
            found.append({span: index for index, span in enumerate(row, len(result.mentions))})
            result.odds_of |= enumerate(row.values(), len(result.mentions))
            result.mentions += _typed(self.taggers[0], window, row, scores)
        return found

    def _link(self, pieces: list[_Piece], found: _Found, words: dict[Part, Tensor]) -> None:
        spans = pad_spans(found)
        labels = [
            [result.mentions[index].label for index in row.values()]
            for (result, _), row in zip(pieces, found, strict=True)
        ]

        def odds(part: Part) -> Tensor:
            types = pad_numbers(([part.type_index.get(t, -1) for t in row] for row in labels), -1)
            return part.linker(part.mentions(words[part], spans), spans, types)[-1].softmax(-1)

        for (result, _), row, pairs in zip(
            pieces, found, _mean(map(odds, self.linkers)), strict=True
        ):
            result.links += _best_links(self.links, list(row.values()), pairs, result.odds_of)


def _by_length(pieces: list[_Piece]) -> Iterator[list[_Piece]]:
    """Batches of like length, which waste little on padding."""
    pieces = sorted(pieces, key=lambda piece: -len(piece[1].words))
    start = 0
    while start < len(pieces):
        end = start + BATCH_WORDS // (len(pieces[start][1].words) + 2)
        yield pieces[start:end]
        start = end


def _best_spans(odds: Tensor) -> dict[Span, float]:
    """The likeliest spans that do not overlap, in the order of the text."""
    likely = odds > MENTION_ODDS
    taken: set[int] = set()
    spans = {}
    for first, width in likely.nonzero()[odds[likely].argsort(descending=True)].tolist():
        if taken.isdisjoint(covered := range(first, first + width + 1)):
            taken.update(covered)
            spans[first, first + width] = odds[first, width].item()
    return dict(sorted(spans.items()))


def _typed(part: Part, window: Window, spans: Iterable[Span], logits: Tensor) -> Iterator[Mention]:
    for (first, last), scores in zip(spans, logits, strict=False):
        words = window.words[first : last + 1]
        seen: dict[str, int] = part.description.lexicon.get("".join(w.normal for w in words), {})
        for label, count in seen.items():
            if label != UNTAGGED:
                scores[part.type_index[label]] += LEXICON_WEIGHT * math.log1p(count / LEXICON_FLOOR)
        odds, best = scores.softmax(0).max(0)
        confidence = odds.item() * _TRUST.get(seen.get(part.types[best], 0), 1)
        yield Mention(words[0].start, words[-1].end, part.types[best], round(confidence, 3))


def _best_links(
    labels: list[str], mentions: list[int], odds: Tensor, odds_of: dict[int, float]
) -> Iterator[Link]:
    confidences, choices = odds[: len(mentions), : len(mentions), 1:].max(-1)
    for i, j in (confidences.triu(1) > LINK_ODDS).nonzero().tolist():
        backward, label = divmod(int(choices[i, j]), len(labels))
        source, target = (mentions[j], mentions[i]) if backward else (mentions[i], mentions[j])
        confidence = confidences[i, j].item() * odds_of.get(source, 1) * odds_of.get(target, 1)
        if confidence > WHOLE_ODDS:
            yield Link(source, target, labels[label], round(confidence, 3))

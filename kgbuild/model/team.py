"""Prediction. The parts that tag average their odds, and so do the parts that link."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import batched, chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError

from kgbuild.errors import KgbuildError
from kgbuild.language.keys import digest
from kgbuild.markup import Link, Markup, Mention
from kgbuild.model import lexicon
from kgbuild.model.arrays import Array, by_length, padded
from kgbuild.model.decoding import best_links, best_spans, typed
from kgbuild.model.description import Description
from kgbuild.model.folder import files_of
from kgbuild.model.lexicon import Span
from kgbuild.model.runtime import Network, load_network, on_torch, run_all
from kgbuild.model.vocabulary import vocabulary_of
from kgbuild.model.windows import Row, Window, padded_spans, pieces_of, windows

STEP = 64
"""Sentences that are sorted into batches together."""


class Member:
    """A part, ready to run."""

    def __init__(self, description: Description, network: Network) -> None:
        self.description, self.network, self.settings = description, network, description.settings
        self.type_index = {label: index for index, label in enumerate(description.types)}
        self.known = {key: lexicon.feature(Counter(n)) for key, n in description.lexicon.items()}
        self.vocabulary = None if description.is_flair else vocabulary_of(self.settings)

    @classmethod
    def load(cls, stem: Path) -> Member:
        def part() -> Any:
            from kgbuild.model.part import Part

            return Part.load(stem)

        found = Description.load(stem)
        if found.is_flair:
            return cls(found, on_torch(part()))
        return cls(found, load_network("extractor", found.settings, files_of(stem), part))

    def read(self, batch: Sequence[Window]) -> list[Array]:
        inputs = Row.stack([Row.of(w, self.known, self.description.width) for w in batch])
        if self.vocabulary:
            pieces, owners = pieces_of(batch, self.vocabulary)
            inputs |= {"vectors": self.vocabulary.vectors(pieces), "owners": owners}
        return self.network("read", windows=batch, **inputs)


@dataclass
class _Found:
    """What one window holds. Its links count its own mentions."""

    window: Window
    spans: dict[Span, float] = field(default_factory=dict)
    """With the odds that each is a mention at all."""
    mentions: list[Mention] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


class _Task(NamedTuple):
    batch: list[_Found]
    finished: Iterable[Markup]
    """The sentences that are whole once the tasks before this one are done."""


def _mean(arrays: Iterable[Array]) -> Array:
    first, *others = arrays
    return sum(others, first) / (1 + len(others))


def _given(window: Window, mentions: Sequence[Mention]) -> _Found:
    located = window.locate(mentions)
    return _Found(window, dict.fromkeys(located, 1), [mentions[n] for n in located.values()])


def _joined(sentence: Markup, found: list[_Found]) -> Markup:
    mentions = sentence.mentions or tuple(m for each in found for m in each.mentions)
    place = {id(mention): index for index, mention in enumerate(mentions)}
    links = (
        replace(n, source=place[id(f.mentions[n.source])], target=place[id(f.mentions[n.target])])
        for f in found
        for n in f.links
    )
    return Markup(sentence.text, mentions, tuple(links)).in_order()


class Team:
    def __init__(self, parts: Sequence[Member]) -> None:
        self.parts = parts
        self.taggers = [part for part in parts if part.settings.tags]
        self.linkers = [part for part in parts if part.settings.links]
        tagged = {(tuple(part.description.types), part.description.width) for part in self.taggers}
        if len(tagged) > 1 or len({tuple(part.description.links) for part in self.linkers}) > 1:
            raise ValueError("its parts learned different labels")
        self.types = self.taggers[0].description.types if self.taggers else []
        self.links = self.linkers[0].description.links if self.linkers else []
        self._seen = {sentence for part in parts for sentence in part.description.seen}

    @classmethod
    def load(cls, stems: Sequence[Path]) -> Team:
        try:
            return cls([Member.load(stem) for stem in stems])
        except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
            raise KgbuildError(
                f"{stems[0].parent}: not a usable model ({error}). "
                "Give a folder made by `kgbuild train`."
            ) from error

    def has_seen(self, text: str) -> bool:
        return digest(text) in self._seen

    def predict(self, texts: Sequence[str]) -> list[Markup]:
        """Finds the mentions and links of each sentence."""
        return list(self.stream(texts))

    def stream(self, texts: Sequence[str]) -> Iterator[Markup]:
        """As `predict`, but it works ahead while the caller uses what it has given."""
        return self._run([Markup(text) for text in texts], self.taggers)

    def link(self, sentences: Sequence[Markup]) -> list[Markup]:
        """Finds the links between mentions that are given."""
        return list(self._run(sentences, []))

    def _run(self, sentences: Sequence[Markup], taggers: list[Member]) -> Iterator[Markup]:
        size = min(part.network.batch_size for part in self.parts)

        def tasks() -> Iterator[_Task]:
            for step in batched(sentences, STEP, strict=False):
                found = [[_given(w, s.mentions) for w in windows(s.text)] for s in step]
                every = [each for sentence in found for each in sentence]
                for numbers in by_length([len(each.window.words) + 2 for each in every], size):
                    yield _Task([every[number] for number in numbers], ())
                yield _Task([], map(_joined, step, found, strict=True))

        def work(task: _Task) -> Iterable[Markup]:
            if task.batch:
                self._fill(task.batch, taggers)
            return task.finished

        threads = min(part.network.threads for part in self.parts)
        return chain.from_iterable(run_all(work, tasks(), threads))

    def _fill(self, batch: list[_Found], taggers: list[Member]) -> None:
        parts = dict.fromkeys(taggers + self.linkers)
        read = {part: part.read([found.window for found in batch]) for part in parts}
        if taggers:
            odds = _mean(read[part][1] for part in taggers)
            for found, row in zip(batch, best_spans(odds), strict=True):
                found.spans = row
        if not any(found.spans for found in batch):
            return
        spans = padded_spans(found.spans for found in batch)
        described = {p: p.network("describe", words=read[p][0], spans=spans) for p in parts}
        if taggers:
            logits = _mean(described[part][1] for part in taggers)[spans[..., 0] >= 0]
            places = [(found.window, span) for found in batch for span in found.spans]
            mentions = typed(taggers[0].description, taggers[0].type_index, places, logits)
            for found in batch:
                found.mentions = list(islice(mentions, len(found.spans)))
        if self.linkers:
            self._link(batch, spans, {part: described[part][0] for part in self.linkers})

    def _link(self, batch: list[_Found], spans: Array, vectors: dict[Member, Array]) -> None:
        def odds(part: Member) -> Array:
            types = padded(
                ([part.type_index.get(m.label, -1) for m in f.mentions] for f in batch), -1
            )
            return part.network("link", mentions=vectors[part], spans=spans, types=types)[0]

        certainty = np.zeros(spans.shape[:2])
        certainty[spans[..., 0] >= 0] = [value for f in batch for value in f.spans.values()]
        rows = best_links(self.links, _mean(map(odds, self.linkers)), certainty)
        for found, links in zip(batch, rows, strict=True):
            found.links = links

"""A first pass proposes relations between a sentence's terms, and their questions confirm them."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors import SafetensorError

from kgbuild.language.script import language_of
from kgbuild.markup import Markup
from kgbuild.model.arrays import Array, by_length, softmax
from kgbuild.model.folder import files_of
from kgbuild.model.runtime import Network, load_network, run_all
from kgbuild.spanqa.decision import EITHER, FIRST_PASS, Candidate, Decision
from kgbuild.spanqa.relations import Relations
from kgbuild.spanqa.rows import Pair, Row, Rows, role_markers
from kgbuild.spanqa.saved import Description, unusable

if TYPE_CHECKING:
    from kgbuild.model.spans import SpanNetwork

log = logging.getLogger(__name__)

LIKELY = 0.03
"""The probability from which the first pass proposes a relation."""
PROPOSALS = 3
"""The most for one pair. A sentence gets at most this many more than it has terms."""
NEAR = 2
"""A relation that the first pass has not learned is asked of terms at most this far apart."""


def shares_of(scores: Array, possible: Array) -> Array:
    return softmax(np.where(possible, scores, -np.inf).astype(float))


class Classifier:
    network: Network

    def __init__(self, description: Description, relations: Relations) -> None:
        self.description, self.relations = description, relations
        self.settings, self.markers = description.settings, dict(description.markers)
        for name, relation in relations.items():
            self.markers |= role_markers(name, relation)
        self.taught = {name: 1 + 2 * n for n, name in enumerate(description.taught)}
        self.rows = Rows(self.settings, list(self.markers))
        self.passes = 0
        """How many rows the encoder has read."""

    def module(self, stem: Path | None) -> SpanNetwork:
        """Its network on torch: with the weights at `stem`, or else untrained."""
        from kgbuild.model.spans import SpanNetwork

        words = [[t[0] for t in self.rows.plain(f" {word}")] for word in self.markers.values()]
        module = SpanNetwork(self.settings, words, 1 + 2 * len(self.taught))
        if stem:
            try:
                module.take(files_of(stem)[1])
            except (OSError, KeyError, RuntimeError, SafetensorError) as error:
                raise unusable(stem, error) from error
        return module

    @classmethod
    def load(cls, stem: Path, relations: Relations) -> Classifier:
        self = cls(Description.load(stem), relations)
        # A role that is new to the model gets its marker from the relation set.
        files = [*files_of(stem), *relations.paths * (self.markers != self.description.markers)]
        self.network = load_network("classifier", self.settings, files, partial(self.module, stem))
        if new := [name for name in relations if name not in self.taught]:
            log.warning("The model had no example of %s, and may often be wrong.", ", ".join(new))
        return self

    def label(self, name: str, terms: Pair) -> int:
        return self.taught[name] + (terms[0] > terms[1])

    def possible(self, sentence: Markup) -> Array:
        """Which of the first pass's labels are for this sentence's language."""
        asked = self.relations.asked_in(language_of(sentence.text))
        return np.array([True, *(name in asked for name in self.taught for _ in range(2))])

    def _read(self, rows: Sequence[Row]) -> Iterator[tuple[int, Array, Array]]:
        """Each row's number, answers and labels. Rows of like length share a batch."""

        def work(taken: list[int]) -> Iterator[tuple[int, Array, Array]]:
            answers, labels = self.network("score", **self.rows.batch([rows[n] for n in taken]))
            ends = np.cumsum([len(rows[n].pairs) for n in taken])
            return zip(taken, answers, np.split(labels, ends[:-1]), strict=True)

        self.passes += len(rows)
        batches = by_length([len(row.tokens) for row in rows], self.network.batch_size)
        return chain.from_iterable(run_all(work, batches, self.network.threads))

    def _first_pass(self, sentences: Sequence[Markup]) -> list[dict[Pair, Array]]:
        rows = [(n, row) for n, s in enumerate(sentences) for row in self.rows.first_pass(s)]
        found: list[dict[Pair, Array]] = [{} for _ in sentences]
        for number, _, labels in self._read([row for _, row in rows]):
            owner, row = rows[number]
            shares = shares_of(labels, self.possible(sentences[owner]))
            found[owner].update(zip(row.pairs, shares, strict=True))
        return found

    def _proposals(
        self, sentence: Markup, shares: dict[Pair, Array], likely: float
    ) -> list[Candidate]:
        known: list[Candidate] = []
        new: list[Candidate] = []
        names = self.relations.asked_in(language_of(sentence.text))
        for pair, row in sorted(shares.items()):
            every = [(name, terms) for name in names for terms in (pair, pair[::-1])]
            ranked = sorted(
                ((row[self.label(*c)], c) for c in every if c[0] in self.taught), reverse=True
            )
            chosen = [c for c in ranked[:PROPOSALS] if c[0] >= likely] if likely else ranked
            # A lone pair's best is always asked, so that "Other" has a probability too.
            for share, choice in chosen or ranked[: len(shares) == 1]:
                odds = float(np.log((share + 1e-6) / (1 - share + 1e-6)))
                known.append(Candidate(*choice, (odds, 0, 0), True))
            if not likely or pair[1] - pair[0] <= NEAR:
                new += [Candidate(*c, (0, 0, 0), False) for c in every if c[0] not in self.taught]
        known.sort(key=lambda candidate: -candidate.odds[0])
        return known[: len(sentence.mentions) + PROPOSALS if likely else None] + new

    def _margin(self, answers: Array, row: Row, asked: int, wanted: int) -> float:
        """By how much the other term beats every other answer, "no answer" included."""
        (first, last), place = row.spans[wanted], np.arange(len(answers))

        def touching(span: Pair) -> Array:
            return (place[:, None] <= span[1]) & (place >= span[0]) & (place[:, None] >= row.begin)

        right = (place[:, None] == first) & (place == last)
        if not self.settings.strict:  # "a small box" is as good an answer as "box".
            right |= touching((first, last)) & ~touching(row.spans[asked])
        return float(answers[right].max() - answers[~right].max())

    def weigh(self, sentences: Sequence[Markup], likely: float = LIKELY) -> list[list[Candidate]]:
        """Each sentence's proposals with their odds. With `likely` 0, every question is asked."""
        shares = zip(sentences, self._first_pass(sentences), strict=True)
        proposals = [self._proposals(sentence, found, likely) for sentence, found in shares]
        if self.settings.answer == "cls":
            return proposals
        asked = [
            (s, c, side)
            for s, own in zip(sentences, proposals, strict=True)
            for c in own
            for side in (0, 1)
        ]
        rows = [
            self.rows.question(s, c.name, self.relations[c.name], c.terms, side)
            for s, c, side in asked
        ]
        margins = np.zeros(len(rows))
        for number, answers, _ in self._read(rows):
            _, candidate, side = asked[number]
            terms = candidate.terms
            margins[number] = self._margin(answers, rows[number], terms[side], terms[1 - side])
        both = ((max(pair), min(pair)) for pair in margins.reshape(-1, 2).tolist())
        return [[c._replace(odds=(c.odds[0], *next(both))) for c in own] for own in proposals]

    def decision(self, language: str) -> Decision:
        default = (
            FIRST_PASS
            if self.settings.answer == "cls"
            else EITHER
            if self.settings.strict
            else Decision()
        )
        return self.description.decisions.get(language, default)

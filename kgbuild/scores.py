"""Precision, recall and F1 of predicted markup."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from kgbuild.markup import Markup

Item = tuple[str, tuple[int, ...]]
"""A label and its offsets. A prediction is right when both match."""


class Model(Protocol):
    def predict(self, texts: Sequence[str]) -> list[Markup]: ...

    def link(self, sentences: Sequence[Markup]) -> list[Markup]: ...


@dataclass(frozen=True)
class Score:
    right: int
    predicted: int
    expected: int

    @property
    def precision(self) -> float:
        return self.right / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return self.right / (self.expected or 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.predicted + self.expected or 1)


@dataclass(frozen=True)
class Task:
    """One task's micro average, and its score for each label, commonest first."""

    overall: Score
    labels: dict[str, Score]


def _terms(markup: Markup) -> set[Item]:
    return {(mention.label, (mention.start, mention.end)) for mention in markup.mentions}


def _links(markup: Markup) -> set[Item]:
    spans = [(mention.start, mention.end) for mention in markup.mentions]
    return {(link.label, spans[link.source] + spans[link.target]) for link in markup.links}


def _compare(
    gold: Sequence[Markup], guesses: Sequence[Markup], items: Callable[[Markup], set[Item]]
) -> Task:
    right, predicted, expected = Counter[str](), Counter[str](), Counter[str]()
    for truth, guess in zip(map(items, gold), map(items, guesses), strict=True):
        right.update(label for label, _ in truth & guess)
        predicted.update(label for label, _ in guess)
        expected.update(label for label, _ in truth)
    labels = sorted(expected + predicted, key=lambda label: (-expected[label], label))
    return Task(
        Score(right.total(), predicted.total(), expected.total()),
        {label: Score(right[label], predicted[label], expected[label]) for label in labels},
    )


def score(model: Model, gold: Sequence[Markup]) -> dict[str, Task]:
    guesses = model.predict([sentence.text for sentence in gold])
    return {
        "terms": _compare(gold, guesses, _terms),
        "links given terms": _compare(gold, model.link(gold), _links),
        "links from text": _compare(gold, guesses, _links),
    }

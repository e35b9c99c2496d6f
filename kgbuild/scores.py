"""Precision, recall and F1 of predicted markup, and its commonest errors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, mode
from typing import Any, Protocol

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
class Error:
    """One kind of error. A label is empty on the side that has nothing."""

    kind: str
    expected: str
    predicted: str
    count: int
    example: str


@dataclass(frozen=True)
class Task:
    """One task's micro average, its score for each label, and its errors; commonest first."""

    overall: Score
    labels: dict[str, Score]
    errors: list[Error]

    def macro(self, figure: str = "f1") -> float:
        """The mean over the labels that were expected. For SemEval, the official score."""
        return fmean([getattr(s, figure) for s in self.labels.values() if s.expected] or [0])


def _terms(markup: Markup) -> set[Item]:
    return {(mention.label, (mention.start, mention.end)) for mention in markup.mentions}


def _links(markup: Markup) -> set[Item]:
    spans = [(mention.start, mention.end) for mention in markup.mentions]
    return {(link.label, spans[link.source] + spans[link.target]) for link in markup.links}


def _likeness(a: tuple[int, ...], b: tuple[int, ...]) -> str:
    if a == b:
        return "wrong label"
    if a == b[2:] + b[:2]:
        return "reversed"
    overlap = all(a[i] < b[i + 1] and b[i] < a[i + 1] for i in range(0, len(a), 2))
    return "wrong span" if overlap else ""


def _faults(truth: set[Item], guess: set[Item]) -> Iterator[tuple[tuple[str, str, str], Item]]:
    """Pairs each missed item with a wrong one that is like it."""
    wrong = sorted(guess - truth)
    for missed in sorted(truth - guess):
        if like := next((item for item in wrong if _likeness(missed[1], item[1])), None):
            wrong.remove(like)
            yield (_likeness(missed[1], like[1]), missed[0], like[0]), missed
        else:
            yield ("missed", missed[0], ""), missed
    yield from ((("spurious", "", item[0]), item) for item in wrong)


def _compare(
    gold: Sequence[Markup], guesses: Sequence[Markup], items: Callable[[Markup], set[Item]]
) -> Task:
    right, predicted, expected = Counter[str](), Counter[str](), Counter[str]()
    faults: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for sentence, truth, guess in zip(gold, map(items, gold), map(items, guesses), strict=True):
        right.update(label for label, _ in truth & guess)
        predicted.update(label for label, _ in guess)
        expected.update(label for label, _ in truth)
        for fault, (_, offsets) in _faults(truth, guess):
            spans = zip(offsets[::2], offsets[1::2], strict=True)
            faults[fault].append(" → ".join(sentence.text[start:end] for start, end in spans))
    labels = sorted(expected + predicted, key=lambda label: (-expected[label], label))
    errors = (Error(*fault, len(quotes), mode(quotes)) for fault, quotes in faults.items())
    return Task(
        Score(right.total(), predicted.total(), expected.total()),
        {label: Score(right[label], predicted[label], expected[label]) for label in labels},
        sorted(errors, key=lambda error: -error.count),
    )


def compare_links(gold: Sequence[Markup], guesses: Sequence[Markup]) -> Task:
    return _compare(gold, guesses, _links)


def score(model: Model, gold: Sequence[Markup]) -> dict[str, Task]:
    guesses = model.predict([sentence.text for sentence in gold])
    return {
        "terms": _compare(gold, guesses, _terms),
        "links given terms": compare_links(gold, model.link(gold)),
        "links from text": compare_links(gold, guesses),
    }


_FIGURES = ("precision", "recall", "f1")
_MACRO = "macro average"
Row = dict[str, Any]


def score_rows(tasks: dict[str, Task], labels: bool) -> list[Row]:
    return [
        {"task": name, "label": label}
        | {figure: round(getattr(counts, figure), 3) for figure in _FIGURES}
        | {"expected": counts.expected}
        for name, task in tasks.items()
        for label, counts in [("all", task.overall), *(task.labels.items() if labels else [])]
    ]


def macro_rows(tasks: dict[str, Task]) -> list[Row]:
    return [
        {"task": name, "label": _MACRO}
        | {figure: round(task.macro(figure), 4) for figure in _FIGURES}
        | {"expected": task.overall.expected}
        for name, task in tasks.items()
    ]


def error_rows(tasks: dict[str, Task], limit: int) -> list[Row]:
    return [
        {"task": n} | asdict(error) for n, task in tasks.items() for error in task.errors[:limit]
    ]


def mean_rows(rows: Sequence[Row]) -> list[Row]:
    """Each task's overall figures, averaged over the folds."""
    tasks: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in (row for row in rows if row["label"] in ("all", _MACRO)):
        tasks[row["task"], row["label"]].append(row)
    return [
        folds[0]
        | {figure: round(fmean(row[figure] for row in folds), 3) for figure in _FIGURES}
        | {"fold": "mean", "expected": sum(row["expected"] for row in folds)}
        for folds in tasks.values()
    ]

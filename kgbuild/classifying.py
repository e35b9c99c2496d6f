"""The API for span-QA. Each function imports its stages itself, as in `api`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild.errors import KgbuildError
from kgbuild.progress import Progress, quiet

if TYPE_CHECKING:
    from kgbuild.scores import Task
    from kgbuild.spanqa import SpanQa
    from kgbuild.spanqa.marked import Marked
    from kgbuild.spanqa.verdicts import Classification

CLASSIFIER = "span-qa"


def classify_marked(
    stage: SpanQa, sentences: Sequence[Marked], exhaustive: bool, progress: Progress
) -> Iterator[Classification]:
    from kgbuild.spanqa.classifier import LIKELY
    from kgbuild.spanqa.verdicts import classification, weigh

    if not sentences:
        return
    markups, report = [marked.markup for marked in sentences], partial(progress, "Classifying")
    weighed = weigh(stage.classifier, markups, 0 if exhaustive else LIKELY, report)
    for marked, own in zip(sentences, weighed, strict=True):
        yield classification(stage.classifier, marked, own)


def classify_all(
    sentences: Iterable[str],
    *,
    pipeline: str | Path = CLASSIFIER,
    model: str | Path | None = None,
    exhaustive: bool = False,
    progress: Progress = quiet,
) -> list[Classification]:
    """The relation between each sentence's terms, which are marked <e1>…</e1> and <e2>…</e2>.

    With `exhaustive` every question is asked, and not only those that a first pass proposes.
    """
    from kgbuild.spanqa import SpanQa

    return classify_with(SpanQa(pipeline, model), sentences, exhaustive, progress)


def classify_with(
    stage: SpanQa, sentences: Iterable[str], exhaustive: bool, progress: Progress = quiet
) -> list[Classification]:
    from kgbuild.spanqa.marked import parse_marked

    marked = []
    for sentence in sentences:
        try:
            marked.append(parse_marked(sentence, stage.relations))
        except ValueError as error:
            shown = " ".join(sentence[:60].split()) + "…" * (len(sentence) > 60)
            raise KgbuildError(f'"{shown}": {error}') from error
    return list(classify_marked(stage, marked, exhaustive, progress))


def classify(
    sentence: str,
    *,
    pipeline: str | Path = CLASSIFIER,
    model: str | Path | None = None,
    exhaustive: bool = False,
) -> Classification:
    """For one sentence. Each call loads the model, so give many to `classify_all`."""
    return classify_all([sentence], pipeline=pipeline, model=model, exhaustive=exhaustive)[0]


def score_predictions(
    predictions: str | Path, corpus: str | Path, *, pipeline: str | Path = CLASSIFIER
) -> Task:
    """Scores a file of labels (id, tab, label). `macro()` is SemEval's official figure."""
    from kgbuild.scores import compare_links
    from kgbuild.spanqa import SpanQa
    from kgbuild.spanqa.files import read_labelled, read_predictions

    relations = SpanQa(pipeline).relations
    key = read_labelled(Path(corpus), relations)
    guesses = read_predictions(Path(predictions), key, relations)
    return compare_links([marked.markup for marked in key], guesses)

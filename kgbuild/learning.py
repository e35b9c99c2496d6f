"""The API for corpora and models. Each function imports its stages itself, as in `api`."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from kgbuild.api import DEFAULT_PIPELINE, Paths, as_paths
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import Graph
from kgbuild.progress import Progress, quiet

if TYPE_CHECKING:
    from kgbuild.markup import Markup
    from kgbuild.pipeline import Settings
    from kgbuild.scores import Task

log = logging.getLogger(__name__)


def _sentences(texts: Paths) -> list[str]:
    from kgbuild.read import parse
    from kgbuild.read.sources import find_sources

    sources, failed = find_sources(paths) if (paths := as_paths(texts)) else ([], [])
    if failed:
        raise KgbuildError("\n".join(failed))
    documents = (parse(source.text(), source.path.name) for source in sources)
    return list(dict.fromkeys(s.text.plain for document in documents for s in document.sentences))


def _parts(pipeline: str | Path, changes: dict[str, str | float]) -> dict[str, Settings]:
    from kgbuild.pipeline import load_pipeline

    return {name: part.changed(changes) for name, part in load_pipeline(pipeline).parts.items()}


def _train(
    parts: dict[str, Settings],
    sentences: Sequence[Markup],
    texts: Sequence[str],
    parent: Path | None,
    output: Path,
    progress: Progress,
) -> None:
    from kgbuild.model.folder import parts_in, write_manifest

    parents = dict(zip(parts, parts_in(parent, parts), strict=True)) if parent else {}
    from kgbuild.model import training

    for number, (name, settings) in enumerate(parts.items()):

        def report(share: float, name: str = name, number: int = number) -> None:
            progress(f"Training {name}", (number + share) / len(parts))

        training.train(settings, sentences, texts, parents.get(name), output / name, report)
    write_manifest(output, parts)


def train(
    corpus: Paths,
    output: str | Path,
    *,
    pipeline: str | Path = DEFAULT_PIPELINE,
    texts: Paths = (),
    start: str | Path | None = None,
    stores: Paths = (),
    progress: Progress = quiet,
    **settings: str | float,
) -> None:
    """Trains each part of a pipeline, from its base encoder or from the model `start`.

    `texts` are unlabelled documents, and `stores` hold the rules that an answerer's corpus cites.
    Other keywords override the pipeline's settings.
    """
    from kgbuild.corpus import read_corpus
    from kgbuild.pipeline import load_pipeline

    loaded, folders = load_pipeline(pipeline), as_paths(stores)
    if folders:
        loaded.require("answerer")
    if loaded.role == "answerer" and (texts or not folders):
        raise KgbuildError("An answerer is trained with --store, and without --texts.")
    parent, output = Path(start) if start else None, Path(output)
    if parent and parent.resolve() == output.resolve():
        raise KgbuildError(f"{output}: training would replace its own start. Name a new folder.")
    if loaded.role == "classifier":
        from kgbuild.spanqa import SpanQa

        stage = SpanQa(pipeline)
        examples = stage.examples(as_paths(corpus), _sentences(texts))
        return stage.train(examples, settings, parent, output, progress)
    if loaded.role == "answerer":
        from kgbuild.answer import training

        parts = loaded.parts | {"reader": loaded.parts["reader"].changed(settings)}
        queries = {folder: Graph(folder).query for folder in folders}
        return training.train(loaded, parts, as_paths(corpus), queries, parent, output, progress)
    parts, unlabelled = _parts(pipeline, settings), _sentences(texts)
    sentences = read_corpus(as_paths(corpus), unlabelled)
    _train(parts, sentences, unlabelled, parent, output, progress)


def evaluate(
    corpus: Paths,
    *,
    pipeline: str | Path = DEFAULT_PIPELINE,
    model: str | Path | None = None,
    texts: Paths = (),
    exhaustive: bool = False,
) -> dict[str, Task]:
    """Scores a model's terms, its links between the right terms, and its links from raw text.

    A classifier is scored on its relations, and with `exhaustive` asks every question.
    """
    from kgbuild.corpus import read_corpus
    from kgbuild.extract.extractor import Extractor
    from kgbuild.pipeline import load_pipeline
    from kgbuild.scores import score
    from kgbuild.spanqa import SpanQa, verdicts

    if exhaustive or load_pipeline(pipeline).role == "classifier":
        stage = SpanQa(pipeline, model)
        gold = stage.examples(as_paths(corpus), _sentences(texts))
        return verdicts.score(stage.classifier, gold, exhaustive)
    sentences = read_corpus(as_paths(corpus), _sentences(texts))
    loaded = Extractor(pipeline, model).model
    if seen := sum(loaded.has_seen(sentence.text) for sentence in sentences):
        log.warning("The model was trained on %d of these %d sentences.", seen, len(sentences))
    return score(loaded, sentences)


def cross_validate(
    folds: int | str | Path,
    corpus: Paths = (),
    *,
    pipeline: str | Path = DEFAULT_PIPELINE,
    texts: Paths = (),
    output: str | Path | None = None,
    progress: Progress = quiet,
    **settings: str | float,
) -> dict[str, dict[str, Task]]:
    """Trains and scores a pipeline on each fold: so many random ones, or those in a folder.

    With a folder, `corpus` is trained on in every fold. `output` keeps the models.
    """
    from kgbuild.corpus import read_corpus
    from kgbuild.corpus.folds import given_folds, random_folds
    from kgbuild.extract.extractor import Extractor
    from kgbuild.pipeline import load_pipeline
    from kgbuild.scores import score
    from kgbuild.spanqa import SpanQa, verdicts

    if (loaded := load_pipeline(pipeline)).role == "answerer":
        raise KgbuildError(f"{pipeline} is an answerer, and has no folds. Score it on --questions.")
    parts, unlabelled = _parts(pipeline, settings), _sentences(texts)
    stage = SpanQa(pipeline) if loaded.role == "classifier" else None
    read = partial(stage.examples if stage else read_corpus, texts=unlabelled)
    sentences = read(as_paths(corpus))
    if not isinstance(folds, int):
        splits = list(given_folds(Path(folds), sentences, read))
    elif sentences:
        splits = random_folds(sentences, folds, next(iter(parts.values())).seed)
    else:
        raise KgbuildError("Random folds need a corpus to split. Give one with --corpus.")
    results = {}
    with nullcontext(output) if output else TemporaryDirectory() as kept:
        for number, fold in enumerate(splits):

            def report(task: str, share: float, number: int = number) -> None:
                progress(f"{task}, fold {number + 1}", (number + share) / len(splits))

            folder, tested = Path(kept) / f"fold-{fold.name}", {s.text for s in fold.test}
            if stage:
                stage.train(fold.train, settings, None, folder, report)
                results[fold.name] = verdicts.score(SpanQa(pipeline, folder).classifier, fold.test)
                continue
            others = [text for text in unlabelled if text not in tested]
            _train(parts, fold.train, others, None, folder, report)
            results[fold.name] = score(Extractor(pipeline, folder).model, fold.test)
    return results


def convert(
    corpus: Paths,
    output: str | Path,
    *,
    direct: bool = False,
    pipeline: str | Path = DEFAULT_PIPELINE,
    texts: Paths = (),
    overwrite: bool = False,
) -> None:
    """Writes a corpus as `.jsonl` or `.ann`. With `direct`, relation words become links."""
    from kgbuild.corpus import as_document, read_corpus
    from kgbuild.corpus.brat import write_brat
    from kgbuild.corpus.direct import to_direct
    from kgbuild.corpus.lines import write_lines
    from kgbuild.pipeline import load_pipeline

    output = Path(output)
    if output.suffix.lower() not in (".jsonl", ".ann"):
        raise KgbuildError(f"{output}: unknown format. End the name in .jsonl or .ann.")
    sentences = read_corpus(as_paths(corpus), _sentences(texts))
    if direct:
        words = load_pipeline(pipeline).scheme.words
        sentences = [to_direct(sentence, words) for sentence in sentences]
    if output.suffix.lower() == ".ann":
        write_brat(as_document(sentences, output.name), sentences, output, overwrite)
    else:
        write_lines(sentences, output, overwrite)

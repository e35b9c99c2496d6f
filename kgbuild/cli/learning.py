"""The commands for corpora and models."""

import sys
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgbuild import api, classifying, learning
from kgbuild.cli.asking import score_questions
from kgbuild.cli.options import (
    CORPUS_HELP,
    STORE,
    Corpus,
    DevShare,
    Epochs,
    Exhaustive,
    Format,
    Model,
    Output,
    Overwrite,
    Pipeline,
    Seed,
    Shown,
    Store,
    Texts,
)
from kgbuild.cli.screen import log, progress_bar
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import ANSWERER
from kgbuild.query.formats import WRITERS
from kgbuild.query.table import Table

if TYPE_CHECKING:
    from kgbuild.scores import Task


def _given(**settings: float | None) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _classifies(pipeline: str) -> bool:
    from kgbuild.pipeline import load_pipeline

    return load_pipeline(pipeline).role == "classifier"


def train(
    corpus: Corpus,
    output: Output,
    pipeline: Annotated[
        str, typer.Argument(help="A pipeline's name or TOML file.")
    ] = api.DEFAULT_PIPELINE,
    texts: Texts = None,
    start: Annotated[
        Path | None, typer.Option("--from", help="A trained model to continue from.")
    ] = None,
    stores: Annotated[
        list[Path] | None,
        typer.Option("--store", help="For an answerer: the stores that its corpus cites."),
    ] = None,
    epochs: Epochs = None,
    dev_share: DevShare = None,
    seed: Seed = None,
) -> None:
    """Train a pipeline's model. The same command resumes a run that was stopped."""
    with progress_bar() as progress:
        learning.train(
            corpus,
            output,
            pipeline=pipeline,
            texts=texts or (),
            start=start,
            stores=stores or (),
            progress=progress,
            **_given(epochs=epochs, dev_share=dev_share, seed=seed),
        )
    chosen = "" if pipeline == api.DEFAULT_PIPELINE else f" --pipeline {quote(pipeline)}"
    command = "ask STATEMENT" if stores else f"build PATH{chosen}"
    if _classifies(pipeline):
        command = f"classify SENTENCE{chosen}"
    log.info("Saved the model. Try: kgbuild %s --model %s", command, quote(str(output)))


def evaluate(
    corpus: Annotated[list[Path] | None, typer.Option(help=CORPUS_HELP)] = None,
    questions: Annotated[
        Path | None, typer.Option(help="Statements with their answers, to ask the store.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Labels (id, tab, label) to score in a classifier's place.")
    ] = None,
    exhaustive: Exhaustive = False,
    store: Store = STORE,
    pipeline: Annotated[str | None, typer.Option(help="A pipeline's name or TOML file.")] = None,
    model: Model = None,
    texts: Texts = None,
    labels: Annotated[bool, typer.Option("--labels", help="Add a row for each label.")] = False,
    errors: Annotated[
        int, typer.Option(min=0, metavar="N", help="Show each task's N commonest errors instead.")
    ] = 0,
    folds: Annotated[
        str | None, typer.Option(help="Cross-validate: a number, or a folder of folds.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Keep the folds' models here, to resume.")
    ] = None,
    epochs: Epochs = None,
    dev_share: DevShare = None,
    seed: Seed = None,
    shown: Shown = Format.table,
) -> None:
    """Score a model on an annotated corpus or on questions, or cross-validate a pipeline."""
    from kgbuild.scores import error_rows, macro_rows, mean_rows, score_rows

    settings = _given(epochs=epochs, dev_share=dev_share, seed=seed)

    def rows_of(tasks: dict[str, Task]) -> list[dict[str, Any]]:
        macros = macro_rows(tasks) if _classifies(str(pipeline)) else []
        return error_rows(tasks, errors) if errors else macros + score_rows(tasks, labels)

    default = classifying.CLASSIFIER if predictions or exhaustive else api.DEFAULT_PIPELINE
    pipeline = pipeline or (ANSWERER if questions else default)
    if exhaustive and (folds or questions or predictions):
        raise KgbuildError("--exhaustive goes with a classifier's --corpus and --model only.")
    if questions:
        if settings or output or corpus or folds or predictions:
            raise KgbuildError("--questions goes with --store, --model and --errors only.")
        return score_questions(questions, store, pipeline, model, errors, shown)
    if predictions:
        if settings or output or folds or model or not corpus or len(corpus) > 1:
            raise KgbuildError("--predictions goes with one --corpus file, and no model or folds.")
        task = classifying.score_predictions(predictions, corpus[0], pipeline=pipeline)
        rows = rows_of({"relations": task})
    elif folds is None:
        if settings or output or not corpus:
            raise KgbuildError(
                "Give --corpus or --questions to score a model, or --folds to train and score a "
                "pipeline. -o and the training options go with --folds."
            )
        rows = rows_of(
            learning.evaluate(
                corpus, pipeline=pipeline, model=model, texts=texts or (), exhaustive=exhaustive
            )
        )
    elif model:
        raise KgbuildError("--folds trains its own models. Leave out --model or --folds.")
    else:
        with progress_bar() as progress:
            results = learning.cross_validate(
                int(folds) if folds.isdecimal() else folds,
                corpus or (),
                pipeline=pipeline,
                texts=texts or (),
                output=output,
                progress=progress,
                **settings,
            )
        rows = [{"fold": fold} | row for fold, tasks in results.items() for row in rows_of(tasks)]
        rows += [] if errors else mean_rows(rows)
    WRITERS[shown.value](Table.of(rows), sys.stdout)


def convert(
    corpus: Corpus,
    output: Output,
    direct: Annotated[
        bool, typer.Option("--direct", help="Turn relation words into direct links.")
    ] = False,
    pipeline: Pipeline = api.DEFAULT_PIPELINE,
    texts: Texts = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a corpus in kgbuild's own format (.jsonl) or brat's (.ann)."""
    learning.convert(
        corpus, output, direct=direct, pipeline=pipeline, texts=texts or (), overwrite=overwrite
    )
    log.info("Wrote %s.", output)

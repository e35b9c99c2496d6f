"""The command that classifies the relation between two terms."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbuild import classifying
from kgbuild.cli.options import Exhaustive, Model, Pipeline
from kgbuild.cli.screen import progress_bar
from kgbuild.errors import KgbuildError
from kgbuild.query.formats import write_lines

if TYPE_CHECKING:
    from kgbuild.spanqa.verdicts import Classification


class LabelFormat(StrEnum):
    text = "text"
    jsonl = "jsonl"
    semeval = "semeval"


def _lines(result: Classification) -> Iterator[str]:
    for found in result.relations:
        roles = "; ".join(f"{role}: {term}" for role, term in found.roles.items())
        yield f"{found.label}  {found.probability:.2f}  {roles}"
    if not result.relations:
        yield f"{result.label}  {result.probability:.2f}"


def _write(id: str, result: Classification, shown: LabelFormat, has_ids: bool) -> None:
    import msgspec

    if shown == LabelFormat.jsonl:
        print(msgspec.json.encode({"id": id} | msgspec.to_builtins(result)).decode())
    elif shown == LabelFormat.semeval:
        print(id, result.label, sep="\t")
    else:
        write_lines((f"{id}: " * has_ids + line for line in _lines(result)), sys.stdout)


def classify(
    sentence: Annotated[
        str | None, typer.Argument(help="With two terms marked <e1>…</e1> and <e2>…</e2>.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(help="Such sentences: one a line, JSON Lines, or SemEval's file.")
    ] = None,
    shown: Annotated[
        LabelFormat, typer.Option("--format", help="How to write the labels.")
    ] = LabelFormat.text,
    exhaustive: Exhaustive = False,
    pipeline: Pipeline = classifying.CLASSIFIER,
    model: Model = None,
) -> None:
    """Name the relation between two marked terms, by asking questions about the sentence."""
    import msgspec

    from kgbuild.spanqa import SpanQa
    from kgbuild.spanqa.files import read_marked, refuse_errors

    if (sentence is None) == (file is None):
        raise KgbuildError("Give either a sentence, in quotes, or --file.")
    if not file:
        result = classifying.classify(
            sentence or "", pipeline=pipeline, model=model, exhaustive=exhaustive
        )
        return _write("1", result, shown, False)
    stage = SpanQa(pipeline, model)
    sentences = read_marked(file, stage.relations)
    with progress_bar() as progress:
        usable = [marked for marked in sentences if not marked.error]
        results = iter(list(classifying.classify_marked(stage, usable, exhaustive, progress)))
    for marked in sentences:
        if not marked.error:
            _write(marked.id, next(results), shown, True)
        elif shown == LabelFormat.jsonl:
            line = {"id": marked.id, "label": None, "probability": None, "error": marked.error}
            print(msgspec.json.encode(line).decode())
    refuse_errors([marked.error for marked in sentences])

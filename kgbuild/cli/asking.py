"""The commands that answer statements."""

import sys
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbuild.cli.options import STORE, Format, Model, Pipeline, Store
from kgbuild.cli.screen import progress_bar
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import ANSWERER, Graph
from kgbuild.query.formats import WRITERS, write_lines
from kgbuild.query.table import Table

if TYPE_CHECKING:
    from kgbuild.answer.questions import Question
    from kgbuild.answer.verdict import Answer


class AnswerFormat(StrEnum):
    text = "text"
    jsonl = "jsonl"


def _answers(
    questions: Sequence[Question], store: Path, pipeline: str, model: Path | None
) -> Iterator[Answer]:
    """One for each question, be it usable or not."""
    from kgbuild.answer.verdict import Answer

    statements = [question.statement for question in questions if not question.error]
    with progress_bar() as progress:
        answers = Graph(store).ask_all(
            statements, pipeline=pipeline, model=model, progress=progress
        )
    return (Answer("", "unknown", 0.5, q.error) if q.error else next(answers) for q in questions)


def _refuse_bad_lines(questions: Sequence[Question]) -> None:
    if errors := [question.error for question in questions if question.error]:
        raise KgbuildError("\n".join(errors))


def _lines(answer: Answer) -> Iterator[str]:
    yield f"{answer.verdict} (probability of true: {answer.probability:.2f})"
    yield answer.reason
    for quote in answer.evidence:
        yield f"  {' '.join(quote.text.split())}  [{quote.document}, at {quote.start}]"
    signals = answer.signals
    yield (
        f"SPARQL: {signals.sparql}; term vectors: {signals.term_vector:.2f}; "
        f"entailment: {signals.entailment:.2f}"
    )


def ask(
    statement: Annotated[str | None, typer.Argument(help="In Japanese or English.")] = None,
    file: Annotated[
        Path | None, typer.Option(help="Statements as JSON Lines or CSV, or one a line.")
    ] = None,
    shown: Annotated[
        AnswerFormat, typer.Option("--format", help="How to write the answers.")
    ] = AnswerFormat.text,
    store: Store = STORE,
    pipeline: Pipeline = ANSWERER,
    model: Model = None,
) -> None:
    """Say whether a statement is true, false or unknown by the store's rules, and why."""
    import msgspec

    from kgbuild.answer.questions import Question, read_questions

    if (statement is None) == (file is None):
        raise KgbuildError("Give either a statement, in quotes, or --file.")
    questions = read_questions(file) if file else [Question("1", statement or "", None, "")]
    for question, answer in zip(
        questions, _answers(questions, store, pipeline, model), strict=True
    ):
        if shown == AnswerFormat.jsonl:
            error = {"error": question.error} if question.error else {}
            line = {"id": question.id} | msgspec.to_builtins(answer) | error
            print(msgspec.json.encode(line).decode())
        elif file:
            write_lines([f"{question.id}: {question.statement}", *_lines(answer), ""], sys.stdout)
        else:
            write_lines(_lines(answer), sys.stdout)
        sys.stdout.flush()
    _refuse_bad_lines(questions)


def score_questions(
    file: Path, store: Path, pipeline: str, model: Path | None, errors: int, shown: Format
) -> None:
    from kgbuild.answer.marks import error_rows, score_rows
    from kgbuild.answer.questions import read_questions

    questions = [
        q._replace(error=f"{q.place}: No answer. Give true or false, or ○ or ×.")
        if q.answer is None and not q.error
        else q
        for q in read_questions(file)
    ]
    if usable := [question for question in questions if not question.error]:
        answers, marked = _answers(usable, store, pipeline, model), []
        with progress_bar() as progress:
            for pair in zip(usable, answers, strict=True):
                marked.append(pair)
                progress("Answering", len(marked) / len(usable))
        rows = error_rows(marked, errors) if errors else score_rows(marked)
        WRITERS[shown.value](Table.of(rows), sys.stdout)
    _refuse_bad_lines(questions)

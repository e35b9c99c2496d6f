"""The command line: a thin shell over the Python API."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgbuild import api, learning
from kgbuild.errors import KgbuildError
from kgbuild.export import written
from kgbuild.knowledge import DEFAULT_STORE, Graph
from kgbuild.query import named_queries
from kgbuild.query.formats import WRITERS, write_lines
from kgbuild.query.table import Table

if TYPE_CHECKING:
    from kgbuild.check.finding import Report
    from kgbuild.diff.changes import Diff
    from kgbuild.scores import Task

log = logging.getLogger("kgbuild")
app = typer.Typer(
    help="Turns rule text into an OWL ontology that you can query with SPARQL.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


class Format(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"


class ReportFormat(StrEnum):
    text = "text"
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"


Files = Annotated[
    list[Path],
    typer.Argument(help="Text, Markdown, PDF, HTML, DOCX or e-Gov XML files, or folders."),
]
Store = Annotated[Path, typer.Option(help="The store's folder.")]
Pipeline = Annotated[str, typer.Option(help="A pipeline's name or TOML file.")]
Model = Annotated[
    Path | None, typer.Option(help="A folder made by `train`, for the pipeline's own.")
]
_CORPUS = "Annotated files (.ann, .json, .jsonl), or folders of them."
Corpus = Annotated[list[Path], typer.Option(help=_CORPUS)]
Texts = Annotated[
    list[Path] | None,
    typer.Option(help="Documents with sentences named by digest, or for a language model."),
]
Epochs = Annotated[int | None, typer.Option(help="Passes over the corpus.")]
DevShare = Annotated[float | None, typer.Option(help="The share held out to pick the epoch.")]
Seed = Annotated[int | None, typer.Option(help="For the splits and the training.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write.")]
Shown = Annotated[Format, typer.Option("--format", help="How to write the result.")]
ReportShown = Annotated[ReportFormat, typer.Option("--format", help="How to write the report.")]
STORE = Path(DEFAULT_STORE)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A progress bar swaps sys.stderr to keep its place, so this looks it up each time.
        print(
            "Warning: " * (record.levelno == logging.WARNING) + record.getMessage(), file=sys.stderr
        )


@contextmanager
def _progress_bar() -> Iterator[api.Progress]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda name, share: bar.update(task, description=name, completed=share)


def _count(number: object, noun: str) -> str:
    return f"{number:,} {noun if number != 1 else noun.replace('ies', 'ys')[:-1]}"


def _summarise(graph: Graph) -> None:
    [counts] = graph.query("summary")
    log.info("%s holds %s.", graph.store, ", ".join(_count(n, name) for name, n in counts.items()))


@app.command()
def build(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders.")] = None,
    store: Store = STORE,
    pipeline: Pipeline = api.DEFAULT_PIPELINE,
    model: Model = None,
    ontology: Annotated[
        list[Path] | None, typer.Option(help="Your own ontology, in Turtle, RDF/XML or OWL/XML.")
    ] = None,
    names: Annotated[
        Path | None, typer.Option(help="A TOML file of names that are the same or different.")
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="IRI", help="What the graph's own IRIs start with.")
    ] = None,
) -> None:
    """Add files or folders to the store. A changed document replaces its old version."""
    with _progress_bar() as progress:
        graph = api.build(
            paths or (),
            store,
            pipeline=pipeline,
            model=model,
            ontology=ontology or (),
            names=names,
            base=base,
            progress=progress,
        )
    log.info("Read %s; %d unchanged.", _count(len(graph.read), "documents"), len(graph.unchanged))
    _summarise(graph)
    where = "" if store == STORE else f" --store {quote(str(store))}"
    places = [row["place"] for row in graph.query("places")][:1]
    tips = ["query rules", *(f"query forbidden --bind {quote(f'place={p}')}" for p in places)]
    log.info(
        "Try next:%s",
        "".join(f"\n  kgbuild {tip}{where}" for tip in [*tips, "export -o rules.ttl"]),
    )
    if graph.failed:
        raise KgbuildError("\n".join(graph.failed))


@app.command()
def remove(documents: list[Path], store: Store = STORE) -> None:
    """Take documents out of the store, by the paths that they were added with."""
    _summarise(api.remove(documents, store))


@app.command(epilog=f"Named queries: {', '.join(named_queries())}.")
def query(
    query: Annotated[str, typer.Argument(help="A query's name, a file, or SPARQL.")],
    bind: Annotated[
        list[str] | None, typer.Option(metavar="VAR=VALUE", help="Give a variable a value.")
    ] = None,
    shown: Shown = Format.table,
    store: Store = STORE,
    allow_service: Annotated[
        bool, typer.Option("--allow-service", help="Let SERVICE clauses ask other servers.")
    ] = False,
) -> None:
    """Run a SPARQL 1.1 query."""
    bindings = {}
    for binding in bind or []:
        name, equals, value = binding.replace("＝", "=", "=" not in binding).partition("=")
        if not equals or name in bindings:
            raise KgbuildError(f"--bind {binding}: give each variable once, as in place=トンネル.")
        bindings[name] = value
    table = Graph(store, allow_service=allow_service).query(query, **bindings)
    WRITERS[shown.value](table, sys.stdout)
    if shown == Format.table:
        log.info(_count(len(table), "rows"))


@app.command()
def export(
    output: Output,
    store: Store = STORE,
    light: Annotated[bool, typer.Option("--light", help="Leave provenance out.")] = False,
    inferred: Annotated[
        bool, typer.Option("--inferred", help="Add the subclass links that HermiT finds.")
    ] = False,
) -> None:
    """Write the graph as .ttl .owl .rdf .nt .nq .trig .jsonld .graphml .gexf, or .csv for Neo4j."""
    Graph(store).export(output, light=light, inferred=inferred)
    log.info("Wrote %s.", " and ".join(map(str, written(output))))


def _write_report(report: "Report | Diff", shown: ReportFormat) -> None:
    if shown == ReportFormat.text:
        write_lines(report.lines(), sys.stdout)
    else:
        WRITERS[shown.value](Table.of(list(report.rows()), report.columns), sys.stdout)


@app.command()
def check(store: Store = STORE, shown: ReportShown = ReportFormat.text) -> None:
    """Look for contradictions, malformed facts and conflicting rules. Errors exit with 1."""
    report = Graph(store).check()
    _write_report(report, shown)
    raise typer.Exit(0 if report.ok else 1)


@app.command()
def diff(old_store: Path, new_store: Path, shown: ReportShown = ReportFormat.text) -> None:
    """Show the rules that were added, removed and changed between two stores."""
    _write_report(Graph(old_store).diff(Graph(new_store)), shown)


@app.command()
def extract(
    paths: Files,
    output: Output,
    pipeline: Pipeline = api.DEFAULT_PIPELINE,
    model: Model = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that differ.")
    ] = False,
) -> None:
    """Write the model's terms and links as brat files, without a store."""
    with _progress_bar() as progress:
        files = api.extract(
            paths, output, pipeline=pipeline, model=model, overwrite=overwrite, progress=progress
        )
    log.info("Wrote %s to %s.", _count(len(files), "documents"), output)


def _given(**settings: float | None) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


@app.command()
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
    epochs: Epochs = None,
    dev_share: DevShare = None,
    seed: Seed = None,
) -> None:
    """Train a pipeline's model. The same command resumes a run that was stopped."""
    with _progress_bar() as progress:
        learning.train(
            corpus,
            output,
            pipeline=pipeline,
            texts=texts or (),
            start=start,
            progress=progress,
            **_given(epochs=epochs, dev_share=dev_share, seed=seed),
        )
    chosen = "" if pipeline == api.DEFAULT_PIPELINE else f" --pipeline {quote(pipeline)}"
    log.info("Saved the model. Try: kgbuild build PATH%s --model %s", chosen, quote(str(output)))


@app.command()
def evaluate(
    corpus: Annotated[list[Path] | None, typer.Option(help=_CORPUS)] = None,
    pipeline: Pipeline = api.DEFAULT_PIPELINE,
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
    """Score a model on an annotated corpus, or cross-validate a pipeline."""
    from kgbuild.scores import error_rows, mean_rows, score_rows

    settings = _given(epochs=epochs, dev_share=dev_share, seed=seed)

    def rows_of(tasks: "dict[str, Task]") -> list[dict[str, Any]]:
        return error_rows(tasks, errors) if errors else score_rows(tasks, labels)

    if folds is None:
        if settings or output or not corpus:
            raise KgbuildError(
                "Give --corpus to score a model, or --folds to train and score a pipeline. "
                "-o and the training options go with --folds."
            )
        rows = rows_of(learning.evaluate(corpus, pipeline=pipeline, model=model, texts=texts or ()))
    elif model:
        raise KgbuildError("--folds trains its own models. Leave out --model or --folds.")
    else:
        with _progress_bar() as progress:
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


@app.command()
def convert(
    corpus: Corpus,
    output: Output,
    direct: Annotated[
        bool, typer.Option("--direct", help="Turn relation words into direct links.")
    ] = False,
    pipeline: Pipeline = api.DEFAULT_PIPELINE,
    texts: Texts = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that differ.")
    ] = False,
) -> None:
    """Write a corpus in kgbuild's own format (.jsonl) or brat's (.ann)."""
    learning.convert(
        corpus, output, direct=direct, pipeline=pipeline, texts=texts or (), overwrite=overwrite
    )
    log.info("Wrote %s.", output)


def _repeat_lists(arguments: list[str]) -> Iterator[str]:
    """`--corpus A B` means `--corpus A --corpus B`, which is all that Typer can read."""
    option = previous = ""
    for argument in arguments:
        if argument.startswith("-"):
            option = argument
        elif option in ("--corpus", "--texts") and option != previous:
            yield option
        yield (previous := argument)


def main() -> None:
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    # Results are UTF-8 whatever the locale, and their line ends stay as they are.
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    try:
        app(list(_repeat_lists(sys.argv[1:])), prog_name="kgbuild")
    except KgbuildError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'output'}: {error.strerror}. Check the path.")

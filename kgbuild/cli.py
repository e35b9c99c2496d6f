"""The command line: a thin shell over the Python API."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer
from pyoxigraph import Literal

from kgbuild import api
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import DEFAULT_STORE, Graph
from kgbuild.query import named_queries
from kgbuild.query.formats import WRITERS
from kgbuild.query.table import Table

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


Files = Annotated[list[Path], typer.Argument(help="Text or Markdown files, or folders of them.")]
Store = Annotated[Path, typer.Option(help="The store's folder.")]
Pipeline = Annotated[str, typer.Option(help="A pipeline's name or TOML file.")]
Model = Annotated[
    Path | None, typer.Option(help="A folder made by `train`, for the pipeline's own.")
]
Corpus = Annotated[list[Path], typer.Option(help="DyGIE++ JSON files, or folders of brat files.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write.")]
Shown = Annotated[Format, typer.Option("--format", help="How to write the result.")]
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
    paths: Files,
    store: Store = STORE,
    pipeline: Pipeline = api.DEFAULT_PIPELINE,
    model: Model = None,
) -> None:
    """Add files or folders to the store. A changed document replaces its old version."""
    with _progress_bar() as progress:
        graph = api.build(paths, store, pipeline=pipeline, model=model, progress=progress)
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
) -> None:
    """Run a SPARQL 1.1 query."""
    bindings = {}
    for binding in bind or []:
        name, equals, value = binding.replace("＝", "=", "=" not in binding).partition("=")
        if not equals or name in bindings:
            raise KgbuildError(f"--bind {binding}: give each variable once, as in place=トンネル.")
        bindings[name] = value
    table = Graph(store).query(query, **bindings)
    WRITERS[shown.value](table, sys.stdout)
    if shown == Format.table:
        log.info(_count(len(table), "rows"))


@app.command()
def export(output: Output, store: Store = STORE) -> None:
    """Write the graph as .ttl, .owl, .rdf, .nt, .nq, .trig or .jsonld."""
    Graph(store).export(output)
    log.info("Wrote %s.", output)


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


@app.command()
def train(
    corpus: Corpus,
    output: Output,
    pipeline: Annotated[
        str, typer.Argument(help="A pipeline's name or TOML file.")
    ] = api.DEFAULT_PIPELINE,
    epochs: Annotated[int | None, typer.Option(help="Passes over the corpus.")] = None,
    dev_share: Annotated[
        float | None, typer.Option(help="The share held out to pick the epoch.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="For the split and the training.")] = None,
) -> None:
    """Train a model from the base encoder. The same command resumes a run that was stopped."""
    given = {"epochs": epochs, "dev_share": dev_share, "seed": seed}
    with _progress_bar() as progress:
        settings = {name: value for name, value in given.items() if value is not None}
        api.train(corpus, output, pipeline=pipeline, progress=progress, **settings)
    log.info("Saved the model. Use it with: kgbuild build PATH --model %s", quote(str(output)))


@app.command()
def evaluate(
    corpus: Corpus,
    pipeline: Pipeline = api.DEFAULT_PIPELINE,
    model: Model = None,
    labels: Annotated[bool, typer.Option("--labels", help="Add a row for each label.")] = False,
    shown: Shown = Format.table,
) -> None:
    """Score a model on an annotated corpus."""
    rows = []
    for name, task in api.evaluate(corpus, pipeline=pipeline, model=model).items():
        for label, score in [("all", task.overall), *(task.labels.items() if labels else [])]:
            figures = (round(figure, 3) for figure in (score.precision, score.recall, score.f1))
            rows.append(
                (Literal(name), Literal(label), *map(Literal, figures), Literal(score.expected))
            )
    columns = ("task", "label", "precision", "recall", "f1", "expected")
    WRITERS[shown.value](Table(columns, rows), sys.stdout)


def _repeat_corpus(arguments: list[str]) -> Iterator[str]:
    """`--corpus A B` means `--corpus A --corpus B`, which is all that Typer can read."""
    option = previous = ""
    for argument in arguments:
        if argument.startswith("-"):
            option = argument
        elif option == "--corpus" != previous:
            yield option
        yield (previous := argument)


def main() -> None:
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    # Results are UTF-8 whatever the locale, and their line ends stay as they are.
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    try:
        app(list(_repeat_corpus(sys.argv[1:])), prog_name="kgbuild")
    except KgbuildError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'output'}: {error.strerror}. Check the path.")

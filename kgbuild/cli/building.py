"""The commands that read documents."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from kgbuild import api
from kgbuild.cli.options import STORE, Files, Model, Output, Overwrite, Pipeline, Store
from kgbuild.cli.screen import count, log, progress_bar
from kgbuild.errors import KgbuildError
from kgbuild.knowledge import Graph


def _summarise(graph: Graph) -> None:
    [counts] = graph.query("summary")
    log.info("%s holds %s.", graph.store, ", ".join(count(n, name) for name, n in counts.items()))


def build(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files, folders or archives.")] = None,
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
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Read on a Ray cluster: HOST:PORT, or `auto`."),
    ] = None,
) -> None:
    """Add files or folders to the store. A changed document replaces its old version."""
    with progress_bar() as progress, redirect_stdout(sys.stderr):  # Ray prints its warnings.
        graph = api.build(
            paths or (),
            store,
            pipeline=pipeline,
            model=model,
            ontology=ontology or (),
            names=names,
            base=base,
            ray=ray,
            progress=progress,
        )
    log.info("Read %s; %d unchanged.", count(len(graph.read), "documents"), len(graph.unchanged))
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


def remove(documents: list[Path], store: Store = STORE) -> None:
    """Take documents out of the store, by the paths that they were added with."""
    _summarise(api.remove(documents, store))


def extract(
    paths: Files,
    output: Output,
    pipeline: Pipeline = api.DEFAULT_PIPELINE,
    model: Model = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the model's terms and links as brat files, without a store."""
    with progress_bar() as progress:
        files = api.extract_files(
            paths, output, pipeline=pipeline, model=model, overwrite=overwrite, progress=progress
        )
    log.info("Wrote %s to %s.", count(len(files), "documents"), output)

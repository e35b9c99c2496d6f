"""The commands that read a store."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgbuild.cli.options import (
    STORE,
    Format,
    Inferred,
    Light,
    Output,
    ReportFormat,
    ReportShown,
    Shown,
    Store,
)
from kgbuild.cli.screen import count, log
from kgbuild.errors import KgbuildError
from kgbuild.export import written
from kgbuild.knowledge import Graph
from kgbuild.query.formats import WRITERS, write_lines
from kgbuild.query.table import Table

if TYPE_CHECKING:
    from kgbuild.check.finding import Report
    from kgbuild.diff.changes import Diff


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
        log.info(count(len(table), "rows"))


def export(
    output: Output,
    store: Store = STORE,
    light: Light = False,
    inferred: Inferred = False,
) -> None:
    """Write the graph as .ttl .owl .rdf .nt .nq .trig .jsonld .graphml .gexf.

    A .csv is for Neo4j, and an .html is a report for people.
    """
    Graph(store).export(output, light=light, inferred=inferred)
    log.info("Wrote %s.", " and ".join(map(str, written(output))))


def _write_report(report: Report | Diff, shown: ReportFormat) -> None:
    if shown == ReportFormat.text:
        write_lines(report.lines(), sys.stdout)
    else:
        WRITERS[shown.value](Table.of(list(report.rows()), report.columns), sys.stdout)


def check(store: Store = STORE, shown: ReportShown = ReportFormat.text) -> None:
    """Look for contradictions, malformed facts and conflicting rules. Errors exit with 1."""
    report = Graph(store).check()
    _write_report(report, shown)
    raise typer.Exit(0 if report.ok else 1)


def diff(old_store: Path, new_store: Path, shown: ReportShown = ReportFormat.text) -> None:
    """Show the rules that were added, removed and changed between two stores."""
    _write_report(Graph(old_store).diff(Graph(new_store)), shown)

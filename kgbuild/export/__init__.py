"""Writes the graph for other tools. The same store gives the same bytes, whole or not at all."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pyoxigraph import Triple

from kgbuild.errors import KgbuildError
from kgbuild.export import rdf
from kgbuild.export.light import light_triples
from kgbuild.files import replacing
from kgbuild.view import Link, View

SUFFIXES = (*rdf.FORMATS, ".graphml", ".gexf", ".csv", ".html")


def written(path: Path) -> list[Path]:
    """The files that an export makes. Neo4j takes its nodes and its edges in two."""
    is_csv = path.suffix.lower() == ".csv"
    return [path, path.with_suffix(f".relationships{path.suffix}")] if is_csv else [path]


def triples(view: View, light: bool, links: Iterable[Link]) -> Iterator[Triple]:
    """What an RDF export holds, in no order."""
    yield from map(rdf.as_owl, light_triples(view) if light else view.triples())
    yield from rdf.inferred(links, light)


def export(
    store: Path, view: View, path: Path, light: bool, infer: Callable[[], Iterable[Link]] | None
) -> None:
    """`infer` gives the subclass links to add. It is slow, so the suffix is checked first."""
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise KgbuildError(f"{path}: unknown format. End the name in one of {' '.join(SUFFIXES)}.")
    if suffix == ".html":
        from kgbuild.pages.report import report

        if light or infer:
            raise KgbuildError(
                f"{path}: a report has the text and its rules. Leave out --light and --inferred."
            )
        with replacing(path) as file:
            file.write(report(store, view).encode())
        return
    links = infer() if infer else []
    if suffix in rdf.FORMATS:
        ordered = (
            rdf.in_order(triples(view, light, links))
            if light
            else rdf.all_in_order(view, rdf.inferred(links, light))
        )
        with replacing(path) as file:
            rdf.write(ordered, path, view.prefixes, file)
        return
    # networkx takes longer to import than a query takes to run.
    from kgbuild.export import neo4j, network

    graph = network.to_networkx(view, light, links)
    if suffix == ".csv":
        neo4j.write(graph, *written(path))
    else:
        with replacing(path) as file:
            network.WRITERS[suffix](graph, file)

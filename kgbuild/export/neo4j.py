"""The network as the two CSV files that `neo4j-admin database import` reads."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

import networkx as nx

from kgbuild.files import replacing


def _inert(value: str) -> str:
    """A space keeps a spreadsheet from running a formula, and the importer can trim it off."""
    return f" {value}" if value.startswith(("=", "+", "-", "@")) else value


def _table(keys: Sequence[str], rows: list[dict[str, str]]) -> bytes:
    columns = [*keys, *sorted({name for row in rows for name in row}.difference(keys))]
    writer = csv.DictWriter(text := io.StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode()


def write(graph: nx.MultiDiGraph, nodes_path: Path, edges_path: Path) -> None:
    nodes = [{"iri:ID": iri, ":LABEL": d["kind"].title(), **d} for iri, d in graph.nodes.data()]
    edges = [
        {":START_ID": a, ":END_ID": b, ":TYPE": re.sub("(?=[A-Z])", "_", d["kind"]).upper(), **d}
        for a, b, d in graph.edges.data()
    ]
    # Both are written before either is replaced, so that a full disk leaves the old pair.
    with replacing(nodes_path) as nodes_file:
        nodes_file.write(_table(["iri:ID", ":LABEL"], nodes))
        nodes_file.flush()
        with replacing(edges_path) as edges_file:
            edges_file.write(_table([":START_ID", ":END_ID", ":TYPE"], edges))

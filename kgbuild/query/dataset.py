"""The store is one default graph, which its ontology's IRI also names."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

from kgbuild.query.binding import tokens_of
from kgbuild.vocabulary import HEADER, base_of, prefixes_of

_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")


def _is_from_own(sparql: str, index: Store) -> bool:
    """Oxigraph resolves the names after FROM, with the query's own base and prefixes."""
    tokens = tokens_of(sparql)
    names = [name for word, name in pairwise(tokens) if word.upper() == "FROM"]
    if not (clauses := [f"FROM {name}" for name in names if name.upper() != "NAMED"]):
        return False
    probe, own = Store(), NamedNode(base_of(index) + HEADER)
    probe.add(Quad(own, own, own, own))
    prologue = takewhile(lambda token: token.upper() not in _FORMS, tokens)
    question = " ".join([*prologue, "ASK", *clauses, "{ ?s ?p ?o }"])
    return bool(probe.query(question, prefixes=prefixes_of(index)))


def dataset(sparql: str, index: Store, graphs: Sequence[str] | None) -> dict[str, Any]:
    """Oxigraph's options. A request's default `graphs` go before those of the query."""
    if graphs is None and not _is_from_own(sparql, index):
        return {}
    is_own = graphs is None or base_of(index) + HEADER in graphs
    return {"default_graph": [DefaultGraph()] * is_own, "named_graphs": []}

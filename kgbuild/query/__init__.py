"""SPARQL over a store's index."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from pyoxigraph import Literal, QueryBoolean, QuerySolutions, Store

from kgbuild import resources
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.query.binding import bound, row_by_row
from kgbuild.query.dataset import dataset
from kgbuild.query.table import Table
from kgbuild.vocabulary import PREFIXES, prefixes_of

_SPARQL = re.compile(r"\{|^\s*(select|describe|prefix|base|ask|construct|load|clear|drop)\s", re.I)
_SERVICE = re.compile("(?<=servic)e", re.IGNORECASE)
_SERVICE_CLAUSE = re.compile(r"service(\s*silent)?", re.IGNORECASE)


def named_queries() -> dict[str, Path]:
    return {path.stem: path for path in sorted(resources.QUERIES.glob("*.rq"))}


def _source(query: str | Path) -> tuple[str, str]:
    """The SPARQL that a name, a file or the text itself gives, and what to call it."""
    if isinstance(query, str) and _SPARQL.search(query):
        return query, "The query"
    path = named_queries().get(str(query), Path(query))
    if not path.is_file():
        raise KgbuildError(
            f"{query}: not a query's name, a file or SPARQL. "
            f"The named queries are: {', '.join(named_queries())}."
        )
    return read_text(path), str(path)


def _syntax_error(sparql: str) -> SyntaxError | None:
    try:
        Store().query(sparql, prefixes=PREFIXES)
    except SyntaxError as error:
        return error
    return None


def _check(sparql: str, name: str, allow_service: bool) -> None:
    """Parsing a query runs it, so it is parsed only in forms that can send no request."""
    # With SERVICE misspelt, a clause is an error, while a name or a string stays valid.
    if not _syntax_error(_SERVICE.sub("q", sparql)):
        return
    if error := _syntax_error(_SERVICE_CLAUSE.sub("graph", sparql)):
        raise KgbuildError(
            f"{name} is not a valid SPARQL query: {str(error).splitlines()[0][:200]}. Only SELECT, "
            f"ASK, CONSTRUCT and DESCRIBE run; the prefixes {' '.join(f'{p}:' for p in PREFIXES)} "
            "are declared."
        )
    if not allow_service:
        raise KgbuildError(
            f"{name} uses SERVICE, which sends data to another server. Take it out, or "
            "run it with `kgbuild query --allow-service`."
        )


@contextmanager
def solving(
    index: Store,
    sparql: str,
    bindings: Mapping[str, object],
    name: str = "The query",
    allow_service: bool = False,
    graphs: Sequence[str] | None = None,
) -> Iterator[Any]:
    """Oxigraph's result, which does its work as it is read. `sparql` is never a file's name."""
    try:
        _check(sparql, name, allow_service)
        final = row_by_row(bound(sparql, bindings, index) if bindings else sparql)
        if final != sparql:  # The text that runs is the one that must be safe.
            _check(final, name, allow_service)
        yield index.query(final, prefixes=prefixes_of(index), **dataset(final, index, graphs))
    except (SyntaxError, RuntimeError, OSError, ValueError) as error:
        raise KgbuildError(f"{name} failed: {str(error)[:200]}.") from error


def streamed(result: Any, prefixes: dict[str, str]) -> Table:
    """A table that can be read once."""
    if isinstance(result, QueryBoolean):
        return Table(("answer",), [(Literal(bool(result)),)], is_answer=True)
    if isinstance(result, QuerySolutions):
        columns = tuple(variable.value for variable in result.variables)
    else:
        columns = ("subject", "predicate", "object")
    return Table(columns, cast(Any, map(tuple, result)), prefixes=prefixes)


def run(
    index: Store, query: str | Path, bindings: Mapping[str, object], allow_service: bool = False
) -> Table:
    sparql, name = _source(query)
    with solving(index, sparql, bindings, name, allow_service) as result:
        table = streamed(result, prefixes_of(index))
        return replace(table, terms=list(table.terms))

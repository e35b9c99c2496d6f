"""A query's result."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from pyoxigraph import BlankNode, Literal, Triple

from kgbuild.vocabulary import PREFIXES, expand

Value = str | int | float | bool | None

_NUMBERS = {expand("xsd:integer"): int} | {
    expand(f"xsd:{name}"): float for name in ("decimal", "double", "float")
}


def _value(term: Any) -> Value:
    if term is None:
        return None
    if isinstance(term, Literal):
        if term.datatype.value == expand("xsd:boolean"):
            return term.value == "true"
        with suppress(KeyError, ValueError):
            return _NUMBERS[term.datatype.value](term.value)
    return str(term) if isinstance(term, BlankNode | Triple) else term.value


@dataclass(frozen=True)
class Table:
    """Iterates over its rows, each a dict of Python values. An IRI is a string."""

    columns: tuple[str, ...]
    terms: Sequence[tuple[Any, ...]]
    """The rows as pyoxigraph's RDF terms."""
    prefixes: dict[str, str] = field(default_factory=PREFIXES.copy, kw_only=True)
    is_answer: bool = False
    """Whether this is the one row of an ASK."""

    @classmethod
    def of(cls, rows: Sequence[dict[str, Any]], columns: tuple[str, ...] = ()) -> Table:
        columns = columns or tuple(rows[0] if rows else ())
        return cls(columns, [tuple(Literal(row.get(c, "")) for c in columns) for row in rows])

    def __iter__(self) -> Iterator[dict[str, Value]]:
        return (dict(zip(self.columns, map(_value, row), strict=True)) for row in self.terms)

    def _repr_html_(self) -> str:
        from kgbuild.pages import render

        return render("notebook/table.html", table=self, rows=list(islice(self, 100)))

    def __len__(self) -> int:
        return len(self.terms)

    def __bool__(self) -> bool:
        return _value(self.terms[0][0]) is True if self.is_answer else bool(self.terms)

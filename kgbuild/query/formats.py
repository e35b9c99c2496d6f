"""Writes a table for people, spreadsheets and programs."""

import csv
import json
import re
import shutil
from collections.abc import Callable, Iterable
from typing import Any, TextIO

from pyoxigraph import BlankNode, Literal, NamedNode
from rich.cells import cell_len

from kgbuild.query.table import Table
from kgbuild.vocabulary import expand

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_FORMULA = re.compile(r"(?!-?[0-9.]+\Z)[=+\-@\t\r].", re.DOTALL)


def _text(term: Any) -> str:
    return (
        "" if term is None else term.value if isinstance(term, Literal | NamedNode) else str(term)
    )


def _for_screen(term: Any, prefixes: dict[str, str]) -> str:
    text = _text(term)
    if isinstance(term, NamedNode):
        for prefix, namespace in prefixes.items():
            text = text.replace(namespace, f"{prefix}:")
    return _CONTROL.sub(" ", text)


def write_table(table: Table, out: TextIO) -> None:
    """Columns where they fit the terminal; otherwise a record for each row."""
    rows = [
        table.columns,
        *([_for_screen(term, table.prefixes) for term in row] for row in table.terms),
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    if (
        len(rows) == 1
        or sum(widths) + 2 * len(widths) <= shutil.get_terminal_size((120, 0)).columns
    ):
        rows.insert(1, ["─" * width for width in widths])
        for row in rows:
            cells = (
                cell + " " * (width - cell_len(cell))
                for cell, width in zip(row, widths, strict=True)
            )
            print("  ".join(cells).rstrip(), file=out)
        return
    margin = max(map(len, table.columns))
    for row in rows[1:]:
        fields = (
            f"{name:{margin}}  {cell}\n"
            for name, cell in zip(table.columns, row, strict=True)
            if cell
        )
        print("".join(fields), file=out)


def write_lines(lines: Iterable[str], out: TextIO) -> None:
    """A report for the screen, where a control character in a document must do nothing."""
    out.writelines(_CONTROL.sub(" ", line) + "\n" for line in lines)


def _write_separated(table: Table, out: TextIO, delimiter: str) -> None:
    """An apostrophe keeps a spreadsheet from running text such as =1+1 as a formula."""
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    writer.writerow(table.columns)
    for row in table.terms:
        writer.writerow("'" + cell if _FORMULA.match(cell) else cell for cell in map(_text, row))


def _for_json(term: Any) -> dict[str, str]:
    if not isinstance(term, Literal):
        kind = "bnode" if isinstance(term, BlankNode) else "uri"
        return {"type": kind, "value": getattr(term, "value", str(term))}
    binding = {"type": "literal", "value": term.value}
    if term.language:
        return binding | {"xml:lang": term.language}
    is_plain = term.datatype.value == expand("xsd:string")
    return binding if is_plain else binding | {"datatype": term.datatype.value}


def write_json(table: Table, out: TextIO) -> None:
    """The SPARQL 1.1 Query Results JSON Format."""
    rows = [
        {
            name: _for_json(term)
            for name, term in zip(table.columns, row, strict=True)
            if term is not None
        }
        for row in table.terms
    ]
    result = {"head": {"vars": table.columns}, "results": {"bindings": rows}}
    answer = {"head": {}, "boolean": bool(table)}
    print(json.dumps(answer if table.is_answer else result, ensure_ascii=False), file=out)


WRITERS: dict[str, Callable[[Table, TextIO], None]] = {
    "table": write_table,
    "csv": lambda table, out: _write_separated(table, out, ","),
    "tsv": lambda table, out: _write_separated(table, out, "\t"),
    "json": write_json,
}

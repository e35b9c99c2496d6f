"""Files of statements, as people save them. A line that cannot be used keeps its place."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kgbuild.answer.claims import checked, writable
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.language.script import plain

_COLUMNS = {
    "statement": ("statement", "question", "text", "問題", "問題文", "設問", "文"),
    "id": ("id", "no", "no.", "#", "番号"),
    "answer": ("answer", "label", "正解", "解答", "答え", "答", "正誤"),
}
_NAMES = {name: column for column, names in _COLUMNS.items() for name in names}
_ID = re.compile(r"\S*[0-9０-９]\S*")
_TRUE = ("true", "t", "yes", "1", "o", "○", "〇", "◯", "⭕", "正", "正しい")
_FALSE = ("false", "f", "no", "0", "x", "×", "✕", "✖", "✗", "❌", "誤", "誤り")
_ANSWERS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)

_Rows = Iterator[tuple[int, Any]]
"""Each line's number, and its fields or what is wrong with it."""


class Question(NamedTuple):
    id: Any
    statement: str
    answer: bool | None
    place: str
    error: str = ""


def _key(text: object) -> str:
    return plain(str(text)).lower()


def _json_rows(text: str) -> _Rows:
    try:
        whole = json.loads(text)
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
    except ValueError, RecursionError:
        for number, line in enumerate(text.split("\n"), 1):
            try:
                yield from [(number, json.loads(line))] if line.strip() else []
            except (ValueError, RecursionError) as error:
                yield (
                    number,
                    ValueError(f"Not JSON ({getattr(error, 'msg', error)}). Mend the line."),
                )


def _unnamed(rows: list[list[str]]) -> list[str]:
    """Without a header, the longest column is the statement. Any other must be ids or answers,
    or else the commas are the statements' own."""
    columns = [[row[n] for row in rows if n < len(row)] for n in range(max(map(len, rows)))]
    longest = max(columns, key=lambda column: sum(map(len, column)))
    marks = [c for c in columns if any(c) and all(_key(cell) in _ANSWERS for cell in c if cell)]
    names = [
        "statement" if column is longest else "answer" if marks and column is marks[-1]
        else "id" if not number and all(map(_ID.fullmatch, column)) else ""
        for number, column in enumerate(columns)
    ]  # fmt: skip
    return names if all(name or not any(c) for name, c in zip(names, columns, strict=True)) else []


def _records(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """A quote that never closes ends with its line."""
    try:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = [(reader.line_num, row) for row in reader]
    except csv.Error:
        each = (
            csv.reader([x], delimiter=delimiter, skipinitialspace=True) for x in text.splitlines()
        )
        rows = list(enumerate(map(next, each), 1))
    return [(number, row) for number, row in rows if any(map(str.strip, row))]


def _table_rows(text: str, suffix: str) -> _Rows:
    lines = text.splitlines()[:50]
    counts = {sign: sum(sign in line for line in lines) for sign in "\t,;"}
    # A sign that most lines lack is punctuation.
    is_used = suffix == ".csv" and 2 * max(counts.values()) > len(lines)
    delimiter = (
        max(counts, key=counts.__getitem__) if is_used else "," if suffix == ".csv" else "\t"
    )
    rows = _records(text, delimiter)
    # A title may stand above the header.
    known = [{_NAMES[name] for name in map(_key, row) if name in _NAMES} for _, row in rows[:10]]
    if named := [n for n, names in enumerate(known) if "statement" in names]:
        at = max(named, key=lambda n: len(known[n]))
        header, rows = rows[at][1], rows[at + 1 :]
    else:
        header = _unnamed([row for _, row in rows] or [[""]]) or ["statement"]
    for number, row in rows:
        if any(map(str.strip, row[len(header) :])):
            remedy = "Put the statement in double quotes, or name the columns in a first line."
            yield number, ValueError(f"More cells than columns. {remedy}")
        else:
            yield number, dict(zip(header, row, strict=False))


def _question(row: Any, number: int, place: str) -> Question:
    fields = {"statement": row} if not isinstance(row, dict) else {}
    fields = fields or {_NAMES.get(_key(name), ""): value for name, value in reversed(row.items())}
    statement, given = fields.get("statement"), fields.get("id")
    name = str(number) if given in (None, "") else given
    name = name if isinstance(name, int) else writable(str(name))
    try:
        if isinstance(row, ValueError):
            raise row
        if not isinstance(statement, str):
            raise ValueError('No statement. Give {"id": …, "statement": "…"}.')
        checked(statement)
    except (ValueError, KgbuildError) as error:
        return Question(name, "", None, place, f"{place}: {error}")
    return Question(
        name, writable(statement.strip()), _ANSWERS.get(_key(fields.get("answer"))), place
    )


def read_questions(path: Path) -> list[Question]:
    text, suffix = read_text(path), path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        rows = _table_rows(text, suffix)
    elif suffix in (".json", ".jsonl", ".ndjson") or text.lstrip().startswith("{"):
        rows = _json_rows(text)
    else:
        rows = ((n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip())
    try:
        questions = [_question(row, number, f"{path}:{number}") for number, row in rows]
    except csv.Error as error:
        raise KgbuildError(f"{path}: not CSV ({error}). Look for an unclosed quote.") from error
    if not questions:
        raise KgbuildError(f"{path}: no statement. Give one on each line.")
    return questions

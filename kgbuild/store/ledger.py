"""`ledger.sqlite`: what an index was made from, so that a change need redo only what it touches.

It is derived, like the index, and only the writer opens it.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

FILE = "ledger.sqlite"
_SCHEMA = """
PRAGMA cache_size = -65536;
CREATE TABLE IF NOT EXISTS state (name PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS documents (
    name PRIMARY KEY, version, own_names, numbering, targets, spelt
);

-- What each document says of each of its terms, and the term that these add up to.
CREATE TABLE IF NOT EXISTS uses (document, iri, concept);
CREATE INDEX IF NOT EXISTS uses_document ON uses (document);
CREATE INDEX IF NOT EXISTS uses_iri ON uses (iri, document);
CREATE TABLE IF NOT EXISTS terms (iri PRIMARY KEY, key, label) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS terms_key ON terms (key);

-- The links that each term proposes, and the keys that it looked for to do so.
CREATE TABLE IF NOT EXISTS links (
    sub, super, method, owner, rank, evidence, PRIMARY KEY (sub, super, method, owner)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS links_owner ON links (owner);
CREATE INDEX IF NOT EXISTS links_super ON links (super);
CREATE TABLE IF NOT EXISTS sought (owner, key, PRIMARY KEY (owner, key)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS sought_key ON sought (key);
CREATE TABLE IF NOT EXISTS dropped (sub, super, method, PRIMARY KEY (sub, super, method));
CREATE VIEW IF NOT EXISTS kept AS SELECT * FROM links WHERE NOT EXISTS (
    SELECT * FROM dropped
    WHERE dropped.sub = links.sub AND dropped.super = links.super AND dropped.method = links.method
);

-- The blocks of triples that the index holds for each document and term.
CREATE TABLE IF NOT EXISTS blocks (owner, digest, subjects);
CREATE UNIQUE INDEX IF NOT EXISTS blocks_owner ON blocks (owner, digest);
"""

encode = msgspec.json.Encoder(order="deterministic").encode
"""Equal values give equal bytes."""


class Ledger(sqlite3.Connection):
    """All changes are one transaction, which is lost unless it is committed."""

    def __init__(self, path: Path | str = ":memory:") -> None:
        super().__init__(path)
        self.executescript(f"BEGIN; {_SCHEMA} COMMIT;")

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [value for (value,) in self.execute(sql, values)]

    def one(self, sql: str, *values: object) -> Any:
        return (self.execute(sql, values).fetchone() or [None])[0]

    def put(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        if rows := list(rows):
            marks = ", ".join("?" * len(rows[0]))
            self.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)

    def state(self, name: str) -> Any:
        return self.one("SELECT value FROM state WHERE name = ?", name)

"""What the server and its query workers say to each other."""

from typing import Literal

from msgspec import Struct

Shape = Literal["protocol", "screen", "csv", "tsv", "json", "ttl"]


class Limits(Struct, frozen=True):
    """For one query."""

    seconds: float = 30
    result_bytes: int = 100_000_000
    memory_bytes: int = 2_000_000_000


class Job(Struct, frozen=True):
    sparql: str
    """Never a name: a request must not reach the server's files."""
    shape: Shape
    accept: str = ""
    bindings: dict[str, str] = {}
    default_graphs: list[str] = []
    named_graphs: list[str] = []


class Reply(Struct, frozen=True):
    status: int
    media_type: str
    body: bytes

    @classmethod
    def error(cls, status: int, message: str) -> Reply:
        return cls(status, "text/plain; charset=utf-8", f"{message}\n".encode())


class Cell(Struct, frozen=True, array_like=True):
    text: str
    is_name: bool = False
    """Whether it names something that has a page."""


class Rows(Struct, frozen=True):
    """The body of a `screen` reply: a result's first rows."""

    columns: list[str]
    rows: list[list[Cell]]
    total: int
    is_graph: bool

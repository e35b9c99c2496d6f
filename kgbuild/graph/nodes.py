"""Short ways to write Turtle, which is several times quicker than making an object of each term."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NewType

from pyoxigraph import Quad, RdfFormat, parse

from kgbuild.vocabulary import PREFIXES

Turtle = NewType("Turtle", str)
"""An RDF term as Turtle writes it. The type keeps a user's text from passing as one."""

_HEAD = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPECIAL = re.compile(f'{_NOT_XML.pattern[:-1]}"\\\\\n\r]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r"}


def writable(value: str) -> str:
    """A form feed and its like become spaces, because RDF/XML cannot hold them."""
    return _NOT_XML.sub(" ", value)


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0], " ")


def node(iri: str) -> Turtle:
    return f"<{iri}>"  # type: ignore[return-value]


def text(value: str, language: str = "") -> Turtle | None:
    """`writable` text, or nothing for an empty one."""
    quoted = f'"{_SPECIAL.sub(_escape, value)}"'
    return (f"{quoted}@{language}" if language else quoted) if value else None  # type: ignore[return-value]


@lru_cache(maxsize=4096)
def number(value: float | None) -> Turtle | None:
    if value is None:
        return None
    return Turtle(str(int(value)) if value == int(value) else f"{Decimal(str(value)):f}")


def each(predicate: str, values: Iterable[str | None]) -> list[str]:
    return [f"{predicate} {value}" for value in values if value]


def describe(subject: Turtle, *pairs: str, **core: Turtle | int | None) -> str:
    """One line about `subject`. Keywords are `kg:` properties; empty values are left out."""
    rest = [f"kg:{key} {value}" for key, value in core.items() if value is not None]
    return f"{subject} {';'.join([*pairs, *rest])} .\n"


def quads(lines: str) -> Iterator[Quad]:
    return parse(_HEAD + lines, RdfFormat.TURTLE, lenient=True)

"""JSON corpora. Each object is a DyGIE++ document, or one sentence in our own format."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from kgbuild.corpus import dygie
from kgbuild.corpus.output import write_all
from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.language.script import normalise
from kgbuild.markup import Link, Markup, Mention
from kgbuild.text import Text

_VISIBLE = re.compile(r"\S")


class Line(Struct, omit_defaults=True):
    text: str | None = None
    digest: str | None = None
    """Stands for a sentence that may not be copied."""
    mentions: list[tuple[int, int, str]] = []
    links: list[tuple[int, int, str]] = []


def _markup(line: Line, known: Mapping[str, str]) -> Markup:
    source = line.text or known.get(line.digest or "")
    if line.digest and not source:
        raise ValueError("its sentence is given by a digest, and no file after --texts holds it")
    if not source:
        raise ValueError("it has neither `text` nor `sentences`")
    text = normalise(Text.of(source))
    mentions = []
    for start, end, label in line.mentions:
        inside = text.locate(start, end)
        if start < 0 or end > len(source) or not text.plain[inside].strip():
            raise ValueError(f"the span {[start, end]} covers no text of its sentence")
        mentions.append(Mention(inside.start, inside.stop, label))
    for link in line.links:
        if not all(0 <= end < len(mentions) for end in link[:2]):
            raise ValueError(f"the link {list(link)} names no mention; they count from 0")
    return Markup(text.plain, tuple(mentions), tuple(Link(*link) for link in line.links)).in_order()


def _sentences(value: Any, known: Mapping[str, str]) -> Iterator[Markup]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and "sentences" in item:
            yield from dygie.sentences_of(item)
        else:
            yield _markup(msgspec.convert(item, Line), known)


def read_lines(path: Path, known: Mapping[str, str]) -> list[Markup]:
    """`known` gives the sentence of each digest. An object may take several lines."""
    text, end = read_text(path), 0
    sentences: list[Markup] = []
    while first := _VISIBLE.search(text, end):
        try:
            value, end = json.JSONDecoder().raw_decode(text, first.start())
            sentences += _sentences(value, known)
        except (ValueError, KeyError, TypeError, IndexError, RecursionError) as error:
            number = text.count("\n", 0, first.start()) + 1
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise KgbuildError(
                f"{path}:{number}: not a usable corpus: {cause}. "
                "See docs/corpora.md for DyGIE++ JSON and kgbuild's own format."
            ) from error
    return [sentence for sentence in sentences if sentence.text]


def _encode(sentence: Markup) -> bytes:
    mentions = [(mention.start, mention.end, mention.label) for mention in sentence.mentions]
    links = [(link.source, link.target, link.label) for link in sentence.links]
    return msgspec.json.encode(Line(sentence.text, None, mentions, links)) + b"\n"


def write_lines(sentences: Iterable[Markup], path: Path, overwrite: bool) -> None:
    write_all({path: b"".join(map(_encode, sentences))}, overwrite)

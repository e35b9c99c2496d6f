"""Relation sets: the TOML files that give each relation its roles, questions and property."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from kgbuild.errors import KgbuildError
from kgbuild.files import read_text
from kgbuild.language.script import plain
from kgbuild.vocabulary import property_name

OTHER = "Other"
"""The label of two terms that have none of the relations."""
SLOT, QUESTION_WORD = re.compile(r"\{([^{}]*)\}"), re.compile(r"\[([^\[\]{}]+)\]")
_MAX_QUESTION = 200
_Role = Annotated[str, Meta(pattern=r"^\w[\w -]*$")]


class Relation(Struct, frozen=True, forbid_unknown_fields=True):
    roles: tuple[_Role, _Role]
    questions: tuple[str, str]
    """The first has the first role's slot and asks for the second, and the second the reverse."""
    property: str = ""
    domain: str = ""
    """The role that is the property's domain."""
    labels: tuple[str, ...] = ()
    """Other labels that its links have in an annotated corpus."""


class _File(Struct, forbid_unknown_fields=True):
    relations: Annotated[dict[str, Any], Meta(min_length=1)]
    language: Literal["en", "ja"] | None = None
    confidence: Annotated[float, Meta(ge=0, le=1)] = 0.8


class RelationSet(Struct, frozen=True):
    relations: dict[str, Relation]
    language: str | None
    """That of the sentences that it is asked of; none for all."""
    confidence: float
    """What one of its relations needs to enter a graph."""


def _faults(name: str, relation: Relation) -> Iterator[tuple[str, str]]:
    """Each fault, after the words that show its line."""
    if name == OTHER or not re.fullmatch(r"[^\s()]+", name):
        yield name, f"a name has no spaces or parentheses, and {OTHER} means no relation"
    if relation.roles[0] == relation.roles[1]:
        yield "roles", "its two roles need different names"
    if relation.domain and relation.domain not in relation.roles:
        yield "domain", f"`domain` must be {' or '.join(relation.roles)}"
    for role, question in zip(relation.roles, relation.questions, strict=True):
        if SLOT.findall(question) != [role]:
            yield question, f'the question "{question}" needs the slot {{{role}}}, and no other'
        elif len(QUESTION_WORD.findall(question)) != 1:
            yield question, f'"{question}" needs its one question word in brackets, as in [What]'
        elif len(question) > _MAX_QUESTION:
            yield question, f"a question has at most {_MAX_QUESTION} characters"
    if ":" in relation.property and not property_name(relation.property):
        yield "property", "a property is a word, or a full IRI of your own that ends in a name"


def _line(text: str, name: str, words: str) -> int:
    """tomllib keeps no positions: this is where `words` first stand after the relation's name."""
    header = re.search(
        rf"""^[^#\n]*?[.\s"']?(?<![\w-]){re.escape(name)}["']?\s*[\]=.]""", text, re.M
    )
    start = header.start() if header else 0
    return text.count("\n", 0, max(start, text.find(words, start))) + 1


def _read(path: Path, taken: Iterable[str]) -> RelationSet:
    text = read_text(path)
    try:
        file = msgspec.convert(tomllib.loads(text), _File)
    except ValueError as error:
        raise KgbuildError(f"{path}: {error}. See docs/classify.md for the format.") from error
    relations, faults = {}, []
    for name, table in file.relations.items():
        try:
            relation = msgspec.convert(table, Relation)
        except ValueError as error:
            faults.append((name, name, str(error)))
            continue
        faults += [(name, *fault) for fault in _faults(name, relation)]
        faults += [(name, name, "an earlier set has a relation of this name")] * (name in taken)
        relations[name] = replace(
            relation,
            questions=tuple(map(plain, relation.questions)),
            property=relation.property or name,
            domain=relation.domain or relation.roles[0],
        )
    if faults:
        lines = (f"{path}:{_line(text, n, words)}: {n}: {fault}." for n, words, fault in faults)
        raise KgbuildError("\n".join([*lines, "See docs/classify.md for the format."]))
    return RelationSet(relations, file.language, file.confidence)


class Relations(dict[str, Relation]):
    """Those of several sets, by name."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.set_of: dict[str, RelationSet] = {}
        self.paths = list(paths)
        for path in self.paths:
            found = _read(path, self)
            self.update(found.relations)
            self.set_of |= dict.fromkeys(found.relations, found)

    def asked_in(self, language: str) -> list[str]:
        return [name for name in self if self.set_of[name].language in (None, language)]

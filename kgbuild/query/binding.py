"""Gives a query's variables their values, as RDF terms, so that a value is never read as code."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, Store

from kgbuild.errors import KgbuildError
from kgbuild.query.shortcuts import LANGUAGES, shortcuts
from kgbuild.vocabulary import PREFIXES, base_of, expand

_TOKEN = re.compile(
    r"""\"\"\"(?:\\.|[^\\])*?\"\"\"|'{3}(?:\\.|[^\\])*?'{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'
    |<(?![?$=])[^<>"{}\s]*>|\#[^\n]*|[?$]\w+|[\w:-]+|[{}()]""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN_GROUP = re.compile(r"\s*\{(?:(?!filter|bind)[\w\s?$:/|^*+();,.-])*\}", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_QUOTED = re.compile(r'"(.*)"(?:@([a-z]+))?', re.DOTALL)
_LABEL, _OTHER_LABEL = NamedNode(expand("rdfs:label")), NamedNode(expand("skos:altLabel"))


class _Use(NamedTuple):
    """One place where a variable stands."""

    kind: str
    """`required` or `optional` where WHERE gives it a value, `result` where an outer or inner
    SELECT does, `read` where an expression only reads it, and `listed` elsewhere."""
    start: int
    end: int


def tokens_of(sparql: str) -> list[str]:
    """Its words, names, strings and brackets."""
    return [token for token in _TOKEN.findall(sparql) if token[0] != "#"]


def _kind(brackets: list[str], is_assigned: bool) -> str:
    if "exists" in brackets or (brackets[-1:] == ["("] and not is_assigned):
        return "read"
    if "select" in brackets or (is_assigned and "{" not in brackets):
        return "result"
    return "required" if brackets == ["{"] else "optional" if "{" in brackets else "listed"


def _scan(sparql: str) -> tuple[int, int, dict[str, list[_Use]]]:
    """Where the inside of WHERE starts and ends, and the uses of each variable."""
    start = end = 0
    uses: dict[str, list[_Use]] = {}
    brackets, previous = list[str](), ""
    for match in _TOKEN.finditer(sparql):
        token = match[0].upper()
        if token == "{":
            special = {"EXISTS": "exists", "MINUS": "exists", "CONSTRUCT": "template"}
            brackets.append(special.get(previous, "{"))
            start = start or (match.end() if brackets == ["{"] else 0)
        elif token == "(":
            brackets.append(token)
        elif token == "SELECT" and brackets:
            brackets[-1] = "select"
        elif token in ("}", ")"):
            del brackets[-1:]
            end = end or (match.start() if start and not brackets else 0)
        elif token[0] in "?$":
            use = _Use(_kind(brackets, previous == "AS"), *match.span())
            uses.setdefault(match[0][1:], []).append(use)
        previous = previous if token[0] == "#" else token
    return start, end, uses


def _named(text: str, predicate: NamedNode, index: Store) -> list[Any]:
    names = (Literal(text, language=language) for language in LANGUAGES)
    return [q.subject for name in names for q in index.quads_for_pattern(None, predicate, name)]


def _labels_of(nodes: list[Any], index: Store) -> list[Literal]:
    found = (q.object for node in nodes for q in index.quads_for_pattern(node, _LABEL, None))
    return sorted((label for label in found if isinstance(label, Literal)), key=str)


def _labels(text: str, index: Store) -> list[Literal]:
    """The labels that terms or a class have in the store, given any of their names or spellings."""
    terms = expand(":", base_of(index))
    exact, other = _named(text, _LABEL, index), _named(text, _OTHER_LABEL, index)
    # One abbreviation may stand for a different term in each document.
    found = _labels_of([node for node in exact + other if node.value.startswith(terms)], index)
    if not found:
        from kgbuild.language.keys import local_name  # Sudachi is slow to load, and seldom needed.

        found = _labels_of([NamedNode(terms + local_name(text))], index)
    alike = (x for x in _labels_of(exact or other, index) if x.value.isascii() == text.isascii())
    return found or sorted(alike, key=lambda label: label.value != text)[:1]


def _as_written(text: str, index: Store) -> str:
    """The RDF term that a value spells out, in SPARQL; empty for plain text."""
    prefix, colon, _ = text.partition(":")
    if text.startswith("<") and text.endswith(">"):
        return str(NamedNode(text[1:-1]))
    if colon and prefix in PREFIXES:
        return str(NamedNode(expand(text, base_of(index))))
    if quoted := _QUOTED.fullmatch(text):
        return str(Literal(quoted[1], language=quoted[2]))
    return number if _NUMBER.fullmatch(number := unicodedata.normalize("NFKC", text)) else ""


def _forms(text: str, index: Store) -> list[str]:
    """Each RDF term that a value may mean."""
    if written := _as_written(text, index):
        return [written, str(Literal(text))]
    labels = _labels(text, index)
    forms = [Literal(text), *labels, *(Literal(label.value) for label in labels)]
    return list(dict.fromkeys(map(str, forms)))


def _edited(sparql: str, edits: list[tuple[int, int, str]]) -> str:
    for first, last, new in sorted(edits, reverse=True):
        sparql = sparql[:first] + new + sparql[last:]
    return sparql


def bound(sparql: str, bindings: Mapping[str, object], index: Store) -> str:
    start, end, uses = _scan(sparql)
    edits: list[tuple[int, int, str]] = []
    for key, value in bindings.items():
        name = key.lstrip("?$")
        texts = [*map(str, value)] if isinstance(value, list) else [str(value)]
        kinds = {use.kind for use in uses.get(name, [])}
        is_matched = bool(kinds & {"required", "optional"})
        forms = [*dict.fromkeys(form for t in texts if is_matched for form in _forms(t, index))]
        if is_matched:
            edits += [(start, start, found) for found in shortcuts(sparql, name, forms, index)]
        if "required" in kinds and not any(map(_NUMBER.fullmatch, forms)):
            edits.append((start, start, f" VALUES ?{name} {{ {' '.join(forms)} }} "))
        elif is_matched:
            # VALUES would hand the value to rows where the variable has none, and 30 is not 30.0.
            edits.append((end, end, f" FILTER(?{name} IN ({', '.join(forms)})) "))
        elif "read" in kinds and "result" not in kinds:
            if len(texts) != 1:
                raise KgbuildError(f"?{name} is only read by an expression. Give it one value.")
            term = _as_written(texts[0], index) or str(Literal(texts[0]))
            edits += [(use.start, use.end, f" {term} ") for use in uses[name] if use.kind == "read"]
        elif kinds:
            raise KgbuildError(
                f"?{name} is computed by a SELECT, and cannot be bound. Use a FILTER."
            )
        else:
            raise KgbuildError(
                f"The query has no variable ?{name}. It has: {', '.join(sorted(uses))}."
            )
    return _edited(sparql, edits)


def row_by_row(sparql: str) -> str:
    """Oxigraph may scan the whole store for an OPTIONAL, however few rows there are. LATERAL
    looks it up for each row, and means the same where it has only triple patterns."""
    edits, depth = [], 0
    for match in _TOKEN.finditer(sparql):
        depth += (match[0] == "{") - (match[0] == "}")
        is_optional = depth == 1 and match[0].upper() == "OPTIONAL"
        if is_optional and (plain := _PLAIN_GROUP.match(sparql, match.end())):
            edits.append((match.start(), plain.end(), f"LATERAL {{ OPTIONAL{plain[0]} }}"))
    return _edited(sparql, edits)

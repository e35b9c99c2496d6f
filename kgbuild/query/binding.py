"""Gives a query's variables their values, as RDF terms, so that a value is never read as code."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Store

from kgbuild.errors import KgbuildError
from kgbuild.vocabulary import PREFIXES, expand

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'
    |<[^<>"{}\s]*>|\#[^\n]*|[?$]\w+|[\w:-]+|[{}()]''',
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_LABEL, _OTHER_LABEL = NamedNode(expand("rdfs:label")), NamedNode(expand("skos:altLabel"))
_LANGUAGES = ("ja", "en")


class _Shape(NamedTuple):
    start: int
    end: int
    """Just inside the braces of WHERE."""
    variables: set[str]
    matched: set[str]
    """The variables that stand in a triple pattern."""
    computed: set[str]


def _shape(sparql: str) -> _Shape:
    start, end, variables, matched, computed = 0, 0, set(), set(), set()
    brackets, previous = [], ""
    for match in _TOKEN.finditer(sparql):
        token = match[0]
        if token in ("{", "("):
            brackets.append(token)
            if brackets == ["{"] and previous != "CONSTRUCT":
                start = start or match.end()
        elif token in ("}", ")"):
            if start and brackets == ["{"]:
                end = end or match.start()
            del brackets[-1:]
        elif token[0] in "?$":
            variables.add(token[1:])
            if previous == "AS" and "{" in brackets:
                computed.add(token[1:])
            elif brackets[-1:] == ["{"]:
                matched.add(token[1:])
        previous = previous if token[0] == "#" else token.upper()
    return _Shape(start, end, variables, matched, computed)


def _labels(text: str, index: Store) -> list[Literal]:
    """The label that a term or class has in the store, given any of its names or spellings."""
    names = [Literal(text, language=language) for language in _LANGUAGES]
    if any(next(index.quads_for_pattern(None, _LABEL, name), None) for name in names):
        return names
    nodes = [q.subject for name in names for q in index.quads_for_pattern(None, _OTHER_LABEL, name)]
    if not nodes:
        from kgbuild.language.keys import local_name  # Sudachi is slow to load, and seldom needed.

        nodes = [NamedNode(expand(f":{local_name(text)}"))]
    labels = [quad.object for node in nodes for quad in index.quads_for_pattern(node, _LABEL, None)]
    same_script = (
        x for x in labels if isinstance(x, Literal) and x.value.isascii() == text.isascii()
    )
    return sorted(set(same_script), key=str)[:1]


def _forms(value: object, index: Store, is_compared: bool) -> list[str]:
    """Each RDF term that a typed value may mean, in SPARQL."""
    text = str(value)
    prefix, colon, _ = text.partition(":")
    if text.startswith("<") and text.endswith(">"):
        return [str(NamedNode(text[1:-1]))]
    if colon and prefix in PREFIXES:
        return [str(NamedNode(expand(text)))]
    plain = [text] * bool(_NUMBER.fullmatch(text)) + [str(Literal(text))]
    if not is_compared:  # An expression would give a row for each form.
        return plain[:1]
    labels = _labels(text, index)
    return list(
        dict.fromkeys([*plain, *map(str, labels), *(str(Literal(x.value)) for x in labels)])
    )


def bound(sparql: str, bindings: Mapping[str, object], index: Store) -> str:
    shape, before, after = _shape(sparql), "", ""
    for name, value in bindings.items():
        name = name.lstrip("?$")
        if name not in shape.variables:
            raise KgbuildError(
                f"The query has no variable ?{name}. It has: {', '.join(sorted(shape.variables))}."
            )
        try:
            forms = _forms(value, index, name in shape.matched | shape.computed)
        except ValueError as error:
            raise KgbuildError(f"{name}={value}: not a valid IRI ({error}).") from error
        if name in shape.computed:  # BIND refuses a variable that already has a value.
            after += f" FILTER(?{name} IN ({', '.join(forms)})) "
        else:
            before += f" VALUES ?{name} {{ {' '.join(forms)} }} "
    patterns = sparql[shape.start : shape.end]
    return sparql[: shape.start] + before + patterns + after + sparql[shape.end :]

"""Finds the rows that a binding can match before the query runs, so that it need not make all.

A query offers this in a comment, such as `# Shortcut: ?rule kg:subject/rdfs:label ?subject`.
"""

import re
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from kgbuild.vocabulary import prefixes_of

LANGUAGES = ("ja", "en")
# A path has no braces, so it cannot hide a SERVICE clause from the check.
_SHORTCUT = re.compile(r"^# Shortcut: \?(\w+) ([\w:/|^*+()]+) \?(\w+)\s*$", re.MULTILINE)


def shortcuts(sparql: str, name: str, forms: list[str], index: Store) -> Iterator[str]:
    """VALUES clauses that keep every row in which the variable has one of these forms."""
    if str(Literal("")) in forms:  # What the text leaves unsaid has no triple to start from.
        return
    # A column may show a label without its language.
    values = forms + [f"{form}@{tag}" for form in forms if form[-1] == '"' for tag in LANGUAGES]
    for node, path, variable in _SHORTCUT.findall(sparql):
        if variable == name:
            ways = " UNION ".join(f"{{ ?node {path} {value} }}" for value in dict.fromkeys(values))
            rows = index.query(f"SELECT DISTINCT ?node {{ {ways} }}", prefixes=prefixes_of(index))
            assert isinstance(rows, QuerySolutions)
            found = [row[0] for row in rows]
            if all(isinstance(each, NamedNode) for each in found):
                yield f" VALUES ?{node} {{ {' '.join(map(str, found))} }} "

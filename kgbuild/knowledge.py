"""A store, open for reading."""

from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild import export, query
from kgbuild.query.table import Table
from kgbuild.store.index import open_index

if TYPE_CHECKING:
    import rdflib

DEFAULT_STORE = "kg"


class Graph:
    """The graph in a store, as its last finished build left it."""

    def __init__(self, store: str | Path = DEFAULT_STORE) -> None:
        self.store = Path(store)
        self._index = open_index(self.store, self)

    def query(self, name_or_file_or_sparql: str | Path, /, **bindings: str | float) -> Table:
        """Runs a query. Each keyword gives a variable its value, such as `place="トンネル"`."""
        return query.run(self._index, name_or_file_or_sparql, bindings)

    def export(self, path: str | Path) -> None:
        """Writes the graph in the format that the suffix names."""
        export.export(self._index, Path(path))

    def to_rdflib(self) -> "rdflib.Graph":
        return export.to_rdflib(self._index)

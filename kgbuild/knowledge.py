"""A store, open for reading."""

from collections.abc import Iterable, Iterator
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

from kgbuild import export, query
from kgbuild.export.rdf import to_rdflib
from kgbuild.progress import Progress, quiet
from kgbuild.query.table import Table
from kgbuild.store.index import open_index
from kgbuild.store.manifest import read_manifest
from kgbuild.view import Link, View
from kgbuild.vocabulary import HEADER, base_of

if TYPE_CHECKING:
    import networkx
    import rdflib

    from kgbuild.answer.answerer import Answerer
    from kgbuild.answer.verdict import Answer
    from kgbuild.check.finding import Report
    from kgbuild.diff.changes import Diff
    from kgbuild.push.target import Auth
    from kgbuild.push.upload import Pushed

DEFAULT_STORE = "kg"
ANSWERER = "answerer"


class _Reader:
    """Keeps an index from being deleted, for a graph and its copies."""


class Graph:
    """The graph in a store, as its last finished build left it."""

    def __init__(self, store: str | Path = DEFAULT_STORE, *, allow_service: bool = False) -> None:
        """With `allow_service`, a query's SERVICE clauses may ask other servers."""
        self.store, self._allow_service = Path(store), allow_service
        self._build, self._reader = read_manifest(self.store).index, _Reader()
        self._index = open_index(self.store, self._reader)
        self._answerers: dict[object, Answerer] = {}

    def query(
        self, name_or_file_or_sparql: str | Path, /, **bindings: str | float | list[str]
    ) -> Table:
        """Runs a query. Each keyword gives a variable its value, such as `place="トンネル"`,
        or a list of values."""
        return query.run(self._index, name_or_file_or_sparql, bindings, self._allow_service)

    def ask(
        self, statement: str, *, pipeline: str | Path = ANSWERER, model: str | Path | None = None
    ) -> Answer:
        """Whether a statement is true by the store's rules, with the reason and the evidence."""
        return next(self.ask_all([statement], pipeline=pipeline, model=model))

    def ask_all(
        self,
        statements: Iterable[str],
        *,
        pipeline: str | Path = ANSWERER,
        model: str | Path | None = None,
        progress: Progress = quiet,
    ) -> Iterator[Answer]:
        """Answers each statement in turn. The first call loads the models."""
        from kgbuild.answer.answerer import Answerer
        from kgbuild.answer.claims import checked

        statements = list(statements)
        texts = list(map(checked, statements))
        if statements and (pipeline, model) not in self._answerers:
            answerer = Answerer(self.store, self._latest().query, pipeline, model, progress)
            self._answerers[pipeline, model] = answerer
        return (
            self._answerers[pipeline, model].answers(statements, texts) if statements else iter(())
        )

    def export(self, path: str | Path, *, light: bool = False, inferred: bool = False) -> None:
        """Writes the graph in the format that the suffix names. `light` leaves provenance out,
        and `inferred` adds the subclass links that the reasoner finds."""
        export.export(
            self.store, self.view(), Path(path), light, self._inferred if inferred else None
        )

    def push(
        self,
        url: str,
        *,
        graph: str | None = None,
        replace: bool = False,
        auth: Auth = None,
        allow_http: bool = False,
        light: bool = False,
        inferred: bool = False,
        progress: Progress = quiet,
    ) -> Pushed:
        """Uploads the RDF export to a Graph Store endpoint, as `graph` (an IRI, or "default") or
        under its own IRI. Data there that this store did not push is kept, unless `replace`.
        `auth` is a user and a password, or a bearer token."""
        from kgbuild.push.target import target
        from kgbuild.push.upload import upload

        where = target(url, graph, base_of(self._index) + HEADER, auth, allow_http)
        triples = export.triples(self.view(), light, self._inferred() if inferred else [])
        return upload(triples, len(self._index), self.store, where, replace, progress)

    def to_rdflib(self) -> rdflib.Graph:
        return to_rdflib(self.view())

    def to_networkx(self, *, light: bool = False, inferred: bool = False) -> networkx.MultiDiGraph:
        """Terms and rules as nodes, and relations as edges that keep their rule's modality."""
        from kgbuild.export.network import to_networkx

        return to_networkx(self.view(), light, self._inferred() if inferred else [])

    def check(self) -> Report:
        """Looks for contradictions, malformed facts and rules that conflict."""
        from kgbuild.check import check

        return check(self.view())

    def diff(self, new: Graph) -> Diff:
        """The rules that `new` adds to this graph, removes from it and changes."""
        from kgbuild.diff.matching import compare

        return compare(self.view(), new.view())

    def _repr_html_(self) -> str:
        from kgbuild.pages import render

        [summary] = self.query("summary")
        return render(
            "notebook/graph.html", store=self.store, summary=summary, table=self.query("documents")
        )

    def view(self) -> View:
        """The graph as plain values, by direct lookups."""
        return View(self._index)

    def _latest(self) -> Graph:
        """For an answerer, which reads the text only now. A copy, so that neither keeps the
        other alive."""
        if read_manifest(self.store).index != self._build:
            return Graph(self.store)
        latest = copy(self)
        latest._answerers = {}
        return latest

    def _inferred(self) -> list[Link]:
        from kgbuild.check.logic import inferred_links

        return inferred_links(self.view())

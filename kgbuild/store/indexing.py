"""Brings an index up to date. A first build is the same change, made to an empty index."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec
from pyoxigraph import Store

from kgbuild import resources
from kgbuild.graph.background import background
from kgbuild.graph.blocks import block, document_blocks
from kgbuild.graph.corrections import merges
from kgbuild.graph.facts import DocumentGraph
from kgbuild.graph.iris import Iris
from kgbuild.graph.names import Names, NamesFile
from kgbuild.graph.nodes import describe, node
from kgbuild.graph.parts import Numbering, Parts, Targets
from kgbuild.graph.scope import Scope
from kgbuild.language.keys import digest, local_name
from kgbuild.store.ledger import FILE, Ledger, encode
from kgbuild.store.manifest import INDEX, Manifest
from kgbuild.store.objects import Objects
from kgbuild.store.settling import Settlement
from kgbuild.store.triples import Triples


class Update:
    """Makes the graph that `ledger` describes into that of `manifest`."""

    def __init__(self, store: Path, manifest: Manifest, ledger: Ledger) -> None:
        self.objects, self.manifest, self.ledger = Objects(store), manifest, ledger
        self.ontology, self.names = self.objects.ontology(manifest), self.objects.names(manifest)
        self.iris = Iris(manifest.base)
        self.settlement = Settlement(ledger, self.ontology, self.names, self.iris)
        self.has_new_numbers = False
        self._last: Scope | None = None

    def scope(self, name: str) -> Scope:
        """One document is in memory at a time."""
        if not self._last or self._last.document != name:
            self._last = None
            annotation = self.objects.annotation(name, self.manifest.documents[name])
            self._last = Scope(name, annotation, self.settlement.terms)
        return self._last

    def renamed(self) -> set[str]:
        old = msgspec.json.decode(self.ledger.state("names") or "{}", type=NamesFile)
        self.ledger.put("state", [("names", msgspec.json.encode(self.names.file))])
        return self.names.differences(Names(old))

    def changed(self, renamed: set[str]) -> set[str]:
        """The documents that have come, gone or changed, or that use one of these keys."""
        old = self.ledger.rows("SELECT name, version FROM documents")
        new = {(name, entry.annotation) for name, entry in self.manifest.documents.items()}
        spelt = self.ledger.execute("SELECT name, spelt FROM documents") if renamed else ()
        using = {name for name, keys in spelt if not renamed.isdisjoint(keys.split())}
        return using | {name for name, _ in new ^ set(old)}

    def read(self, name: str) -> None:
        ledger, columns = self.ledger, "own_names, numbering, targets"
        found = ledger.rows(f"SELECT {columns} FROM documents WHERE name = ?", name)
        old_names, old_numbering, targets = found[0] if found else (None, None, None)
        concepts, own_names, numbering = {}, None, None
        if entry := self.manifest.documents.get(name):
            concepts = (scope := self.scope(name)).concepts()
            own_names, numbering = (
                " ".join(sorted(scope.own_names)),
                encode(Numbering.of(scope.annotation)),
            )
            spelt = " ".join(set(map(local_name, scope.labels)))
            ledger.put(
                "documents", [(name, entry.annotation, own_names, numbering, targets, spelt)]
            )
        else:
            ledger.rows("DELETE FROM documents WHERE name = ?", name)
        self.settlement.tell(name, concepts, own_names != old_names)
        self.has_new_numbers |= numbering != old_numbering

    def cite(self) -> Iterator[str]:
        """Follows the references between documents. Yields those where one leads elsewhere now."""
        rows = self.ledger.rows("SELECT name, numbering, targets FROM documents")
        parts = Parts({name: msgspec.json.decode(data, type=Numbering) for name, data, _ in rows})
        for name, _, old in rows:
            if (new := encode(parts.targets(name))) != old:
                self.ledger.rows("UPDATE documents SET targets = ? WHERE name = ?", new, name)
                yield name

    def graph(self, name: str) -> DocumentGraph:
        data = self.ledger.one("SELECT targets FROM documents WHERE name = ?", name)
        targets = msgspec.json.decode(data, type=Targets)
        return DocumentGraph(self.scope(name), self.settlement.label, targets)

    def write(self, index: Store) -> None:
        fixed = background(self.ontology, self.iris)
        if not self.ledger.state("names"):  # Nothing is written yet.
            index.extend(fixed)
        renamed = self.renamed()
        for name in sorted(documents := self.changed(renamed)):
            self.read(name)
        last = self._last and self._last.document
        documents |= self.settlement.settle(renamed)
        documents.update(self.cite() if self.has_new_numbers else ())
        triples = Triples(index, self.ledger, self.iris, fixed)
        for name in sorted(documents, key=lambda name: (name != last, name)):
            blocks = document_blocks(self.graph(name)) if name in self.manifest.documents else {}
            triples.replace(self.iris.document(name), blocks)
        for iri, lines in self.settlement.classes():
            triples.replace(iri, block(lines))
        count = self.ledger.one("SELECT COUNT(*) FROM terms")
        header = describe(node(self.iris.graph), termCount=count)
        triples.replace(self.iris.graph, block([header]) | block(merges(self.settlement.terms)))
        triples.finish()


def index_in_memory(store: Path, manifest: Manifest) -> Store:
    with closing(Ledger()) as ledger:
        Update(store, manifest, ledger).write(index := Store())
    return index


def _setup(manifest: Manifest) -> str:
    """What every triple may depend on. When this changes, the index starts from nothing."""
    ontologies = sorted(manifest.ontologies.items())
    return digest(repr((resources.code(), manifest.base, manifest.backbone, ontologies)))


def _resumed(store: Path, manifest: Manifest, name: str) -> Ledger | None:
    """Copies the index under a new name, by hard links, if the ledger describes it."""
    with suppress(sqlite3.Error):
        ledger = Ledger(store / FILE)
        with suppress(sqlite3.Error, OSError, RuntimeError):
            if (ledger.state("index"), ledger.state("setup")) == (manifest.index, _setup(manifest)):
                Store.read_only(str(store / manifest.index)).backup(store / name)
                return ledger
        ledger.close()
    return None


def _made(store: Path, manifest: Manifest, may_resume: bool = True) -> tuple[str, Ledger]:
    name = f"{INDEX}{uuid.uuid4().hex[:12]}"
    if not (resumed := _resumed(store, manifest, name) if may_resume else None):
        for path in store.glob(f"{FILE}*"):
            path.unlink()
    ledger = resumed or Ledger(store / FILE)
    try:
        Update(store, manifest, ledger).write(index := Store(store / name))
        index.flush()
        ledger.put("state", [("index", name), ("setup", _setup(manifest))])
    except BaseException as error:
        ledger.close()
        is_damaged = type(error) in (RuntimeError, sqlite3.DatabaseError)
        if not (resumed and is_damaged):
            raise
        return _made(store, manifest, may_resume=False)
    return name, ledger


@contextmanager
def new_index(store: Path, manifest: Manifest) -> Iterator[str]:
    """The name of an index of `manifest`, for the caller to publish. A reader may be in the old
    one, which never changes. If the ledger misses the publication, the next index starts anew."""
    try:
        name, ledger = _made(store, manifest)
    except sqlite3.OperationalError as error:
        raise OSError(str(error)) from error
    with closing(ledger):
        yield name
        with suppress(sqlite3.OperationalError):
            ledger.commit()

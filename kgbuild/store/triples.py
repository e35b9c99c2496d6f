"""Replaces blocks of triples in an index."""

import zlib
from collections.abc import Container

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, Store

from kgbuild.graph.blocks import Blocks
from kgbuild.graph.iris import Iris
from kgbuild.graph.nodes import quads
from kgbuild.store.ledger import Ledger

BATCH = 10_000_000
"""The characters of Turtle that are written at once. This sets the memory that indexing needs."""
FEW = 500_000
"""Up to here, lines go in as a transaction: a bulk load always makes files of its own."""
_GRAPH = DefaultGraph()


class Triples:
    def __init__(self, index: Store, ledger: Ledger, iris: Iris, fixed: Container[Quad]) -> None:
        """The `fixed` triples stay, even where a block has said the same."""
        self._index, self._ledger, self._iris, self._fixed = index, ledger, iris, fixed
        self._lines: list[str] = []
        self._size = self._batches = self._added = 0
        self._declared: set[NamedNode] = set()
        """The kinds and types that have lost a user."""

    def replace(self, owner: str, blocks: Blocks) -> None:
        """Makes these the blocks of a document or a term."""
        held = dict(self._ledger.rows("SELECT digest, rowid FROM blocks WHERE owner = ?", owner))
        for digest in held.keys() - blocks.keys():
            self._remove(held[digest])
        for digest in (digest for digest in blocks if digest not in held):
            lines = list(blocks[digest]())
            subjects = " ".join([line[: line.index(" ")] for line in lines])
            self._ledger.put("blocks", [(owner, digest, zlib.compress(subjects.encode(), 1))])
            self._added += 1
            self._lines += lines
            self._size += sum(map(len, lines))
            if self._size > BATCH:
                self._write()

    def _remove(self, row: int) -> None:
        subjects = self._ledger.one("SELECT subjects FROM blocks WHERE rowid = ?", row)
        self._ledger.rows("DELETE FROM blocks WHERE rowid = ?", row)
        for name in set(zlib.decompress(subjects).decode().split(" ")):
            if name.startswith("_:"):
                self._forget(BlankNode(name[2:]))
            elif name.startswith(self._iris.declared, 1):
                self._declared.add(NamedNode(name[1:-1]))
            else:
                self._forget(NamedNode(name[1:-1]))

    def _forget(self, subject: NamedNode | BlankNode) -> None:
        for quad in self._index.quads_for_pattern(subject, None, None, _GRAPH):
            if quad not in self._fixed:
                self._index.remove(quad)

    def _write(self) -> None:
        extend = self._index.extend if self._size < FEW else self._index.bulk_extend
        extend(quads("".join(self._lines)))
        self._lines, self._size, self._batches = [], 0, self._batches + 1

    def finish(self) -> None:
        self._write()
        for node in self._declared:
            if next(self._index.quads_for_pattern(None, None, node, _GRAPH), None) is None:
                self._forget(node)
        # Left unmerged, the batches' files would slow every query and every later change.
        if self._batches > 1 and 4 * self._added > self._ledger.one("SELECT COUNT(*) FROM blocks"):
            self._index.optimize()

"""`pushed/`: an empty file for each graph that a store has sent, named by its size and digest.

By these a push tells its own earlier upload, which it may replace, from anyone else's data.
"""

import logging
from collections.abc import Iterable
from hashlib import blake2b
from itertools import islice
from pathlib import Path

from pyoxigraph import BlankNode, Literal, Quad, Triple

from kgbuild.view import Node, iri

log = logging.getLogger(__name__)


def _lasting(node: Node) -> str:
    """Servers rename blank nodes, and respell language tags, numbers and dates."""
    if isinstance(node, Literal):
        return node.value if node.language or node.datatype == iri("xsd:string") else ""
    return "" if isinstance(node, BlankNode) else str(node)


class Receipt:
    """The same for the same triples in any order."""

    def __init__(self) -> None:
        self.count = self._sum = 0

    def add(self, triples: Iterable[Triple | Quad]) -> None:
        for t in triples:
            line = f"{_lasting(t.subject)} {t.predicate} {_lasting(t.object)}"
            self._sum += int.from_bytes(blake2b(line.encode(), digest_size=8).digest())
            self.count += 1

    def __str__(self) -> str:
        return f"{self.count}-{self._sum:x}"


class Receipts:
    def __init__(self, store: Path) -> None:
        self.folder = store / "pushed"

    def keep(self, receipt: Receipt) -> None:
        try:
            self.folder.mkdir(exist_ok=True)
            (self.folder / str(receipt)).touch()
        except OSError as error:
            log.warning("%s: %s. The next push will need --replace.", self.folder, error.strerror)

    def cover(self, triples: Iterable[Quad]) -> bool:
        """Whether replacing these loses nothing. Of a larger graph, only the start is read."""
        counts = (path.name.partition("-")[0] for path in self.folder.glob("*"))
        receipt = Receipt()
        receipt.add(islice(triples, 1 + max(map(int, filter(str.isdecimal, counts)), default=0)))
        return not receipt.count or (self.folder / str(receipt)).exists()

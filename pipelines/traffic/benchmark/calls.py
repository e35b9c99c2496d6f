"""What is timed inside a process: `python calls.py FUNCTION ARGUMENT...` prints JSON."""

import json
import re
import signal
import sys
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from timing import MARKED, STATEMENTS, edited, timed, typical

import kgbuild
from kgbuild.query import named_queries


def _first_and_warm(work: Callable[[], object]) -> list[float]:
    return [timed(work), typical(work)]


def query(store: str) -> float:
    graph = kgbuild.Graph(store)
    return typical(lambda: list(graph.query("rules")))


def ask(store: str) -> list[float]:
    graph = kgbuild.Graph(store)
    return _first_and_warm(lambda: graph.ask(next(STATEMENTS)))


def classify() -> list[float]:
    sentences = cycle(sentence.replace("following", "next") for sentence in MARKED)
    one = _first_and_warm(lambda: kgbuild.classify(next(sentences)))
    return [*one, timed(lambda: list(kgbuild.classify_all(MARKED)))]


def export(store: str, path: str) -> float:
    return typical(lambda: kgbuild.Graph(store).export(path))


def check(store: str) -> float:
    return typical(lambda: kgbuild.Graph(store).check())


def update(store: str, document: str) -> list[float]:
    return _first_and_warm(lambda: kgbuild.build(edited(Path(document)), store))


def sentences(text: str) -> list[str]:
    """As a build reads them, so that the peers need not split or clean the text."""
    from kgbuild.read import parse
    from kgbuild.read.sources import find_sources

    documents = (parse(each.text(), each.path.name) for each in find_sources([Path(text)])[0])
    return [sentence.text.plain for document in documents for sentence in document.sentences]


class _Late(BaseException):
    """rdflib takes an ordinary exception for a filter's being false."""


def _stop(*arguments: object) -> None:
    raise _Late


def queries(store: str, limit: str) -> list[tuple[str, int, float, int | None, float]]:
    """Each query's name, then its rows and seconds on each store. Late ones have no rows."""
    from rdflib.util import from_n3

    graph = kgbuild.Graph(store)
    prefixes, theirs = graph.view().prefixes, graph.to_rdflib()
    list(theirs.query("ASK {}"))  # It builds its parser at the first query.
    signal.signal(signal.SIGALRM, _stop)

    def compare(name: str, sparql: str) -> tuple[str, int, float, int | None, float]:
        bindings = dict(re.findall(r"--bind (\w+)=(\w+)", sparql)[:1])  # Its comment's example.
        ours = typical(lambda: list(graph.query(name, **bindings)))
        # rdflib is handed the label that kgbuild finds for a name such as 原付.
        rows = graph.query(name, **bindings)
        first = dict(zip(rows.columns, rows.terms[0], strict=True)) if rows else {}
        labels = {key: from_n3(str(first.get(key, f'"{v}"@ja'))) for key, v in bindings.items()}
        signal.setitimer(signal.ITIMER_REAL, float(limit))
        try:
            start = time.perf_counter()
            count = len(theirs.query(sparql, initNs=prefixes, initBindings=labels))
            signal.setitimer(signal.ITIMER_REAL, 0)
        except _Late:
            return name, len(rows), ours, None, float(limit)
        return name, len(rows), ours, count, time.perf_counter() - start

    return [compare(name, path.read_text("utf-8")) for name, path in named_queries().items()]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))

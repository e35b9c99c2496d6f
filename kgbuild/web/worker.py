"""A process that runs users' queries one by one. Oxigraph cannot stop a query, but the server
can kill this."""

import io
import os
import signal
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import Any

import mimeparse
import msgspec
import psutil
from pyoxigraph import NamedNode, QueryResultsFormat, QueryTriples

from kgbuild import query
from kgbuild.errors import KgbuildError
from kgbuild.export import rdf
from kgbuild.query.formats import WRITERS
from kgbuild.view import View
from kgbuild.web.jobs import Cell, Job, Limits, Reply, Rows
from kgbuild.web.latest import Latest

SHOWN_ROWS, SHOWN_CHARACTERS = 200, 10_000
# Where a client takes several as gladly, the last one wins.
TABLES = {
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "text/csv": QueryResultsFormat.CSV,
    "application/xml": QueryResultsFormat.XML,
    "application/json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "application/sparql-results+json": QueryResultsFormat.JSON,
}
GRAPHS = {
    "application/ld+json": ".jsonld",
    "application/rdf+xml": ".rdf",
    "application/n-triples": ".nt",
    "text/turtle": ".ttl",
}
_DOWNLOADS = {"json": "application/sparql-results+json", "ttl": "text/turtle"}


class TooLarge(Exception):
    pass


class Output(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self.limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self.limit:
            raise TooLarge
        return super().write(data)


def _cell(term: Any, view: View) -> Cell:
    if isinstance(term, NamedNode):
        return Cell(view.short(term), is_name=any(view.triples(term)))
    text = "" if term is None else getattr(term, "value", str(term))
    return Cell(text[:SHOWN_CHARACTERS] + "…" * (len(text) > SHOWN_CHARACTERS))


def _write(job: Job, result: Any, view: View, out: Output) -> str:
    """Returns the media type, or nothing if the client takes none that fits."""
    is_graph = isinstance(result, QueryTriples)
    if job.shape == "screen":
        table = query.streamed(result, view.prefixes)
        terms = iter(table.terms)
        rows = [[_cell(term, view) for term in row] for row in islice(terms, SHOWN_ROWS)]
        total = len(rows) + sum(1 for _ in terms)
        out.write(msgspec.json.encode(Rows(list(table.columns), rows, total, is_graph)))
        return "application/json"
    if job.shape in ("csv", "tsv"):
        # Excel needs the byte order mark to take the text for UTF-8.
        text = io.TextIOWrapper(out, "utf-8-sig", newline="")
        WRITERS[job.shape](query.streamed(result, view.prefixes), text)
        text.detach()
        return "text/csv" if job.shape == "csv" else "text/tab-separated-values"
    offered: Any = GRAPHS if is_graph else TABLES
    chosen = mimeparse.best_match(offered, _DOWNLOADS.get(job.shape) or job.accept.lower() or "*/*")
    if chosen and is_graph:
        rdf.write(rdf.in_order(result), Path(f"result{GRAPHS[chosen]}"), view.prefixes, out)
    elif chosen:
        result.serialize(out, TABLES[chosen])
    return str(chosen)


def reply(job: Job, view: View, limits: Limits) -> Reply:
    out = Output(limits.result_bytes)
    graphs = job.default_graphs if job.default_graphs or job.named_graphs else None
    try:
        with query.solving(view.index, job.sparql, job.bindings, graphs=graphs) as result:
            media_type = _write(job, result, view, out)
    except TooLarge:
        size = f"{limits.result_bytes / 1e6:g} MB"
        return Reply.error(503, f"The result is over the limit of {size}. Add a LIMIT.")
    if not media_type:
        offered = ", ".join(GRAPHS if isinstance(result, QueryTriples) else TABLES)
        return Reply.error(406, f"This result can be had as {offered}. Accept one of them.")
    return Reply(
        200, media_type + "; charset=utf-8" * media_type.startswith("text/"), out.getvalue()
    )


def _end_with(server: psutil.Process) -> None:
    """A server that is killed cannot stop the query that is running."""
    with suppress(psutil.Error):
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def main(store: str, encoded_limits: str, server: str) -> None:
    Thread(target=_end_with, args=[psutil.Process(int(server))], daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle.
    limits = msgspec.json.decode(encoded_limits, type=Limits)
    latest = Latest(Path(store), lambda graph: (graph, graph.view()))
    sys.stdout.buffer.write(b"\n")
    sys.stdout.buffer.flush()
    for line in sys.stdin.buffer:
        try:
            answer = reply(msgspec.json.decode(line, type=Job), latest()[1], limits)
        except KgbuildError as error:
            answer = Reply.error(400, str(error))
        data = msgspec.msgpack.encode(answer)
        sys.stdout.buffer.writelines([len(data).to_bytes(8), data])
        sys.stdout.buffer.flush()
        del answer, data


if __name__ == "__main__":
    main(*sys.argv[1:])

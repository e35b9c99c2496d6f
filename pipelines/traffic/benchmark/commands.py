"""The sections that time one job through the command line, the API and HTTP."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import httpx
from bench import Bench, Store, call, kgbuild, serving
from tables import table
from timing import MARKED, STATEMENTS, edited, timed, typical

QUERIES = Path(__file__).parents[3] / "queries"


def _each_store(
    bench: Bench, columns: Sequence[str], measure: Callable[[Store], Iterable[float]]
) -> None:
    rows = ([name, *measure(store)] for name, store in bench.stores.items())
    table(["Store", *(f"{column}, s" for column in columns)], rows)


def _sparql(store: Store, query: str) -> float:
    def send(client: httpx.Client, query: str) -> None:
        client.post("/sparql", data={"query": query}).raise_for_status()

    with serving(store.folder) as client:
        send(client, "ASK {}")  # It starts a worker.
        return typical(lambda: send(client, query))


def cold_ask(store: Path) -> list[float]:
    """The command's first run on a store, which indexes the passages, and a later one."""

    def work() -> None:
        kgbuild("ask", next(STATEMENTS), "--store", store)

    return [timed(work), typical(work)]


def changing(store: Store) -> float:
    return typical(lambda: kgbuild("build", edited(store.document), "--store", store.folder))


def query(bench: Bench) -> None:
    """Every row of `query rules`."""

    def measure(store: Store) -> Iterable[float]:
        yield typical(lambda: kgbuild("query", "rules", "--format=csv", "--store", store.folder))
        yield call("query", store.folder)
        yield _sparql(store, (QUERIES / "rules.rq").read_text("utf-8"))

    _each_store(bench, ["Command", "API", "HTTP"], measure)


def ask(bench: Bench) -> None:
    """One true/false statement. A store's first also indexes its passages."""

    def measure(store: Store) -> Iterable[float]:
        first, cold = cold_ask(store.folder)
        bench.target(f"A cold `ask` of the {store.folder.name} store", cold, " s", most=5)
        yield from [first, cold, *call("ask", store.folder)]
        with serving(store.folder) as client:

            def work() -> None:
                client.post("/api/ask", json={"statement": next(STATEMENTS)}).raise_for_status()

            yield from [timed(work), typical(work)]

    ways = [f"{way} {state}" for way in ("API", "HTTP") for state in ("cold", "warm")]
    _each_store(bench, ["Store's first", "Command", *ways], measure)


def classify(bench: Bench) -> None:
    """The relation between two terms. Each API call loads the model; the server has none."""
    (file := bench.folder / "marked.txt").write_text("\n".join(MARKED))
    kgbuild("classify", MARKED[0])  # Fills its cache.
    cold, warm, many = call("classify")
    rows = [
        [1, typical(lambda: kgbuild("classify", MARKED[0])), cold, warm],
        [len(MARKED), typical(lambda: kgbuild("classify", "--file", file)), "", many],
    ]
    table(["Sentences", "Command, s", "API cold, s", "API again, s"], rows)


def export(bench: Bench) -> None:
    """The whole graph as Turtle; over HTTP, by CONSTRUCT."""
    file = bench.folder / "export.ttl"

    def measure(store: Store) -> Iterable[float]:
        yield typical(lambda: kgbuild("export", "-o", file, "--store", store.folder))
        yield call("export", store.folder, file)
        yield _sparql(store, "CONSTRUCT WHERE { ?s ?p ?o }")

    _each_store(bench, ["Command", "API", "HTTP"], measure)


def check(bench: Bench) -> None:
    """The reasoner and the quality report. The server has no such call."""

    def measure(store: Store) -> Iterable[float]:
        yield typical(lambda: kgbuild("check", "--store", store.folder, statuses=(0, 1)))
        yield call("check", store.folder)

    _each_store(bench, ["Command", "API"], measure)


def update(bench: Bench) -> None:
    """A build after the same short document has changed. The server has no such call."""
    columns = ["Command", "API cold", "API warm"]
    _each_store(bench, columns, lambda store: [changing(store), *call("update", *store)])

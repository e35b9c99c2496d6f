"""Times each screen of the workbench, then lets 16 clients query it at once.

    python pipelines/traffic/serving.py STORE [SECONDS]

STORE is built from the 教則 and the three statutes, and is only read. The load lasts 60 seconds
unless SECONDS says otherwise. The exit status is 1 if any request failed.
"""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median, quantiles

import httpx

import kgbuild
from kgbuild.query import named_queries

CLIENTS = 16
TERMS = ["車両", "運転者", "駐車", "道路", "自動車", "交差点", "公安委員会", "追越"]
PLACES = ["トンネル", "交差点", "踏切", "横断歩道", "高速道路"]
QUERIES = [
    *(f"SELECT * {{ ?rule kg:place :{p} ; kg:action ?a ; kg:modality ?m }}" for p in PLACES),
    *(f"DESCRIBE :{term}" for term in TERMS[:3]),
    "ASK { :自動車 rdfs:subClassOf+ kg:Mover }",
    named_queries()["places"].read_text("utf-8"),
]
STATEMENTS = ["トンネルの中で駐車してもよい。", "踏切の手前では一時停止しなければならない。"]


def screens(store: str) -> dict[str, tuple[str, list[dict[str, object]]]]:
    """Each screen's path, and requests that differ from each other."""
    places = [(r["document"], r["start"]) for r in kgbuild.Graph(store).query("rules")]
    spread = places[:: max(len(places) // 30, 1)]
    forbidden = named_queries()["forbidden"].read_text("utf-8")
    return {
        "Documents": ("/", [{}] * 3),
        "Read": ("/read", [{"document": name, "at": start} for name, start in spread]),
        "Search": ("/explore", [{"q": word} for word in ["", "車", *TERMS]]),
        "Term": ("/term", [{"id": f":{term}"} for term in TERMS]),
        "Rules": ("/rules", [{}, {"subject": "原付"}, *({"place": place} for place in PLACES)]),
        "Query": (
            "/query",
            [{"query": forbidden, "variable": "place", "value": p} for p in PLACES],
        ),
        "Correct": ("/correct", [{"n": n} for n in range(0, 100, 10)]),
        "Ask, with the models loaded": ("/ask", [{"statement": text} for text in STATEMENTS]),
    }


def timed(client: httpx.Client, path: str, parameters: dict[str, object]) -> tuple[float, bool]:
    start = time.perf_counter()
    try:
        is_ok = client.get(path, params=parameters).status_code == 200
    except httpx.TransportError:
        is_ok = False
    return 1000 * (time.perf_counter() - start), is_ok


def load(url: str, number: int, until: float) -> list[tuple[float, bool]]:
    queries, results = cycle(QUERIES[number % len(QUERIES) :] + QUERIES), []
    with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        while time.monotonic() < until:
            results.append(timed(client, "/sparql", {"query": next(queries)}))
    return results


def measure(url: str, store: str, seconds: float) -> int:
    failures = 0
    print("| Screen | Requests | Median, ms | Slowest, ms | Errors |\n|---|---|---|---|---|")
    with httpx.Client(base_url=url, timeout=600, trust_env=False) as client:
        for name, (path, requests) in screens(store).items():
            if path == "/ask":  # Loads the models.
                client.get(path, params={"statement": "車は止まらなければならない。"})
            times, oks = zip(*(timed(client, path, each) for each in requests), strict=True)
            failures += (errors := oks.count(False))
            print(f"| {name} | {len(times)} | {median(times):.0f} | {max(times):.0f} | {errors} |")
    with ThreadPoolExecutor(CLIENTS) as pool:
        until = time.monotonic() + seconds
        found = pool.map(lambda number: load(url, number, until), range(CLIENTS))
        times, oks = zip(*(result for results in found for result in results), strict=True)
    print(
        f"\n{CLIENTS} clients for {seconds:g} s: {len(times):,} queries, "
        f"{oks.count(False)} errors, "
        f"median {median(times):.0f} ms, 99th percentile {quantiles(times, n=100)[-1]:.0f} ms."
    )
    return failures + oks.count(False)


def main(store: str, seconds: str = "60") -> None:
    line = [sys.executable, "-m", "kgbuild", "serve", "--store", store, "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            for message in server.stderr:
                if url := re.search(r"http://[\d.:]+", message):
                    sys.exit(bool(measure(url[0], store, float(seconds))))
                print(message, end="", file=sys.stderr)
            sys.exit(1)
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])

"""What reaches a SPARQL endpoint, which is a mock on the loopback interface."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from kgbuild import Graph, KgbuildError

ANSWER = {
    "head": {"vars": ["x"]},
    "results": {"bindings": [{"x": {"type": "literal", "value": "remote"}}]},
}


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(self.rfile.read(int(self.headers["Content-Length"] or 0)))
        body = json.dumps(ANSWER).encode()
        self.send_response(200 if self.path == "/sparql" else 500)
        self.send_header("Content-Type", "application/sparql-results+json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST


@pytest.fixture
def endpoint():
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/sparql"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * { SERVICE <URL> { ?x ?p ?o } }", "--allow-service"),
        ("ASK { service<URL>{ ?x ?p ?o } }", "--allow-service"),
        ("ASK { SERVICE SILENT <URL> { ?x ?p ?o } }", "--allow-service"),
        ("ASK { VALUES ?u { <URL> } SERVICE ?u { ?x ?p ?o } }", "--allow-service"),
        ("ASK { FILTER EXISTS { SERVICE # why\n <URL> { ?x ?p ?o } } }", "--allow-service"),
        ("ASK { \\u0053ERVICE <URL> { ?x ?p ?o } }", "not a valid SPARQL query"),
        ("LOAD <URL>", "Only SELECT"),
    ],
)
def test_nothing_is_sent_by_default(sample, endpoint, query, message):
    with pytest.raises(KgbuildError, match=message):
        sample.query(query.replace("URL", endpoint.url))
    assert not endpoint.requests


def test_a_graph_or_a_binding_is_never_fetched(sample, endpoint):
    assert not sample.query(f"ASK FROM <{endpoint.url}> {{ ?s ?p ?o }}")
    clause = f'" }} SERVICE <{endpoint.url}> {{ ?s ?p ?o }} #'
    assert not sample.query("forbidden", place=clause)
    assert not endpoint.requests


def test_an_allowed_service_is_asked_once(sample, endpoint, command):
    query = f"SELECT ?x {{ SERVICE <{endpoint.url}> {{ ?x ?p ?o }} }}"
    result = command("query", query, "--store", sample.store, "--allow-service", "--format", "csv")
    assert (result.stdout.split(), len(endpoint.requests)) == (["x", "remote"], 1)


def test_a_failing_service_is_a_plain_error(sample, endpoint, command):
    query = f"SELECT ?x {{ SERVICE <{endpoint.url}/broken> {{ ?x ?p ?o }} }}"
    result = command("query", query, "--store", sample.store, "--allow-service", timeout=60)
    assert result.returncode == 1
    assert "500" in result.stderr
    assert "Traceback" not in result.stderr


def test_allowing_service_allows_no_update(sample, endpoint):
    with pytest.raises(KgbuildError, match="Only SELECT"):
        Graph(sample.store, allow_service=True).query(f"LOAD <{endpoint.url}>")
    assert not endpoint.requests

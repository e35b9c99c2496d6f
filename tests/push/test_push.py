import os
import socket
import subprocess
import sysconfig
import threading
import time
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pyoxigraph
import pytest

from kgbuild import KgbuildError
from kgbuild.push.target import target
from kgbuild.query import named_queries
from kgbuild.vocabulary import PREFIXES

OWN = "https://kgbuild.example/graph"
THEIRS = '<urn:a> <urn:b> "theirs" .\n'
PARKING, STOPPING = "車は、トンネルで駐車してはならない。", "車は、交差点で停車してはならない。"


@pytest.fixture
def server():
    """A real Oxigraph server, empty."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    program = Path(sysconfig.get_path("scripts"), "oxigraph")
    process = subprocess.Popen([program, "serve", "--bind", address], stderr=subprocess.DEVNULL)
    try:
        with httpx.Client(base_url=f"http://{address}", timeout=60) as client:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("/")
                    break
                time.sleep(0.02)
            client.store = f"http://{address}/store"
            yield client
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def mock():
    """A server that has no graph, and answers a PUT with `status` and the credentials it got."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        def do_PUT(self):
            mock.seen.append(self.headers)
            while mock.status < 300 and self.rfile.readline() != b"0\r\n":
                pass
            said = f"\x1b[2J{self.headers['Authorization']} is not hunter2".encode()
            self.send_response(mock.status)
            self.send_header("Content-Type", "text/plain")
            self.send_header("Content-Length", str(len(said)))
            self.send_header("Location", f"{mock.url}/moved?key=1")
            self.end_headers()
            self.wfile.write(said)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.url, mock.seen, mock.status = f"http://127.0.0.1:{mock.server_port}/store", [], 201
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.shutdown()


def held(server, **graph):
    return server.get("/store", params=graph, headers={"Accept": "application/n-triples"}).text


def add(server, **graph):
    kind = {"Content-Type": "application/n-triples"}
    server.post("/store", params=graph, content=THEIRS, headers=kind).raise_for_status()


def test_named_queries_give_the_same_rows_on_the_server(sample, server, tmp_path):
    pushed = sample.push(server.store)
    sample.export(tmp_path / "all.nt")
    assert pushed.triples == held(server, graph=OWN).count("\n") > 10_000
    assert pushed.triples == (tmp_path / "all.nt").read_bytes().count(b"\n")
    prefixes = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in PREFIXES.items())
    for name in ("rules", "taxonomy", "quantities", "mentions"):
        form = {
            "query": prefixes + named_queries()[name].read_text("utf-8"),
            "default-graph-uri": OWN,
        }
        answer = server.post(
            "/query", data=form, headers={"Accept": "application/sparql-results+json"}
        )
        rows = pyoxigraph.parse_query_results(answer.content, pyoxigraph.QueryResultsFormat.JSON)
        assert Counter(map(tuple, rows)) == Counter(sample.query(name).terms) != Counter()


def test_a_second_push_leaves_no_stale_fact_and_other_graphs_alone(graph_of, server):
    add(server, default="")
    add(server, graph="urn:theirs")
    graph_of(PARKING).push(server.store, light=True)
    graph_of(PARKING).push(server.store)
    assert PARKING in held(server, graph=OWN)
    graph_of(STOPPING).push(server.store)
    assert STOPPING in held(server, graph=OWN) and PARKING not in held(server, graph=OWN)
    assert held(server, default="") == held(server, graph="urn:theirs") == THEIRS


@pytest.mark.parametrize("name", ["default", "https://example.org/規則?a=1&b#c"])
def test_what_others_wrote_is_replaced_only_on_request(graph_of, server, name):
    graph, where = graph_of(PARKING), {"default": ""} if name == "default" else {"graph": name}
    for _ in ("before our first push", "beside our triples"):
        add(server, **where)
        with pytest.raises(KgbuildError, match=r"did not push.*--replace"):
            graph.push(server.store, graph=name)
        assert THEIRS in held(server, **where)
        graph.push(server.store, graph=name, replace=True)
        assert THEIRS not in held(server, **where) and PARKING in held(server, **where)


def test_another_store_does_not_overwrite_ours(graph_of, sample, server):
    graph_of(PARKING).push(server.store)
    with pytest.raises(KgbuildError, match="did not push"):
        sample.push(server.store)


def test_a_wrong_url_is_explained(graph_of, server):
    graph = graph_of(PARKING)
    for path in ("/", "/nowhere", "/query", "/update"):
        with pytest.raises(KgbuildError, match="Graph Store endpoint"):
            graph.push(server.store.replace("/store", path))
    with socket.socket() as closed, pytest.raises(KgbuildError, match="server is running"):
        closed.bind(("127.0.0.1", 0))
        graph.push(f"http://127.0.0.1:{closed.getsockname()[1]}/store")


def test_the_command_logs_in_and_streams(graph_of, command, mock):
    graph_of(PARKING)
    result = command(
        "push", mock.url, "--user", "ann", env=os.environ | {"KGBUILD_PUSH_PASSWORD": "合言葉"}
    )
    assert result.stderr.endswith(f" triples to the graph <{OWN}> at {mock.url}.\n")
    command("push", mock.url, env=os.environ | {"KGBUILD_PUSH_TOKEN": "hunter2\n"})
    basic = f"Basic {b64encode('ann:合言葉'.encode()).decode()}"
    assert [headers["Authorization"] for headers in mock.seen] == [basic, "Bearer hunter2"]
    assert mock.seen[0]["Transfer-Encoding"] == "chunked"


def test_credentials_for_this_machine_go_through_no_proxy(graph_of, mock, monkeypatch):
    graph = graph_of(PARKING)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        graph.push(mock.url, auth="hunter2")
    assert mock.seen[0]["Authorization"] == "Bearer hunter2"


def test_bad_settings_in_the_environment_are_named(graph_of, mock, monkeypatch, tmp_path):
    graph = graph_of(PARKING)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(KgbuildError, match="SSL_CERT_FILE"):
        graph.push(mock.url)


@pytest.mark.parametrize(
    ("status", "remedy"), [(401, "--user"), (307, "/moved, push"), (500, "log")]
)
def test_credentials_reach_no_message_or_log(sample, mock, caplog, status, remedy):
    caplog.set_level("DEBUG")
    mock.status = status
    for url, auth in [(mock.url.replace("//", "//ann:hunter2@"), None), (mock.url, "hunter2")]:
        with pytest.raises(KgbuildError, match=f"answered {status}.*{remedy}") as caught:
            sample.push(url, auth=auth)
        for secret in ("hunter2", b64encode(b"ann:hunter2").decode(), "\x1b"):
            assert secret not in str(caught.value) + caplog.text
    assert len(mock.seen) == 2


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        ("ann:hunter2@localhost/store", "not valid"),
        ("http://ann:hunter2/x@localhost/store", "not valid"),
        ("http://ann:1#hunter2@localhost/store", "not valid"),
        ("http://localhost/store?key=hunter2", "may end only"),
        ("http://localhost/store?graph=rules", "not an absolute IRI"),
        ("http://ann:hunter2@server.invalid/store", "unencrypted"),
    ],
)
def test_a_bad_url_is_refused_without_being_repeated(url, problem):
    with pytest.raises(KgbuildError, match=problem) as caught:
        target(url, None, OWN, None, allow_http=False)  # This only reads the URL.
    assert "hunter2" not in str(caught.value)


def test_the_url_may_name_the_graph():
    for query in ("default", "graph=urn%3Arules"):
        url = f"http://localhost/store?{query}"
        assert target(url, None, OWN, None, False).address == url
        with pytest.raises(KgbuildError, match="different graphs"):
            target(url, "urn:other", OWN, None, False)

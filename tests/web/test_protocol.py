from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, SPARQLWrapper

from kgbuild.web.jobs import Limits

ACTION = "SELECT ?action { ?rule kg:place :トンネル ; kg:action/rdfs:label ?action }"
CONSTRUCT = "CONSTRUCT WHERE { :駐車 rdfs:label ?label }"
PARKING = rdflib.URIRef("https://kgbuild.example/term/駐車")
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
@pytest.mark.parametrize("form", ["xml", "json"])
def test_rdflib_queries_it(site, method, form):
    graph = rdflib.Graph(SPARQLStore(site.url + "/sparql", method=method, returnFormat=form))
    assert [row.action for row in graph.query(ACTION)] == [rdflib.Literal("駐車", lang="ja")]
    assert graph.value(PARKING, rdflib.RDFS.label).value == "駐車"
    assert not graph.query("ASK { :駐車 a kg:Rule }")


def test_sparqlwrapper_queries_it(site):
    client = SPARQLWrapper(site.url + "/sparql")
    client.setQuery(CONSTRUCT)
    assert set(client.queryAndConvert().subjects()) == {PARKING}
    client.setQuery(ACTION)
    assert client.queryAndConvert().getElementsByTagName("literal")[0].firstChild.data == "駐車"
    client.setReturnFormat(JSON)
    client.setMethod(POST)
    client.setRequestMethod(POSTDIRECTLY)
    assert client.queryAndConvert()["results"]["bindings"][0]["action"]["value"] == "駐車"


@pytest.mark.parametrize(
    ("query", "accept", "chosen"),
    [
        (ACTION, "*/*", "application/sparql-results+json"),
        (ACTION, "text/csv;q=0.9, application/sparql-results+json;q=0.1", "text/csv"),
        (ACTION, "text/tab-separated-values", "text/tab-separated-values"),
        (ACTION, "text/html, image/gif, *; q=.2", "application/sparql-results+json"),
        (CONSTRUCT, "", "text/turtle"),
        (CONSTRUCT, "application/n-triples", "application/n-triples"),
        (CONSTRUCT, "application/ld+json", "application/ld+json"),
    ],
)
def test_the_format_is_negotiated(site, query, accept, chosen):
    response = site.client.get("/sparql", params={"query": query}, headers={"Accept": accept})
    assert response.headers["content-type"].partition(";")[0] == chosen
    if query == CONSTRUCT:
        assert set(rdflib.Graph().parse(data=response.text, format=chosen).subjects()) == {PARKING}
    else:
        assert [
            str(row[0]) for row in Result.parse(BytesIO(response.content), content_type=chosen)
        ] == ["駐車"]


@pytest.mark.parametrize(
    ("graph", "found"), [("https://kgbuild.example/graph", True), ("urn:other", False)]
)
def test_a_request_may_name_the_dataset(site, graph, found):
    given = {"query": "ASK { ?rule a kg:Rule }", "default-graph-uri": graph}
    assert site.client.get("/sparql", params=given).json()["boolean"] is found


@pytest.mark.parametrize(
    ("request_", "status", "message"),
    [
        ({"data": {"update": "CLEAR ALL"}}, 403, "no updates"),
        (
            {"content": "CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}},
            403,
            "no updates",
        ),
        ({"data": {"query": "DELETE WHERE { ?s ?p ?o }"}}, 400, "Only SELECT"),
        ({"data": {"query": "rules"}}, 400, "not a valid"),
        ({"data": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one"),
        ({"data": {"query": "ASK {}"}, "headers": {"Accept": "image/png"}}, 406, "text/csv"),
        ({"content": "ASK {}", "headers": {"Content-Type": "text/plain"}}, 415, "sparql-query"),
        (
            {"content": b"ASK {\xff}", "headers": {"Content-Type": "application/sparql-query"}},
            400,
            "UTF-8",
        ),
        ({"data": {"query": "ASK {}" + " " * 2_000_000}}, 413, "Too Large"),
        ({"data": {"query": "ASK " + "{" * 100_000 + "}" * 100_000}}, 400, "query"),
    ],
)
def test_a_bad_request_is_refused(site, request_, status, message):
    response = site.client.post("/sparql", **request_)
    assert (response.status_code, message in response.text) == (status, True)
    assert site.client.get("/sparql", params={"query": "ASK { ?rule a kg:Rule }"}).json()["boolean"]


@pytest.mark.parametrize("path", ["/sparql", "/query", "/download"])
def test_a_query_reaches_no_server_and_no_file(site, tmp_path, path):
    (file := tmp_path / "private.rq").write_text('SELECT ("secret" AS ?x) {}')
    for query, message in {
        f"ASK {{ service<{site.url}/sparql>{{}} }}": "uses SERVICE",
        str(file): "not a valid",
    }.items():
        response = site.client.get(path, params={"query": query, "format": "csv"})
        assert (response.status_code, message in response.text) == (400, True)
    assert "secret" not in site.client.get(path, params={"name": str(file)}).text


def test_the_refused_words_are_fine_where_they_are_no_keywords(site):
    query = """\ufeffASK { BIND("SERVICE <a> {} DELETE"@service AS ?service) # SERVICE DROP
        FILTER(?service != <service:load> && ?service != :service) }"""
    assert site.client.post("/sparql", data={"query": query}).json()["boolean"]


def test_a_runaway_query_is_stopped_while_others_go_on(site, serving):
    with (
        serving(site.graph.store, Limits(seconds=2, result_bytes=100_000)) as client,
        ThreadPoolExecutor() as pool,
    ):
        runaway = pool.submit(client.get, "/sparql", params={"query": ENDLESS})
        assert client.get("/rules").status_code == 200
        large = client.get("/sparql", params={"query": "SELECT * { ?a ?b ?c . ?d ?e ?f }"})
        assert (large.status_code, "0.1 MB" in large.text) == (503, True)
        assert (runaway.result().status_code, "2 seconds" in runaway.result().text) == (503, True)
        assert client.get("/sparql", params={"query": "ASK {}"}).json()["boolean"]


def test_a_query_that_takes_too_much_memory_is_stopped(site, serving):
    with serving(site.graph.store, Limits(memory_bytes=200_000_000)) as client:
        response = client.get(
            "/sparql", params={"query": "SELECT * { ?a ?b ?c . ?d ?e ?f } ORDER BY ?a"}
        )
        assert (response.status_code, "0.2 GB of memory" in response.text) == (503, True)

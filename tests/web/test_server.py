import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

import kgbuild

ASK = "/sparql?query=ASK{}"
LINK = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}


@pytest.mark.parametrize(
    ("address", "headers", "status"),
    [
        ("/", {"Host": "rebound.example:8000"}, 403),
        ("/", {"Host": "localhost.rebound.example"}, 403),
        ("/", {"Host": "localhost:1234"}, 200),
        ("/", {"Host": "[::1]:8000"}, 200),
        ("/", {"Host": "Rules.test"}, 200),
        (ASK, {"Origin": "https://other.example"}, 403),
        (ASK, {"Origin": "http://127.0.0.1:1"}, 403),
        (ASK, {"Origin": "null"}, 403),
        (ASK, {"Sec-Fetch-Site": "same-site"}, 403),
        (ASK, LINK, 403),
        ("/ask?statement=a", LINK, 403),
        ("/rules", LINK, 200),
        ("/rules", LINK | {"Sec-Fetch-Dest": "iframe"}, 403),
    ],
)
def test_other_sites_are_kept_out(site, address, headers, status):
    response = site.client.get(address, headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/read?document=/etc/hostname", 404),
        ("/read?document=DOCUMENT&at=-5", 200),
        ("/read?document=DOCUMENT&at=" + "9" * 30, 200),
        ("/read?document=DOCUMENT&at=x", 422),
        ("/term?id=<script>", 404),
        ("/term?id=kg:Place&page=99", 200),
        ("/term?id=kg:Rule", 200),
        ("/term?id=kg:modality", 307),
        ("/explore?q=(*", 200),
        ("/explore?q=*", 200),
        ("/explore?q=%00%ff", 200),
        ("/rules?modality=x&subject=<>&page=-1&lang=fr&path=a&self=b", 200),
        ("/ask?statement=。", 400),
        ("/static/../words.toml", 404),
    ],
)
def test_odd_addresses_get_a_page(site, address, status):
    document = str(httpx.QueryParams({"d": str(site.source)}))[2:]
    response = site.client.get(address.replace("DOCUMENT", document))
    assert response.status_code == status
    assert "<script>" not in response.text


def test_the_language_is_the_browsers(site):
    assert (
        "文書一覧"
        in site.client.get("/", headers={"Accept-Language": "fr, ja-JP;q=0.8, en;q=0.5"}).text
    )


def test_a_download_is_text_to_a_spreadsheet(site):
    given = {"query": 'SELECT ("=1+1" AS ?x) {}', "format": "csv"}
    assert site.client.get("/download", params=given).content.decode("utf-8-sig") == "x\n'=1+1\n"


def test_the_api_extracts_and_answers(site):
    text = "𠮷田さんは、**トンネル**で駐車してはならない。"
    found = site.client.post("/api/extract", json={"text": text, "format": "markdown"}).json()
    [rule] = found["sentences"][0]["rules"]
    assert (rule["modality"], text[rule["places"][0]["start"] : rule["places"][0]["end"]]) == (
        "prohibition",
        "トンネル",
    )
    answer = site.client.post(
        "/api/ask", json={"statement": "車はトンネルで駐車してもよい。"}
    ).json()
    quote = answer["evidence"][0]
    assert (answer["verdict"], site.text[quote["start"] : quote["end"]]) == ("false", quote["text"])
    schema = site.client.get("/openapi.json")
    assert set(re.findall(r"#/components/schemas/(\w+)", schema.text)) == set(
        schema.json()["components"]["schemas"]
    )


def test_the_api_classifies(site):
    def classified(sentence):
        return site.client.post("/api/classify", json={"sentence": sentence})

    found = classified("The <e1>fire</e1> was caused by a <e2>spark</e2>.").json()
    assert found["label"] == "Cause-Effect(e2,e1)"
    refused = classified("Nothing is marked.")
    assert (refused.status_code, "<e1>" in refused.json()["detail"]) == (400, True)


def test_a_result_links_only_to_pages_that_exist(site):
    page = site.client.get("/query", params={"query": "SELECT * { VALUES ?x { :車 rdf:type } }"})
    assert re.findall(r'href="/term[^>]*>([^<]*)', page.text) == [":車"]


def test_a_form_nested_too_deeply_is_refused(site):
    form = {"do": "accept", "item": '{"a":' + "[" * 100_000}
    assert site.client.post("/correct", data=form).status_code == 400


def test_a_killed_server_leaves_no_query_running(site):
    line = [sys.executable, "-m", "kgbuild", "serve", "--port", "0", "--store", site.graph.store]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127.0.0.1:\d+", process.stderr.readline())[0]
            client = httpx.Client(base_url=url, timeout=120, trust_env=False)
            client.get(ASK)
            [worker] = psutil.Process(process.pid).children()
            endless = {"query": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"}
            idle = worker.cpu_times().user
            with ThreadPoolExecutor() as pool:
                reply = pool.submit(client.get, "/sparql", params=endless)
                while worker.cpu_times().user < idle + 0.1:
                    assert not reply.done()
                    time.sleep(0.05)
                process.kill()
        finally:
            process.kill()
        process.communicate(timeout=20)  # The worker holds this pipe open for as long as it lives.


@pytest.mark.parametrize(
    "body",
    [
        '{"text": "\\ud800"}',
        '{"text": 1}',
        "{",
        f'{{"text": "{"a" * 100_001}"}}',
        '{"text": "a", "model": "/"}',
    ],
    ids=range(5),
)
def test_the_api_refuses_bad_input_briefly(site, body):
    response = site.client.post(
        "/api/extract", content=body, headers={"Content-Type": "application/json"}
    )
    assert (response.status_code, len(response.json()["detail"]) < 200) == (422, True)


def test_the_command_serves_each_new_build(build, command, tmp_path):
    (source := tmp_path / "rules.txt").write_text("車は、トンネルで駐車してはならない。", "utf-8")
    build(source, tmp_path / "kg")
    line = [sys.executable, "-m", "kgbuild", "serve", "--port", "0"]
    with subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            url, port = re.search(r"http://127.0.0.1:(\d+)", process.stderr.readline()).group(0, 1)
            client = httpx.Client(base_url=url, timeout=120, trust_env=False)
            query = {"query": "ASK { ?rule kg:place :踏切 }"}
            assert not client.get("/sparql", params=query).json()["boolean"]
            source.write_text("車は、踏切で駐車してはならない。", "utf-8")
            build(source, tmp_path / "kg")
            assert client.get("/sparql", params=query).json()["boolean"]
            assert "踏切" in client.get("/rules").text
            kgbuild.remove(source, tmp_path / "kg")
            assert all("store is empty" in client.get(path).text for path in ("/", "/explore"))
            with pytest.raises(kgbuild.KgbuildError, match="Choose another with --port"):
                kgbuild.serve(tmp_path / "kg", port=int(port))
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)

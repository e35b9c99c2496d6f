"""Every release must open the stores of the releases before it."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from kgbuild import Graph
from kgbuild.annotation import Annotation
from kgbuild.store.manifest import FORMAT, read_manifest

FIXTURE = Path(__file__).parent / "fixture"


@pytest.fixture(params=range(1, FORMAT + 1))
def store(request, tmp_path):
    return shutil.copytree(FIXTURE / f"format-{request.param}", tmp_path / "kg")


def check(graph):
    [row] = graph.query("forbidden", place="隧道")
    assert (row["subject"], row["action"]) == ("構内運搬車", "駐車")
    assert "故障" in row["exception"]
    assert [(r["value"], r["unit"]) for r in graph.query("quantities")] == [(10, "km/h")]
    assert [(r["reference"], r["to"]) for r in graph.query("references")] == [
        ("前項", "第1条第1項")
    ]
    assert graph.query("""ASK {
        <https://example.org/rules/term/トンネル> rdfs:subClassOf traffic:Tunnel .
        ?rule kg:subject/owl:equivalentClass <https://example.org/site#Cart> }""")


def test_no_field_is_lost(store):
    manifest = read_manifest(store)
    saved = json.loads((store / "store.json").read_bytes())
    assert json.loads(msgspec.json.encode(manifest)).items() >= saved.items()
    for entry in manifest.documents.values():
        data = (store / "objects" / entry.annotation).read_bytes()
        again = msgspec.json.encode(msgspec.json.decode(data, type=Annotation))
        assert json.loads(again) == json.loads(data)


def test_it_opens_without_its_index_and_takes_more(store, build, tmp_path):
    assert not list(store.glob("index-*"))
    check(Graph(store))
    assert len(list(store.glob("index-*"))) == 1
    (tmp_path / "more.txt").write_text("バスは、踏切で停止しなければならない。", "utf-8")
    graph = build(tmp_path / "more.txt", store)
    check(graph)
    assert [row["action"] for row in graph.query("rules", subject="バス")] == ["停止"]

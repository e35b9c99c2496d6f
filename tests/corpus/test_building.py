"""`build` on annotated corpora, which needs no model."""

import json

import pytest

import kgbuild
from kgbuild.extract.extractor import Extractor

TEXT = "漁船は港に入ってはならない。"
ANN = "T1\tShip 0 2\t漁船\nT2\tPort 3 4\t港\nR1\tenters Arg1:T1 Arg2:T2\n"


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.delattr(Extractor, "model")


def relations(graph):
    return {(row["relation"], row["domain"], row["range"]) for row in graph.query("relations")}


@pytest.mark.parametrize("given", ["in", "in/a.txt", "in/a.ann", "a.jsonl"])
def test_the_annotation_becomes_the_graph(tmp_path, given):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text(TEXT, "utf-8")
    (tmp_path / "in/a.ann").write_text(ANN, "utf-8")
    line = {"text": TEXT, "mentions": [[0, 2, "Ship"], [3, 4, "Port"]], "links": [[0, 1, "enters"]]}
    (tmp_path / "a.jsonl").write_text(json.dumps(line))
    graph = kgbuild.build(tmp_path / given, tmp_path / "kg")
    assert ("enters", "漁船", "港") in relations(graph)
    assert ("漁船", "Ship") in {(row["term"], row["type"]) for row in graph.query("mentions")}
    assert [row["modality"] for row in graph.query("rules")] == ["prohibition"]


def test_a_changed_annotation_is_read_again(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    for label in ("enters", "leaves"):
        (tmp_path / "a.ann").write_text(ANN.replace("enters", label), "utf-8")
        graph = kgbuild.build(tmp_path / "a.txt", tmp_path / "kg")
    assert {"enters", "leaves"} & {name for name, _, _ in relations(graph)} == {"leaves"}
    assert kgbuild.build(tmp_path / "a.txt", tmp_path / "kg").unchanged


def test_json_that_is_no_corpus_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('{"name": "x"}')
    with pytest.raises(kgbuild.KgbuildError, match="not a usable corpus"):
        kgbuild.build(tmp_path / "a.json", tmp_path / "kg")
    assert not (tmp_path / "kg").exists()

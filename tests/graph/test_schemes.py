"""Annotations in a labelling scheme that the core vocabulary does not know."""

import pytest
import rdflib

from kgbuild import Graph
from kgbuild.annotation import Annotation, Facts, Relation, Subclass, Tag, Term
from kgbuild.store.writer import writing

KINDS = ["APPLY_TO", "原因", "a b/(c) 1", "subject"]


@pytest.fixture(scope="module")
def graph(tmp_path_factory, extractor):
    text = "object 手法 文書 単語 技術 バス 駐車"
    a, b, c, d, e, f, g = (Term(text.index(w), text.index(w) + len(w), w) for w in text.split())
    facts = Facts(
        *(0, len(text), "ja"),
        tags=(
            Tag(a, "Unlisted", 1),
            Tag(b, "OBJECT", 0.9),
            Tag(c, "OBJECT", 0.5),
            Tag(d, "語 (1)", 1),
            Tag(f, "WIRE", 1),
        ),
        relations=tuple(Relation(kind, 0, 6, (b,), (c,), confidence=0.9) for kind in KINDS),
        subclasses=(
            Subclass(c, e, "annotation"),
            Subclass(e, c, "definition"),
            Subclass(g, f, "annotation"),
        ),
    )
    store = tmp_path_factory.mktemp("schemes") / "kg"
    with writing(store) as writer:
        writer.configure(extractor.ontologies)
        writer.put("a.txt", store / "a.txt", Annotation(text, "own", (facts,)), "")
    return Graph(store)


def test_a_kind_of_relation_is_declared(graph, tmp_path):
    rows = graph.query("""SELECT ?label { ?p rdfs:domain :手法 ; rdfs:subPropertyOf
        [ a owl:ObjectProperty ; rdfs:subPropertyOf kg:relation ; rdfs:label ?label ] }""")
    assert sorted(row["label"] for row in rows) == sorted(KINDS)
    assert {row["relation"] for row in graph.query("relations")} == set(KINDS)
    graph.export(tmp_path / "out.owl")
    assert len(rdflib.Graph().parse(tmp_path / "out.owl")) == len(graph.to_rdflib())


def test_a_sure_label_is_a_parent(graph):
    types = {row["term"]: row["type"] for row in graph.query("mentions")}
    assert [types[term] for term in ("手法", "単語", "バス")] == ["OBJECT", "語 (1)", "WIRE"]
    assert types["object"] == "" and types["文書"] != "OBJECT"
    pairs = {(row["sub"], row["super"]) for row in graph.query("taxonomy")}
    assert pairs >= {("手法", "OBJECT"), ("単語", "語 (1)"), ("バス", "WIRE")}
    assert not graph.query("ASK { :手法 rdfs:subClassOf :object }")


def test_an_annotation_outranks_a_definition_and_the_ontology(graph):
    pairs = {(row["sub"], row["super"]) for row in graph.query("taxonomy")}
    assert pairs >= {("文書", "技術"), ("駐車", "バス")} and ("技術", "文書") not in pairs
    assert not graph.query("ASK { :駐車 owl:equivalentClass [] . :バス owl:equivalentClass [] }")

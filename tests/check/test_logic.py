import shutil

import pytest
import rdflib

from kgbuild import KgbuildError

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="no Java")
HEAD = """
@prefix ex: <https://example.org/site#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:Cart a owl:Class ; rdfs:label "台車"@ja .
ex:Motor a owl:Class . ex:Powered a owl:Class . ex:has a owl:ObjectProperty .
"""
HAS_MOTOR = "[ a owl:Restriction ; owl:onProperty ex:has ; owl:someValuesFrom ex:Motor ]"
POWERED = f"ex:Cart rdfs:subClassOf {HAS_MOTOR} . ex:has rdfs:domain ex:Powered ."
TEXT = "台車は、通路で停止してはならない。"


@pytest.fixture
def graph_with(build, tmp_path):
    def graph_with(axioms):
        (tmp_path / "rules.md").write_text(TEXT, "utf-8")
        (tmp_path / "site.ttl").write_text(HEAD + axioms, "utf-8")
        return build(tmp_path / "rules.md", tmp_path / "kg", ontology=tmp_path / "site.ttl")

    return graph_with


@needs_java
def test_the_sample_has_no_error(sample):
    report = sample.check()
    assert report.reasoned
    assert report.errors == ()


def test_disjoint_parents_are_found_without_java(graph_with, monkeypatch, tmp_path):
    graph = graph_with(
        "ex:Cart rdfs:subClassOf ex:Motor, ex:Powered . ex:Motor owl:disjointWith ex:Powered ."
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    report = graph.check()
    [finding] = report.findings
    assert not report.reasoned
    assert "台車" in finding.message
    assert "disjointWith" in finding.details[-1]
    assert [sentence.text for sentence in finding.sentences] == [TEXT]
    with pytest.raises(KgbuildError, match="needs Java"):
        graph.export(tmp_path / "out.ttl", inferred=True)


@needs_java
def test_an_unsatisfiable_class_comes_with_just_the_axioms_that_clash(graph_with, tmp_path):
    graph = graph_with(f"{POWERED} ex:Cart owl:disjointWith ex:Powered .")
    [finding] = graph.check().findings
    assert "台車" in finding.message
    assert "unsatisfiable" in finding.message
    own = [axiom for axiom in finding.details if not axiom.startswith(":台車")]
    assert sorted(axiom.split()[1] for axiom in own) == [
        "owl:disjointWith",
        "rdfs:domain",
        "rdfs:subClassOf",
    ]
    assert [sentence.text for sentence in finding.sentences] == [TEXT]
    with pytest.raises(KgbuildError, match="contradicts itself"):
        graph.export(tmp_path / "out.ttl", inferred=True)


@needs_java
def test_an_inconsistent_ontology_names_its_individual(graph_with):
    graph = graph_with("ex:no7 a ex:Motor, ex:Powered . ex:Motor owl:disjointWith ex:Powered .")
    [finding] = graph.check().findings
    assert "inconsistent" in finding.message
    assert (len(finding.details), sum("no7" in axiom for axiom in finding.details)) == (3, 2)


@needs_java
def test_inferred_links_are_exported_only_on_request(graph_with, tmp_path):
    graph = graph_with(POWERED)
    graph.export(tmp_path / "out.ttl", inferred=True)
    ask = "ASK { :台車 rdfs:subClassOf+ <https://example.org/site#Powered> }"
    assert rdflib.Graph().parse(tmp_path / "out.ttl").query(ask)
    assert not graph.query(ask)
    edges = graph.to_networkx(inferred=True).edges.data("method")
    assert [b for _, b, method in edges if method] == ["https://example.org/site#Powered"]

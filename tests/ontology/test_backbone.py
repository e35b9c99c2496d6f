import io
from pathlib import Path

import pytest

from kgbuild import KgbuildError
from kgbuild.ontology import Ontology
from kgbuild.ontology.imports import gather
from kgbuild.query.formats import write_table

HEAD = """@prefix : <https://example.org/site#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
SITE = """
:Machine a owl:Class ; rdfs:label "作業車"@ja .
:Forklift a owl:Class ; rdfs:label "フォークリフト"@ja ; rdfs:subClassOf :Machine,
    [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :Machine ] .
:Loading_Dock a owl:Class ; rdfs:label "Laderampe"@de ; owl:disjointWith :Machine .
:Tunnel a owl:Class . :Park a owl:Class . :Station a owl:Class . :River a owl:Class . :Walkways a owl:Class .
:Bird a owl:Class ; rdfs:label "crane"@en . :Hoist a owl:Class ; rdfs:label "Crane" .
"""
TEXT = """作業車は、トンネルで駐車してはならない。フォークリフトは、徐行しなければならない。大型フォークリフトは、停止しなければならない。

A loading dock is a forklift. You must not park a crane on a walkway.
A driver must not smoke at a petrol station."""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("site.ttl").write_text(HEAD + SITE, "utf-8-sig")
    Path("rules.md").write_text(TEXT, "utf-8")


def matches(graph, status):
    rows = graph.query("matches", status=status)
    return {(row["term"], row["class"].rpartition("#")[2], row["reason"]) for row in rows}


def test_terms_attach_by_label_and_doubtful_ones_are_offered(build):
    graph = build("rules.md", ontology="site.ttl")
    assert matches(graph, "asserted") == {
        ("作業車", "Machine", "label"),
        ("フォークリフト", "Forklift", "label"),
        ("loading dock", "Loading_Dock", "label"),
    }
    assert matches(graph, "offered") >= {
        ("トンネル", "Tunnel", "synonym"),
        ("walkway", "Walkways", "spelling"),
        ("crane", "Bird", "ambiguous"),
        ("crane", "Hoist", "ambiguous"),
        ("park", "Park", "ambiguous"),
        ("petrol station", "Station", "head"),
    }
    assert not graph.query("matches", term="driver")
    rows = graph.query("duties", subject="大型フォークリフト")
    assert [row["action"] for row in rows] == ["駐車", "徐行", "停止"]

    Path("site.ttl").unlink()
    Path("names.toml").write_text(
        'same = [["フォークリフト", "forklift"]]\n[classes]\ncrane = "https://example.org/site#Hoist"',
        "utf-8",
    )
    graph = build([], names="names.toml")
    assert ("crane", "Hoist", "user") in matches(graph, "asserted")
    # The backbone says that no dock is a machine.
    assert not graph.query("taxonomy", sub="loading dock", super="フォークリフト")


def test_a_way_of_naming_is_seen_through_and_an_empty_file_clears(build):
    Path("site.ttl").write_text(
        HEAD + ":CraneThing a owl:Class . :BoatThing a owl:Class .", "utf-8"
    )
    graph = build("rules.md", ontology="site.ttl")
    assert matches(graph, "offered") == {("crane", "CraneThing", "prefix")}
    Path("site.ttl").write_text("")
    assert not build([], ontology="site.ttl").query("matches")


def test_the_backbone_outranks_the_pipelines_ontology(build):
    Path("site.ttl").write_text(
        HEAD
        + ':A a owl:Class ; rdfs:label "車両"@ja ; owl:disjointWith :B . :B a owl:Class ; rdfs:label "自転車"@ja .',
        "utf-8",
    )
    Path("rules.md").write_text(
        "車両は、停止しなければならない。自転車は、徐行しなければならない。", "utf-8"
    )
    rows = build("rules.md", ontology="site.ttl").query("duties", subject="自転車")
    assert {row["action"] for row in rows} == {"徐行"}


def test_the_base_is_remembered_and_the_prefixes_follow_it(build):
    build("rules.md", ontology="site.ttl", base="https://example.org/rules").export("one.ttl")
    graph = build("rules.md")
    table = graph.query(
        "SELECT ?rule ?who { ?rule kg:subject ?who ; kg:action :駐車 }", who=":作業車"
    )
    assert next(iter(table))["who"] == "https://example.org/rules/term/作業車"
    write_table(table, screen := io.StringIO())
    assert "id:rule-" in screen.getvalue()
    turtle = Path("one.ttl").read_text("utf-8")
    assert "@prefix : <https://example.org/rules/term/>" in turtle
    assert "kgbuild.example/term" not in turtle and "kgbuild.example/id" not in turtle
    build("rules.md", "two", ontology="site.ttl", base="https://example.org/rules/").export(
        "two.ttl"
    )
    assert Path("two.ttl").read_text("utf-8") == turtle
    with pytest.raises(KgbuildError, match="not an absolute IRI"):
        build("rules.md", base="my rules")


def test_imports_resolve_by_catalog_path_and_neighbour(caplog):
    Path("sub").mkdir()
    Path("main.owl").write_text(
        HEAD
        + "<urn:main> a owl:Ontology ; owl:imports <urn:listed>, <sub/path.ttl>, <urn:beside>, <urn:missing> . :A rdfs:subClassOf :Missing ."
    )
    Path("catalog-v001.xml").write_text(
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><group xml:base="sub/"><uri name="urn:listed" uri="a%20b.rdf"/></group></catalog>'
    )
    Path("sub/a b.rdf").write_text(
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"><owl:Class rdf:about="https://example.org/site#B"/></rdf:RDF>'
    )
    Path("sub/path.ttl").write_text(HEAD + "<urn:path> owl:imports <urn:main> . :C a owl:Class .")
    Path("other.ttl").write_text(HEAD + "<urn:beside> a owl:Ontology . :D a owl:Class .")
    classes = Ontology([], gather([Path("main.owl")])).backbone.classes
    assert {name.rpartition("#")[2] for name in classes} == {"A", "B", "C", "D", "Missing"}
    [warning] = caplog.messages
    assert "urn:missing" in warning


@pytest.mark.parametrize(
    "body",
    [
        """<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="http://example.org/a">
        <Prefix name="rdfs" IRI="http://www.w3.org/2000/01/rdf-schema#"/>
        <Declaration><Class IRI="#Cart"/></Declaration>
        <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#Cart</IRI>
        <Literal xml:lang="ja">台車</Literal></AnnotationAssertion></Ontology>""",
        """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2000/01/rdf-schema#">
        <Class rdf:about="http://example.org/a#Cart"><label xml:lang="ja">台車</label></Class></rdf:RDF>""",
    ],
)
def test_both_kinds_of_xml_in_any_encoding(body):
    Path("a.owl").write_text(f'<?xml version="1.0" encoding="UTF-16"?>\n{body}', "utf-16")
    backbone = Ontology([], gather([Path("a.owl")])).backbone
    assert backbone.named("台車") == "http://example.org/a#Cart"


def test_owls_own_words_are_not_declared():
    Path("site.ttl").write_text(
        HEAD + ":A a owl:Class . owl:cardinality a owl:AnnotationProperty ."
    )
    assert "cardinality" not in gather([Path("site.ttl")])


def test_an_external_entity_is_not_read():
    Path("private.txt").write_text("private words")
    Path("x.owl").write_text("""<!DOCTYPE r [<!ENTITY x SYSTEM "private.txt">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
<owl:Class rdf:about="urn:a"><owl:versionInfo>&x;</owl:versionInfo></owl:Class></rdf:RDF>""")
    assert "private" not in gather([Path("x.owl")])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + ":A a", "not valid Turtle"),
        ("<?xml version='1.0'?><a>", "not valid RDF/XML"),
        (HEAD + ":a :b :c .", "no owl:Class"),
        (HEAD + "<urn:a b> a owl:Class .", "not valid"),
    ],
)
def test_a_bad_ontology_is_named_with_its_cause(text, cause):
    Path("site.ttl").write_text(text)
    with pytest.raises(KgbuildError, match=rf"site\.ttl: {cause}"):
        gather([Path("site.ttl")])


@pytest.mark.parametrize(
    ("file", "term", "name"),
    [
        ("TTIMapOnto.owl", "intersection", "Intersection"),
        ("TrafficDanger.owl", "traffic danger", "TrafficDanger"),
        ("transportdisruption.ttl", "abandoned vehicle", "AbandonedVehicle"),
        ("auto/automotive_urban_traffic_ontology.owl", "bendy bus", "Bendy_Bus"),
    ],
)
def test_real_ontologies(shared, build, file, term, name):
    Path("rules.md").write_text(f"You must report the {term}.")
    graph = build("rules.md", ontology=shared / "data/ontologies" / file)
    assert (term, name, "label") in matches(graph, "asserted")

import csv
import io
import json
import re
from collections import Counter

import pytest

from kgbuild import KgbuildError
from kgbuild.query import named_queries
from kgbuild.query.formats import WRITERS

COLUMNS = {
    "mentions": "document start end text term type",
    "relations": "relation domain range time tool rule modality method document sentence",
    "rules": "rule modality subject action object place condition exception document start end sentence",
    "taxonomy": "sub super",
    "quantities": "value unit comparator measures rule document start end sentence",
}


def written(table, name):
    WRITERS[name](table, out := io.StringIO())
    return out.getvalue()


@pytest.mark.parametrize("name", named_queries())
def test_every_named_query_has_rows(sample, name):
    table = sample.query(name)
    # The sample gives these nothing to list; their own tests do.
    assert len(table) > 0 or name in ("abbreviations", "corrections", "matches", "references")
    assert set(COLUMNS.get(name, "").split()) <= set(table.columns)


def test_forbidden_at_a_place(sample):
    rows = sample.query("forbidden", place="トンネル")
    assert {row["action"] for row in rows} == {"駐車", "停車", "追い越す"}


def test_duties_follow_the_taxonomy(graph_of):
    graph = graph_of(
        "車両は徐行しなければならない。自動車は後退してはならない。車両の運転者は合図をしなければならない。"
    )
    assert [row["action"] for row in graph.query("duties", subject="原付")] == ["徐行", "合図"]
    assert [row["action"] for row in graph.query("duties", subject="bus")] == [
        "徐行",
        "後退",
        "合図",
    ]


def test_a_rule_on_some_people_or_places_is_not_on_every_kind_of_them(graph_of):
    graph = graph_of(
        "免許を取り消され、その処分の通知を受け、又はその効力を停止された日から起算して二年を経過しない者は、"
        "申請してはならない。歩行者は、停止しなければならない。"
        "Do not stand in a place where your vehicle could hit you. Do not turn on a motorway."
    )
    assert [row["action"] for row in graph.query("duties", subject="歩行者")] == ["停止"]
    assert [row["action"] for row in graph.query("duties", subject="者")] == ["申請"]
    assert [row["action"] for row in graph.query("forbidden", place="motorway")] == ["turn"]


def test_a_rule_on_everyone_is_on_every_kind_of_person(graph_of):
    graph = graph_of("Anyone aged 18 or over must not smoke. Everyone must wait. A child may play.")
    assert [row["action"] for row in graph.query("duties", subject="child")] == ["wait"]


def test_bindings_filter(sample):
    rows = list(sample.query("rules"))
    for column, value in {
        "modality": "prohibition",
        "subject": "歩行者",
        "start": rows[0]["start"],
    }.items():
        assert list(sample.query("rules", **{column: value})) == [
            r for r in rows if r[column] == value
        ]
    assert (
        len(sample.query("about", action="追い越し"))
        == len(sample.query("about", action="追越し"))
        > 0
    )


def test_binding_an_optional_variable_invents_nothing(graph_of):
    graph = graph_of("車は、トンネルで追い越しをしてはならない。高さ3mの橋で停車してはならない。")
    assert {row["action"] for row in graph.query("forbidden", subject="車")} == {"追い越し"}
    assert not graph.query("forbidden", subject="歩行者")
    assert (
        len(graph.query("rules", action="追越し"))
        == len(graph.query("quantities", value="３.0"))
        == 1
    )
    assert graph.query("ASK { { ?q kg:value ?v FILTER(?v<?max&&?v>1) } }", max=5)
    with pytest.raises(KgbuildError, match="cannot be bound"):
        graph.query("places", prohibitions=1)


def test_bindings_are_values_and_never_code(sample):
    query = "SELECT ?x { BIND(STR(?v) AS ?x) }"
    for value in ['" } ASK {', "a\\u0022b", "1 } #"]:
        assert list(sample.query(query, v=value)) == [{"x": value}]
    assert sample.query("ASK { ?term rdfs:label ?label }", term=":駐車", label="駐車")
    with pytest.raises(KgbuildError, match=r"no variable \?plase"):
        sample.query("forbidden", plase="橋")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * { ?s ?p }", "not a valid SPARQL query"),
        ("INSERT DATA { :a :b :c }", "Only SELECT"),
        ("SELECT ?s { ?s ?p ?o FILTER(kg:foo(?o)) }", "failed"),
        ("rulez", "named queries are"),
    ],
)
def test_refusals(sample, query, message):
    with pytest.raises(KgbuildError, match=message):
        sample.query(query)


def test_the_word_service_is_no_clause(sample):
    assert list(sample.query('SELECT ?service { BIND("service" AS ?service) }')) == [
        {"service": "service"}
    ]


def test_formats(sample):
    table = sample.query(
        'SELECT ?a ?b ?c ?d { BIND("=1+1" AS ?a) BIND("x,\\ny"@ja AS ?b) BIND(-2 AS ?c) }'
    )
    assert list(csv.reader(io.StringIO(written(table, "csv")))) == [
        list("abcd"),
        ["'=1+1", "x,\ny", "-2", ""],
    ]
    [row] = json.loads(written(table, "json"))["results"]["bindings"]
    assert row["b"] == {"type": "literal", "value": "x,\ny", "xml:lang": "ja"}
    assert written(table, "table").splitlines()[2] == "=1+1  x, y  -2"
    assert json.loads(written(sample.query("ASK { :a :b :c }"), "json"))["boolean"] is False


@pytest.mark.parametrize("name", ["rules", "relations", "quantities"])
def test_a_shortcut_loses_no_row(sample, name):
    sparql = named_queries()[name].read_text("utf-8")
    rows, plain = list(sample.query(name)), sparql.replace("# Shortcut", "#")
    for column in re.findall(r"(?m)^# Shortcut: .* \?(\w+)$", sparql):
        values = sorted({row[column] for row in rows if row[column]})
        values = values[:: len(values) // 12 + 1]
        chosen = [f"<{value}>" if column == "rule" else value for value in values]
        found = list(sample.query(name, **{column: chosen}))
        assert found and found == list(sample.query(plain, **{column: chosen}))


def test_an_empty_value_and_a_list_of_values(sample):
    rows = list(sample.query("rules"))
    for subjects in ([""], ["歩行者", "運転者"], []):
        expected = [row for row in rows if row["subject"] in subjects]
        assert list(sample.query("rules", subject=subjects)) == expected


def test_the_totals_are_what_a_count_gives(sample):
    [totals] = sample.query("summary")
    patterns = {
        "sentences": "a kg:Sentence",
        "terms": "^kg:term []",
        "relations": "a owl:ObjectProperty ; kg:sentence []",
        "rules": "a kg:Rule",
        "quantities": "a kg:Quantity",
    }
    for name, pattern in patterns.items():
        assert totals[name] == len(sample.query(f"SELECT DISTINCT ?x {{ ?x {pattern} }}"))


@pytest.mark.parametrize(
    "rest",
    [
        "OPTIONAL { ?r kg:place/rdfs:label ?x } optional{?r kg:object ?o ; kg:subject ?s}",
        "OPTIONAL { ?r kg:place ?x } OPTIONAL { ?r kg:object ?x } FILTER(!BOUND(?x) || ?x != ?a)",
        "OPTIONAL { ?r kg:place ?x FILTER(isIRI(?a)) } OPTIONAL { ?d kg:model ?m }",
        "OPTIONAL { ?r kg:place ?x OPTIONAL { ?x kg:of ?a } } . ?r kg:modality ?m",
        'BIND("OPTIONAL { ?r ?p ?o }" AS ?x) # OPTIONAL { ?r ?p ?o }\n',
    ],
)
def test_an_optional_means_what_sparql_says(sample, rest):
    sparql = f"SELECT * {{ ?r kg:action :駐車, ?a {rest} }}"
    view = sample.view()
    expected = Counter(map(tuple, view.index.query(sparql, prefixes=view.prefixes)))
    assert expected and Counter(sample.query(sparql).terms) == expected


@pytest.mark.parametrize(
    ("head", "found"),
    [
        ("ASK FROM <https://kgbuild.example/graph>", True),
        ("PREFIX own: <https://kgbuild.example/> ASK FROM <urn:other> from own:graph", True),
        ("BASE <https://kgbuild.example/> ASK # FROM here\nFROM <graph>", True),
        ("ASK FROM <urn:other>", False),
        ("ASK FROM NAMED <https://kgbuild.example/graph>", False),
    ],
)
def test_from_may_name_the_store(sample, head, found):
    assert bool(sample.query(head + " { ?rule a kg:Rule }")) is found

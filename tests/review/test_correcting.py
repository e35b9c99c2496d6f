"""What each kind of correction does to the graph."""

from dataclasses import replace

import pytest

from kgbuild import Graph, KgbuildError
from kgbuild.review import StaleError

USERS = "SELECT ?text { ?fact kg:method 'user' ; kg:text ?text FILTER NOT EXISTS { ?fact a kg:Correction } }"


def test_the_queue_is_least_confident_first_and_loses_what_is_reviewed(desk):
    page = desk.queue(limit=1000)
    ranks = [0.5 if item.confidence is None else item.confidence for item in page.items]
    assert ranks == sorted(ranks) and len(ranks) == page.total
    assert desk.queue(offset=3, limit=2).items == page.items[3:5]
    assert desk.queue("rule", "rules.md").items == [i for i in page.items if i.kind == "rule"]
    # The model reads identical sentences alike, but a lead-in gives each its own modality.
    assert [i.kind for i in page.items if i.span.text == "つける"] == ["term", "rule", "rule"]

    queries = [("rules", "modality subject action place"), ("mentions", "start end term type")]
    before = [desk.rows(*query) for query in queries]
    for kind in ("term", "link", "rule"):
        desk.accept(item := desk.queue(kind).items[0])
        assert item not in desk.queue(limit=1000).items
    assert desk.accept(item).number == 3  # A double click makes no second correction.
    assert desk.queue().total == page.total - 3
    assert [desk.rows(*query) for query in queries] == before
    assert desk.rows(USERS, "text")


def test_a_rejected_term_leaves_the_graph_until_undone(desk):
    before = desk.triples()
    desk.reject(desk.item("term", "トンネル"))  # The grammar and the ontology both know it.
    desk.reject(desk.item("term", "運転者", near="運転者は、次"))
    assert not Graph().query("ASK { { :トンネル ?p ?o } UNION { ?s ?p :トンネル } }")
    assert desk.rows("rules", "subject place", action="駐車") == [("車", "")]
    assert desk.rows("rules", "subject", action="つける") == [("",), ("歩行者",)]
    assert [desk.undo(1).status, desk.undo().number] == ["undone", 2]
    assert desk.triples() == before
    with pytest.raises(StaleError, match="no correction to undo"):
        desk.undo()


def test_the_last_type_that_the_user_chose_outranks_the_ontology_and_the_model(desk):
    desk.retype(desk.item("term", "運転者", near="バス"), "Pedestrian")
    assert set(desk.rows("mentions", "type", term="運転者")) == {("Pedestrian",)}
    desk.retype(desk.item("term", "運転者", near="運転者は、次"), "Tunnel")
    assert set(desk.rows("mentions", "type", term="運転者")) == {("Tunnel",)}
    assert Graph().query("ASK { [] kg:sub :運転者 ; kg:super traffic:Tunnel ; kg:method 'user' }")


def test_an_added_term_has_the_users_span(desk):
    desk.add_term(*desk.span(" vehicles"), "Bus")
    assert desk.rows("mentions", "term type", text="vehicles") == [("vehicle", "Bus")]
    assert desk.rows(USERS, "text") == [("vehicles",)]


def test_links_change_the_relations_and_the_rule(desk):
    def parking():
        return desk.rows("rules", "subject place", action="駐車")

    desk.reject(desk.item("link", "駐車", "車", near="夜間"))
    assert desk.rows("relations", "domain time", relation="駐車") == [("", "夜間")]
    desk.retype(desk.item("term", "で"), "Destination")
    assert parking() == [("", "")] and not desk.rows(
        "relations", "range", relation="location", domain="駐車"
    )
    assert desk.rows("relations", "domain range", relation="destination") == [("駐車", "トンネル")]
    desk.add_link(desk.item("term", "駐車", near="夜間"), desk.item("term", "トンネル"), "location")
    assert parking() == [("", "トンネル")]
    desk.retype(desk.item("link", "park", "large vehicles"), "tool")
    assert desk.rows("relations", "range tool", relation="park") == [("", "large vehicle")]
    assert ("駐車", "トンネル") in desk.rows("relations", "domain range", relation="location")
    assert {("で",), ("トンネルで駐車",)} <= set(desk.rows(USERS, "text"))


def test_a_part_that_only_the_grammar_found_is_a_link_too(desk):
    desk.reject(desk.item("link", "つける", "前照灯"))
    assert desk.rows("rules", "object", action="つける") == [("",), ("",)]


def test_rules_are_retyped_rejected_and_added(desk):
    desk.retype(desk.item("rule", "つける"), "permission")
    assert desk.rows("rules", "modality", action="つける") == [("permission",), ("prohibition",)]
    assert ("permission",) in desk.rows("relations", "modality", relation="つける")
    desk.reject(desk.item("rule", "park"))
    assert not desk.rows("rules", "rule", action="park")
    desk.add_rule(*desk.span("鳴らす"), "obligation")
    columns = "modality subject object place exception"
    assert desk.rows("rules", columns, action="鳴らす") == [
        ("obligation", "バスの運転者", "警音器", "踏切", "工事中")
    ]
    assert desk.rows("corrections", "kind verdict text was now") == [
        ("rule", "retype", "つける", "obligation", "permission"),
        ("rule", "reject", "park", "prohibition", None),
        ("rule", "add", "鳴らす", None, "obligation"),
    ]


def test_bad_and_stale_requests_change_nothing(desk, build):
    term, rule = desk.item("term", "トンネル"), desk.item("rule", "park")
    assert desk.choices("rules.md").types["Tunnel"]["ja"] == "トンネル"
    for request, message in [
        (lambda: desk.retype(term, "Tunel"), "such as: Tunnel"),
        (lambda: desk.retype(rule, "must"), "obligation, prohibition"),
        (lambda: desk.add_term(term.sentence, 0, 10**9, "Car"), "not words of this sentence"),
        (lambda: desk.add_link(term, term, "domain"), "two different terms"),
        (lambda: desk.add_link(term, rule, "domain"), "of one sentence"),
        (lambda: desk.reject(replace(term, label="Car")), "have changed"),
        (lambda: desk.merge("車", "宇宙船"), "宇宙船: no term"),
        (lambda: desk.queue(document="other.md"), "not in the store"),
    ]:
        with pytest.raises(KgbuildError, match=message):
            request()
    desk.rewrite(desk.text.replace("トンネル", "横断歩道"))
    build("rules.md")
    with pytest.raises(StaleError):
        desk.reject(term)
    assert not desk.corrections()


def test_a_link_that_would_do_nothing_is_refused(desk):
    def term(words):
        return desk.item("term", words, near="夜間")

    desk.reject(desk.item("link", "で", "駐車", near="夜間"))
    before = desk.triples()
    for source, target, label, message in [
        ("駐車", "で", "range", "stands for its domain"),
        ("で", "車", "subClassOf", "and no term"),
        ("車", "トンネル", "subClassOf", "車 cannot be a kind of トンネル"),
    ]:
        with pytest.raises(KgbuildError, match=message):
            desk.add_link(term(source), term(target), label)
    assert desk.triples() == before
    desk.retype(term("夜間"), "Unlisted")
    desk.add_link(term("夜間"), term("トンネル"), "subClassOf")
    assert ("夜間", "トンネル") in desk.rows("taxonomy", "sub super")


def test_a_rule_on_a_rejected_term_is_refused(desk):
    desk.reject(desk.item("term", "鳴らす"))
    with pytest.raises(KgbuildError, match="Undo that first"):
        desk.add_rule(*desk.span("鳴らす"), "obligation")
    assert len(desk.corrections()) == 1

import pytest

from kgbuild import KgbuildError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("構内運搬車（以下「運搬車」という。）は、止まる。", ["構内運搬車"]),
        ("道路法（昭和二十七年法律第百八十号。以下「法」という。）を守る。", ["道路法"]),
        ("二輪車の運転者（以下「ライダー」という。）は、止まる。", ["二輪車の運転者"]),
        (
            "大型台車（以下「甲」という。）及び小型台車（以下「乙」という。）は、止まる。",
            ["大型台車", "小型台車"],
        ),
        ("台車又は荷車（以下「運搬具」という。）は、止まる。", [None]),
        ("荷物を運ぶ台車（以下「運搬車」という。）は、止まる。", [None]),
        ("台車（電動のものに限る。以下「運搬車」という。）は、止まる。", [None]),
        ("改正後の道路法（以下「新法」という。）を守る。", [None]),
        ('Acme Freight Ltd (the "Company") must keep records.', ["acme freight ltd"]),
        (
            "Industrial trucks, hereinafter referred to as “forklifts”, must stop.",
            ["industrial truck"],
        ),
        ("Lanes are for high occupancy vehicles (HOVs).", ["high occupancy vehicle"]),
        ('Vehicles owned by the company (the "Fleet") must stop.', [None]),
        ("Drivers must stop (UK).", []),
    ],
)
def test_a_name_is_short_for_a_whole_noun_only(facts_of, text, expected):
    names = [name for facts in facts_of(text) for name in facts.names]
    assert [name.full and name.full.label for name in names] == expected


def subjects(graph):
    return [row["subject"] for row in graph.query("rules")]


def test_an_abbreviation_joins_its_full_name_within_its_scope(build, tmp_path):
    rule = "運搬車は、徐行しなければならない。\n\n"
    (tmp_path / "a.md").write_text(f"構内運搬車（以下「運搬車」という。）を置く。{rule}", "utf-8")
    (tmp_path / "b.md").write_text(rule, "utf-8")
    (tmp_path / "c.md").write_text(
        f"第1条 電動台車（以下この条において「運搬車」という。）を置く。\n\n2 {rule}第2条 {rule}",
        "utf-8",
    )
    (tmp_path / "d.md").write_text(
        'Acme Ltd (the "Carrier") is a firm. The Carrier must keep records.'
    )
    graph = build(tmp_path, tmp_path / "kg")
    assert subjects(graph) == ["構内運搬車", "運搬車", "電動台車", "運搬車", "acme ltd"]
    assert [row["name"] for row in graph.query("abbreviations")] == ["運搬車", "運搬車", "Carrier"]
    assert len(graph.query("rules", subject="運搬車")) == 4


@pytest.fixture
def named(build, tmp_path):
    def named(text, names=None):
        (tmp_path / "rules.md").write_text(text, "utf-8")
        if names is not None:
            (tmp_path / "names.toml").write_text(names, "utf-8-sig")
            names = tmp_path / "names.toml"
        return build(tmp_path / "rules.md", tmp_path / "kg", names=names)

    return named


def test_aliases_stay_with_the_store_until_replaced(named):
    text = "原チャリは、徐行しなければならない。"
    named("止まる。", 'same = [["原動機付自転車", "原チャリ", "scooter"]]')
    graph = named(text)
    assert subjects(graph) == ["原動機付自転車"]
    assert len(graph.query("duties", subject="scooter")) == 1
    graph = named(text, "")
    assert (subjects(graph), graph.read) == (["原チャリ"], [])


def test_separations_outrank_spellings_synonyms_and_heads(named):
    text = "追越しをしてはならない。追い越しをしてはならない。運転者と運転手は、模型旅客船と旅客船を止めなければならない。"
    joined = """SELECT DISTINCT ?a { VALUES (?a ?b) { ("追越し"@ja "追い越し"@ja) ("運転手"@ja "運転者"@ja) ("模型旅客船"@ja "旅客船"@ja) }
        ?x rdfs:label|skos:altLabel ?a ; (rdfs:subClassOf|^owl:equivalentClass)* ?y ; ^kg:term [] .
        ?y rdfs:label|skos:altLabel ?b ; ^kg:term [] }"""
    assert len(named(text).query(joined)) == 3
    graph = named(
        text, 'different = [["追越し", "追い越し"], ["運転手", "運転者"], ["模型旅客船", "旅客船"]]'
    )
    assert not graph.query(joined)
    assert graph.query("ASK { :運転者 owl:equivalentClass traffic:Driver }")


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("same = [車]", "line 1"),
        ('alias = [["a", "b"]]', "unknown field `alias`"),
        ('same = [["a", "b"], ["c", "b"]]', "b is in two groups"),
        ('same = [["a", "b"]]\ndifferent = [["b", "a"]]', "both the same and different"),
        ('[classes]\n"車" = "urn:none"', "no class urn:none"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(named, tmp_path, names, cause):
    with pytest.raises(KgbuildError, match=rf"names\.toml: .*{cause}"):
        named("止まる。", names)
    assert not (tmp_path / "kg").exists()

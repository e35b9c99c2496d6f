import networkx as nx
import pytest
from rdflib import OWL, RDFS

from kgbuild.graph.proposals import UNLISTED
from kgbuild.ontology import Ontology
from kgbuild.resources import ONTOLOGY


def pairs(graph):
    return {(row["sub"], row["super"]) for row in graph.query("taxonomy")}


def test_a_rule_with_its_relations(graph_of):
    graph = graph_of("運転者は、夜間、トンネルで警音器で合図をしてはならない。")
    assert graph.query("""ASK {
        ?rule a kg:Rule ; kg:modality "prohibition" ; kg:subject :運転者 ; kg:action :合図 .
        ?act a owl:ObjectProperty ; rdfs:subPropertyOf kg:act ; rdfs:domain :運転者 ;
            kg:TIME :夜間 ; kg:TOOL :警音器 ; kg:inRule ?rule ; kg:modality "prohibition" .
        ?where rdfs:subPropertyOf kg:location ; rdfs:domain :合図 ; rdfs:range :トンネル ;
            kg:inRule ?rule ; kg:sentence/kg:document/kg:model ?model .
        :運転者 a owl:Class ; rdfs:subClassOf traffic:Driver
    }""")


def test_each_modality_has_its_own_relation(graph_of):
    rows = graph_of("トンネルでは停車してもよいが、駐車してはならない。").query(
        "relations", relation="location"
    )
    assert {(row["domain"], row["range"], row["modality"]) for row in rows} == {
        ("停車", "トンネル", "permission"),
        ("駐車", "トンネル", "prohibition"),
    }


def test_coordinated_arguments_are_a_union(graph_of):
    graph = graph_of("バスとタクシーは、徐行しなければならない。")
    assert {row["domain"] for row in graph.query("relations", relation="徐行")} == {
        "バス",
        "タクシー",
    }
    assert not graph.query("ASK { ?p rdfs:domain ?a, ?b FILTER(?a != ?b) }")


def test_spellings_are_one_term_and_mentions_stay_apart(graph_of):
    graph = graph_of(
        "追越しをしてはならない。追い越しをしてはならない。追越しは禁止です。\n\n車は前の車を追い越さない。"
    )
    assert [row["action"] for row in graph.query("rules")] == ["追越し"] * 3
    assert len(graph.query("mentions", term="車")) == 2


def test_a_wrapped_word_is_one_mention(graph_of):
    [row] = graph_of("横断歩\r\n道では停止する。").query("mentions", term="横断歩道")
    assert (row["start"], row["end"], row["text"]) == (0, 6, "横断歩\r\n道")


def test_compound_heads(graph_of):
    found = pairs(
        graph_of("大型旅客船と旅客船は、準耐火構造や耐火構造の岸壁で停止しなければならない。")
    )
    assert ("大型旅客船", "旅客船") in found
    assert ("準耐火構造", "耐火構造") not in found


def test_a_list_is_no_kind_of_its_last_member(graph_of):
    graph = graph_of(
        "友人や家族に注意しましょう。\n\nタイヤに亀裂や損傷がないか点検しましょう。\n\n"
        "警察官や交通巡視員の指示に従わなければなりません。\n\n"
        "携帯電話の通話や操作をしたり、傘を差したりするのはやめましょう。"
    )
    assert "友人や家族" in {row["text"] for row in graph.query("mentions")}
    assert not [pair for pair in pairs(graph) if pair[0].endswith(f"や{pair[1]}")]


def test_a_clause_is_no_part_of_a_term(graph_of):
    found = pairs(
        graph_of(
            "前項に定めるもののほか、更新を受けようとする者は、検査を受けなければならない。\n\n"
            "点検に当たっては、ブレーキの遊びや効きは十分かを確かめましょう。"
        )
    )
    assert ("更新を受けようとする者", "者") in found
    assert not [sub for sub, _ in found if "ほか" in sub or "は十分" in sub]


def test_a_measure_is_no_part_of_a_term(graph_of):
    graph = graph_of("Drivers must take a rest break of at least 15 minutes at any time of day.")
    labels = {
        row["label"] for row in graph.query("SELECT * { [] a owl:Class ; rdfs:label ?label }")
    }
    assert {"rest break", "time of day"} <= labels and "rest break of minute" not in labels


def test_a_verb_or_an_adjective_is_no_head(graph_of):
    graph = graph_of(
        "Pull the cord if a fuel wagon rolls away.\n\nDo not roll the wagon.\n\n"
        "Wait if the green figure shows.\n\nShow your ticket.\n\nKeep your speed low and stay low."
    )
    found = {pair for pair in pairs(graph) if pair[0].endswith(f" {pair[1]}")}
    assert ("fuel wagon", "wagon") in found
    assert not {head for _, head in found} & {"roll", "show", "low"}


def test_examples_are_not_owners(graph_of):
    found = pairs(
        graph_of("ハンマーやドリルなどの工具を片付ける。バスやタクシーなどの運転者が集まる。")
    )
    assert {("ハンマー", "工具"), ("ドリル", "工具")} <= found
    assert ("バス", "運転者") not in found


def test_contradicting_definitions_give_no_cycle_and_no_clash(graph_of):
    found = pairs(
        graph_of("甲船とは、速い乙船をいう。乙船とは、遅い甲船をいう。歩行者とは、歩く道路をいう。")
    )
    assert len(found & {("甲船", "乙船"), ("乙船", "甲船")}) == 1
    assert ("歩行者", "道路") not in found


def test_a_defined_name_belongs_to_its_document(build, tmp_path):
    for name in "ab":
        text = (
            f"{name}の法律（以下「新法」という。）を定める。運転者は、新法を守らなければならない。"
        )
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    graph = build([tmp_path / "a.txt", tmp_path / "b.txt"], tmp_path / "kg")
    assert len(graph.query('SELECT ?term { ?term rdfs:label "新法"@ja }')) == 2


def test_the_sample_is_consistent_and_traceable(sample):
    graph = sample.to_rdflib()
    hierarchy = nx.DiGraph(graph.subject_objects(RDFS.subClassOf))
    [members] = graph.objects(None, OWL.members)
    tops = set(graph.items(members))
    assert nx.is_directed_acyclic_graph(hierarchy)
    assert all(len(nx.descendants(hierarchy, node) & tops) <= 1 for node in hierarchy)
    [document] = sample.query("documents")
    with open(document["document"], encoding="utf-8", newline="") as file:
        text = file.read()
    rows = sample.query("SELECT * { ?fact kg:start ?start ; kg:end ?end ; kg:text ?quote }")
    assert len(rows) > 1000
    assert all(text[row["start"] : row["end"]] == row["quote"] for row in rows)
    facts = sample.query("SELECT ?x { ?x kg:action|kg:value|kg:term|kg:sub ?y }")
    traced = sample.query("SELECT ?x { ?x kg:sentence/kg:text ?text }")
    assert set() < {row["x"] for row in facts} <= {row["x"] for row in traced}


@pytest.fixture(scope="module")
def traffic():
    return Ontology([("traffic", (ONTOLOGY / "traffic.ttl").read_text("utf-8"))])


def test_every_label_of_the_model_has_a_meaning(traffic, extractor):
    assert set(extractor.model.types) <= {
        *traffic.tagged,
        *extractor.pipeline.scheme.words,
        UNLISTED,
    }


def test_every_class_has_both_labels_and_a_top_class(traffic):
    for name in traffic.graph.subjects(RDFS.subClassOf):
        assert sorted(label.language for label in traffic.graph.objects(name, RDFS.label)) == [
            "en",
            "ja",
        ]
        assert traffic.kind(str(name))


def test_words_that_only_stand_side_by_side_make_no_subclass(graph_of):
    graph = graph_of("同項中「普通免許」とあるのは「仮免許」とする。")
    assert "中普通免許" not in {row["sub"] for row in graph.query("taxonomy")}


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("係員は、大型免許普通免許を確認しなければならない。普通免許を返す。", "大型免許普通免許"),
        ("車内では、たばこを吸ってはならない。", "車内"),
        ("運転者は、七百円又は百円を納めなければならない。", "七百円"),
    ],
)
def test_a_misleading_look_gives_no_parent(graph_of, text, term):
    parents = {parent for sub, parent in pairs(graph_of(text)) if sub == term}
    assert not parents & {"普通免許", "免許", "車両", "車", "百円"}


def test_a_top_class_goes_under_no_term(graph_of):
    graph = graph_of(
        "係員は、行為等を記録しなければならない。係員は、行為を禁止しなければならない。"
        "車両等は、停止しなければならない。車両は、徐行しなければならない。"
    )
    assert graph.query("ASK { :行為 owl:equivalentClass kg:Action . :行為等 a owl:Class }")
    assert ("車両", "車両等") in pairs(graph) and ("行為", "行為等") not in pairs(graph)

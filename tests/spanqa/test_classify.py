"""The shipped classifier: what it reads, what it says, and what it adds to a graph."""

import json
import os
import re
import subprocess
import sys
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import kgbuild
from kgbuild import KgbuildError
from kgbuild.cli import app
from kgbuild.cluster.kit import pack, unpack
from kgbuild.extract.extractor import Extractor
from kgbuild.markup import Markup, Mention
from kgbuild.model.team import Team
from kgbuild.read import parse
from kgbuild.resources import PIPELINES
from kgbuild.review import Review
from kgbuild.spanqa.classifier import PROPOSALS
from kgbuild.spanqa.marked import parse_marked
from kgbuild.spanqa.rows import REACH, WINDOW

CASES = {
    "The <e1>fire</e1> was caused by a <e2>spark</e2>.": "Cause-Effect(e2,e1)",
    "The <e2>fire</e2> was caused by a <e1>spark</e1>.": "Cause-Effect(e1,e2)",
    "She poured the <e1>milk</e1> into a <e2>jug</e2>.": "Entity-Destination(e1,e2)",
    "The <e1>handle</e1> of the <e2>door</e2> is loose.": "Component-Whole(e1,e2)",
    "This <e1>book</e1> discusses <e2>sailing</e2>.": "Message-Topic(e1,e2)",
    "The <e1>cat</e1> slept while the <e2>rain</e2> fell.": "Other",
    "<e1>トンネル</e1>で<e2>駐車</e2>してはいけません。": "Location(e2,e1)",
}


def test_relations_are_found_in_either_direction_and_language(classifier):
    before = classifier.passes
    fast = kgbuild.classify_all(CASES)
    assert [result.label for result in fast] == list(CASES.values())
    assert all(0.5 < result.probability <= 1 for result in fast)
    assert fast[0].relations[0].roles == {"cause": "spark", "effect": "fire"}
    assert classifier.passes - before < len(CASES) * 36 / 8
    before = classifier.passes
    assert kgbuild.classify(next(iter(CASES)), exhaustive=True).label == fast[0].label
    assert classifier.passes - before == 1 + 36


def test_a_file_gives_a_line_for_each_sentence_even_a_bad_one(classifier, tmp_path):
    first, second, *_ = CASES
    (tmp_path / "a.txt").write_text(f'8\t"{first}"\nNo marks.\n{second}\n')
    result = CliRunner().invoke(
        app, ["classify", "--file", str(tmp_path / "a.txt"), "--format", "jsonl"]
    )
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["id"], line["label"]) for line in lines] == [
        ("8", CASES[first]),
        ("2", None),
        ("3", CASES[second]),
    ]
    assert "a.txt:2: <e1> is missing" in str(result.exception)


def test_the_manual_shows_real_output(classifier):
    page = (PIPELINES.parent / "docs/classify.md").read_text("utf-8")
    examples = re.findall(r'\$ kgbuild classify "(.*)"\n(.*\n)', page)
    assert len(examples) == 2
    for sentence, output in examples:  # Another processor may round the probability otherwise.
        shown = CliRunner().invoke(app, ["classify", sentence]).stdout
        assert re.sub(r"\d\.\d+", "", shown) == re.sub(r"\d\.\d+", "", output)


def test_terms_far_into_a_long_sentence_are_read(classifier):
    sentence, label = next(iter(CASES.items()))
    padding = "and then the people of the town went home, " * 2000
    assert kgbuild.classify(f"{padding}but {sentence[:-1]} {padding}").label == label


def test_a_question_has_the_roles_around_its_terms_and_its_question_word(classifier, relations):
    sentence = parse_marked("<e1>Fire</e1> from <e2>oil</e2> </s>", relations).markup
    row = classifier.rows.question(sentence, "Cause-Effect", relations["Cause-Effect"], (1, 0), 1)
    names, rows = list(classifier.markers.values()), classifier.rows
    words = {
        rows.plain(f" {word}")[0][0]: word
        for word in ("[", "]", "What", "causes", "Fire", "?", "from", "oil")
    }
    words |= {rows.vocabulary.special[role]: role for role in ("cls", "sep")}
    shown = " ".join(words.get(token[0], "") + names[token[2]] for token in row.tokens)
    assert shown.startswith(
        "cls [cause What ]cause causes [effect Fire ]effect ? sep sep [effect Fire ]effect from [cause oil ]cause"
    )
    assert shown.count("sep") == 3  # The user's own stays text.


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(1, 100)), min_size=2, max_size=30))
def test_every_near_pair_is_read_once_and_fits_the_window(loaded, lengths):
    text, mentions = "", []
    for gap, term in lengths:
        text += "あ、" * gap + "車" * term
        mentions.append(Mention(len(text) - term, len(text), ""))
    rows = list(loaded.rows.first_pass(Markup(text, tuple(mentions))))
    near = [(i, j) for i, j in combinations(range(len(mentions)), 2) if j - i <= REACH]
    assert sorted(pair for row in rows for pair in row.pairs) == near
    for row in rows:
        assert len(row.tokens) <= WINDOW
        assert all(
            row.tokens[first][1] == 1 and row.tokens[last][1] == 2 and last > first + 1
            for first, last in row.spans.values()
        )


def test_questions_grow_only_as_the_terms_do(classifier):
    text = "坂道で停止、" * 12
    spans = [(start + a, start + a + 2) for start in range(0, len(text), 6) for a in (0, 3)]
    [candidates] = classifier.weigh([Markup(text, tuple(Mention(*span, "") for span in spans))])
    assert 0 < len(candidates) <= len(spans) + PROPOSALS


TEXT = "Skids are caused by ice.\n\nThe handle of the door is loose.\n"
ADDED = """SELECT ?kind ?domain ?range ?confidence ?text ?model WHERE {
    ?r kg:method "span-qa" ; rdfs:subPropertyOf ?kind ; kg:confidence ?confidence ; kg:text ?text ;
       rdfs:domain/rdfs:label ?domain ; rdfs:range/rdfs:label ?range ; kg:sentence/kg:document/kg:model ?model }"""


def test_the_stage_adds_relations_with_their_provenance(classifier, build, tmp_path):
    (tmp_path / "a.md").write_text(TEXT)
    before = list(build(tmp_path / "a.md", tmp_path / "kg").query("relations"))
    graph = build(tmp_path / "a.md", tmp_path / "kg", pipeline="traffic-qa")
    added = list(graph.query("relations", method="span-qa"))
    assert [row for row in graph.query("relations") if row not in added] == before
    assert ("part", "door", "handle") in [(r["relation"], r["domain"], r["range"]) for r in added]
    for row in graph.query(ADDED):
        assert row["confidence"] >= 0.6 and row["text"] in TEXT and " + span-qa " in row["model"]


def test_an_added_relation_outlasts_other_corrections_and_can_be_rejected(
    classifier, build, tmp_path
):
    (tmp_path / "a.md").write_text(TEXT)
    [document] = build(tmp_path / "a.md", tmp_path / "kg", pipeline="traffic-qa").read

    def methods():
        rows = kgbuild.Graph(tmp_path / "kg").query("relations", relation="part")
        return [row["method"] for row in rows]

    review = Review(tmp_path / "kg")
    review.accept(review.sentence(document, 0).items[0])
    assert methods() == ["span-qa"]
    items = review.sentence(document, TEXT.index("door")).items
    [link] = (item for item in items if item.label == "part")
    for correct, expected in ((review.reject, []), (review.accept, ["user"])):
        correct(link)
        assert methods() == expected
        review.undo()
        assert methods() == ["span-qa"]


def test_a_cluster_node_gets_the_stage(model, monkeypatch):
    monkeypatch.setattr(Team, "load", lambda parts: model)
    extractor, document = Extractor("traffic-qa", None), parse(TEXT, "a.md")
    ours, theirs = (
        e.annotate(document, lambda share: None) for e in (extractor, unpack(pack(extractor)))
    )
    assert ours == theirs and any(facts.unstated for facts in theirs.sentences)


@pytest.fixture
def own(classifier, build, tmp_path):
    """Builds with a user's copy of the SemEval set, in which a part is a property of theirs."""
    ours = (PIPELINES / "semeval/relations.toml").read_text()
    files = {
        "a.md": TEXT,
        "set.toml": ours.replace('"part"', '"https://example.org/hasPart"'),
        "asker.toml": 'base = "span-qa"\nmodel = "span-qa"\nrelation_sets = ["set.toml"]',
        "mine.toml": 'base = "traffic"\nmodel = "traffic"\nclassifier = "asker.toml"',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return lambda **options: build(
        tmp_path / "a.md", tmp_path / "kg", pipeline=tmp_path / "mine.toml", **options
    )


def test_a_relation_becomes_the_property_that_its_set_names(own, tmp_path):
    assert own().query(
        "ASK { ?r rdfs:subPropertyOf <https://example.org/hasPart> ; rdfs:domain :door }"
    )
    (tmp_path / "mine.ttl").write_text(
        "<https://example.org/hasPart> a <http://www.w3.org/2002/07/owl#DatatypeProperty> . <https://example.org/A> a <http://www.w3.org/2002/07/owl#Class> ."
    )
    with pytest.raises(KgbuildError, match="not an object property"):
        own(ontology=tmp_path / "mine.ttl")


def test_the_graph_stays_owl_2_dl(own, shared, tmp_path):
    own().export(tmp_path / "a.owl")
    command = ["bash", shared / "tools/owl-profile", tmp_path / "a.owl"]
    check = subprocess.run(
        command, env=os.environ | {"PYTHON": sys.executable}, capture_output=True, text=True
    )
    assert " 0 OWL 2 DL violations" in check.stdout, check.stdout + check.stderr


def test_each_kind_of_pipeline_keeps_to_its_job(tmp_path):
    (tmp_path / "a.md").write_text(TEXT)
    with pytest.raises(KgbuildError, match="span-qa is a classifier"):
        kgbuild.build(tmp_path / "a.md", tmp_path / "kg", pipeline="span-qa")
    with pytest.raises(KgbuildError, match="traffic is an extractor"):
        kgbuild.classify(next(iter(CASES)), pipeline="traffic")
    with pytest.raises(KgbuildError, match='no relation set is for `language = "ja"`'):
        kgbuild.classify("<e1>車</e1>の<e2>窓</e2>", pipeline="semeval")


def test_the_weights_keep_to_their_budget():
    assert sum(path.stat().st_size for path in (PIPELINES / "span-qa/model").iterdir()) < 10**7

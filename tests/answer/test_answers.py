import json
import shutil

import pytest

import kgbuild
from kgbuild import KgbuildError
from kgbuild.answer.marks import row
from kgbuild.answer.shard import Shard

BOOK = """# Harbour rules

Visitors {0} feed the seals on the jetty.

## 係留

ヨットは、灯台から{1}メートル以内の場所に係留してはならない。
"""


@pytest.mark.parametrize(
    ("modal", "limit", "verdict"), [("may", 30, "true"), ("must not", 80, "false")]
)
def test_answers_follow_the_text(graph_of, modal, limit, verdict):
    text = BOOK.format(modal, limit)
    statements = [
        "Visitors are allowed to feed seals on the jetty.",
        "ヨットは、灯台から50mの場所に係留してもよい。",
    ]
    for answer, word in zip(graph_of(text).ask_all(statements), ["seals", "灯台"], strict=True):
        first = answer.evidence[0]
        assert (answer.verdict, answer.signals.sparql) == (verdict, verdict)
        assert (answer.probability > 0.5) == (verdict == "true")
        assert word in first.text == text[first.start : first.end]


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("トンネルの中では、車両通行帯があれば駐車してもよい。", "false"),
        ("酒気を帯びているときは、原付も運転してはいけない。", "true"),
        ("You may drive after drinking a little alcohol.", "false"),
        ("図書館の本は、3週間以内に返さなければならない。", "unknown"),
        ("The moon is made of cheese.", "unknown"),
    ],
)
def test_the_sample_handbook(sample, statement, verdict):
    assert sample.ask(statement).verdict == verdict


@pytest.mark.parametrize(
    ("rule", "statement"),
    [
        ("住人は、火事のときを除き、屋上に上がってはならない。", "住人は、屋上に上がってもよい。"),
        ("Except in a storm, boats must not use the lock.", "Boats may use the lock."),
    ],
)
def test_the_reader_takes_no_exception_for_a_general_permission(graph_of, rule, statement):
    assert graph_of(rule).ask(statement).signals.entailment < 0.5


@pytest.mark.parametrize(
    ("rule", "act"),
    [
        ("ヘルメットをかぶらないで運転してはならない。", "prohibits “運転” in some cases,"),
        ("子供は、運転してはならない。", "prohibits “運転”,"),
    ],
)
def test_a_reason_does_not_overstate_its_rule(graph_of, rule, act):
    assert act in graph_of(rule).ask("子供は、ヘルメットなしで運転できる。").reason


def test_an_answer_is_the_same_alone_and_in_a_batch(sample):
    statements = [f"交差点から{metres}メートルの場所に駐車してもよい。" for metres in range(2, 9)]
    assert list(sample.ask_all(statements)) == list(map(sample.ask, statements))


def test_the_search_index_follows_the_documents(build, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"Guests must not swim in pool {name.upper()}.")
    build([tmp_path / "a.txt", tmp_path / "b.txt"], tmp_path / "kg").ask("Guests may swim.")
    before = set((tmp_path / "kg/search").iterdir())
    (tmp_path / "b.txt").write_text("Guests may use the sauna.")
    assert (
        build(tmp_path / "b.txt", tmp_path / "kg").ask("Guests may use the sauna.").verdict
        == "true"
    )
    after = set((tmp_path / "kg/search").iterdir())
    assert (len(after), len(after & before)) == (2, 1)
    for path in after:
        path.write_bytes(b"damaged")
    assert kgbuild.Graph(tmp_path / "kg").ask("Guests may use the sauna.").verdict == "true"


def test_an_index_with_a_changed_vector_is_not_used(graph_of, tmp_path):
    graph_of("Guests must not swim.").ask("Guests may swim.")
    [path] = (tmp_path / "kg/search").iterdir()
    shard = Shard.read(path)
    shard.arrays["vectors"] = -shard.arrays["vectors"]
    shard.write(path)
    assert Shard.read(path) is None


def test_a_renamed_document_keeps_its_vectors(graph_of, build, tmp_path, caplog):
    graph_of("Guests must not swim.").ask("Guests may swim.")
    kgbuild.remove(tmp_path / "rules.md", tmp_path / "kg")
    graph = build((tmp_path / "rules.md").rename(tmp_path / "pool.md"), tmp_path / "kg")
    caplog.clear()
    with caplog.at_level("INFO"):
        assert graph.ask("Guests may swim.").evidence[0].document.endswith("pool.md")
    assert "Indexing" not in caplog.text and len(list((tmp_path / "kg/search").iterdir())) == 1


@pytest.mark.parametrize(
    ("statement", "cause"), [(" ", "no words"), ("車" * 1001, "limit of 1,000")]
)
def test_a_bad_statement_is_refused(sample, statement, cause):
    with pytest.raises(KgbuildError, match=cause):
        sample.ask(statement)


def test_an_empty_store_is_refused(graph_of, tmp_path):
    graph_of("Dogs must be led.")
    with pytest.raises(KgbuildError, match="has no text"):
        kgbuild.remove(tmp_path / "rules.md", tmp_path / "kg").ask("Dogs must be led.")


def test_one_bad_line_does_not_lose_the_batch(graph_of, command, tmp_path):
    graph_of("Dogs must not enter the kitchen.")
    good = '{"id": "a", "statement": "Dogs may enter the kitchen."}\n'
    (tmp_path / "q.jsonl").write_text(f"{good}{{oops\n{good}")
    result = command("ask", "--file", "q.jsonl", "--format", "jsonl")
    first, bad, last = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, first["verdict"], bad["verdict"]) == (1, "false", "unknown")
    assert first == last
    assert first["evidence"][0].keys() == {"document", "start", "end", "text"}
    assert first["signals"].keys() >= {"sparql", "term_vector", "entailment"}
    assert "q.jsonl:2" in result.stderr


def test_scores():
    figures = row("verdict", [0.9] * 8 + [0.1, 0.5], [True] * 9 + [False])
    assert (figures["accuracy"], figures["answered"], figures["right_if_answered"]) == (
        0.85,
        0.9,
        0.889,
    )
    assert (figures["low"], figures["high"], figures["calibration_error"]) == (0.541, 0.965, 0.01)


def test_training_makes_an_answerer_that_learned_its_corpus(graph_of, extractor, tmp_path):
    graph = graph_of("Dogs must be led.\n\nCats may roam.")
    encoder = extractor.pipeline.parts["joint"]
    (tmp_path / "small.toml").write_text(
        f'[training]\nencoder = "{encoder.encoder}"\nrevision = "{encoder.revision}"\nlayers = 2\n'
        '[parts.retriever]\nkind = "retriever"\nepochs = 1\n'
        '[parts.reader]\nkind = "reader"\nepochs = 30\nencoder_rate = 0.003\ndev_share = 0\n'
    )
    lesson = {"true": "Dogs need a lead.", "false": "Dogs run free.", "document": "rules.md"}
    (tmp_path / "pairs.jsonl").write_text(json.dumps(lesson | {"starts": [0]}))
    options = {"pipeline": tmp_path / "small.toml", "stores": graph.store}
    kgbuild.train(tmp_path / "pairs.jsonl", tmp_path / "model", **options)
    true, false = graph.ask_all([lesson["true"], lesson["false"]], model=tmp_path / "model")
    assert true.signals.term_vector > 0.8 > 0.2 > false.signals.term_vector
    assert true.probability > 0.5 > false.probability

    shutil.rmtree(tmp_path / "model")
    (tmp_path / "pairs.jsonl").write_text(json.dumps(lesson | {"starts": [3]}))
    with pytest.raises(KgbuildError, match=r"pairs.jsonl:1: no sentence of rules.md starts at 3"):
        kgbuild.train(tmp_path / "pairs.jsonl", tmp_path / "model", **options)

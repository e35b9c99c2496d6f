"""Real training runs, on a small encoder with random weights and a corpus of a few words."""

import json
import random
from itertools import product

import numpy as np
import pytest
import torch
from transformers import AutoModel, BertConfig, BertModel, BertTokenizerFast, DebertaV2Config

import kgbuild
from kgbuild.markup import Link, Markup, Mention
from kgbuild.model.encoder import unscripted
from kgbuild.spanqa import SpanQa, lessons
from kgbuild.spanqa.decision import Decision, calibrated, with_threshold
from kgbuild.spanqa.rows import MARKERS, Rows

PEOPLE, THINGS = ("ann", "bob", "cy"), ("boats", "cars")
VERBS = {"makes": "Maker(e2,e1)", "owns": "Owner(e2,e1)", "sees": "Other"}
SET = """
[relations.{0}]
roles = ["thing", "person"]
questions = ["[Who] {1} {{thing}}?", "{{person}} {1} [what]?"]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teaching")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = [*special, *"[]?", "who", "what", "sells", *PEOPLE, *THINGS, *VERBS]
    (folder / "vocab.txt").write_text("\n".join(words))
    BertTokenizerFast(folder / "vocab.txt").save_pretrained(folder / "encoder")
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_attention_heads": 4,
        "num_hidden_layers": 2,
    }
    BertModel(BertConfig(len(words), initializer_range=0.15, **sizes)).save_pretrained(
        folder / "encoder"
    )
    sets = [
        SET.format(*pair) for pair in (("Maker", "makes"), ("Owner", "owns"), ("Seller", "sells"))
    ]
    (folder / "set.toml").write_text("".join(sets))
    (folder / "mine.toml").write_text(
        f'relation_sets = ["set.toml"]\n[training]\nencoder = {json.dumps(str(folder / "encoder"))}\n'
        "epochs = 25\nbatch_size = 6\nencoder_rate = 0.005\nhead_rate = 0.005\ndropout = 0\ndev_share = 0"
    )
    entries = (
        f"<e1>{p}</e1> {v} <e2>{t}</e2>\n{VERBS[v]}\n" for p, v, t in product(PEOPLE, VERBS, THINGS)
    )
    (folder / "corpus.txt").write_text("".join(entries))
    return folder


@pytest.fixture(autouse=True)
def on_torch(monkeypatch):
    """Exporting each of these models would take longer than training it."""
    monkeypatch.setenv("KGBUILD_RUNTIME", "torch")


def train(folder, output, corpus="corpus.txt", **options):
    kgbuild.train(folder / corpus, output, pipeline=folder / "mine.toml", **options)
    return {path.name: path.read_bytes() for path in output.iterdir()}


def f1(folder, model, **options):
    [task] = kgbuild.evaluate(
        folder / "corpus.txt", pipeline=folder / "mine.toml", model=model, **options
    ).values()
    return task.macro()


@pytest.mark.parametrize(
    ("answer", "markers"), [("span", "roles"), ("ends", "both"), ("cls", "none")]
)
def test_the_papers_method_and_its_comparisons_learn_a_corpus(
    folder, tmp_path, caplog, answer, markers
):
    train(folder, tmp_path, answer=answer, markers=markers, strict=True, negatives=2, epochs=40)
    assert f1(folder, tmp_path, exhaustive=True) > 0.9
    assert "trained on 18 of these 18" in caplog.text
    assert "no example of Seller" in caplog.text


@pytest.mark.parametrize(
    ("markers", "expected"), [("none", []), ("terms", ["e1", "e2", "e1", "e2"])]
)
def test_a_question_may_have_other_markers(folder, markers, expected):
    stage = SpanQa(folder / "mine.toml")
    rows = Rows(
        stage.pipeline.parts["classifier"].changed({"markers": markers}), names := list(MARKERS)
    )
    sentence = stage.examples([folder / "corpus.txt"])[0]
    row = rows.question(sentence, "Maker", stage.relations["Maker"], (1, 0), 0)
    found = [names[role] for _, side, role, _ in row.tokens if names[side] == "open"]
    assert found == expected


def test_training_resumes_to_the_same_weights(folder, tmp_path):
    def stop(task, share):
        if share > 0.6:
            raise KeyboardInterrupt

    options = {"epochs": 4, "variety": 0.5}
    with pytest.raises(KeyboardInterrupt):
        train(folder, tmp_path / "a", progress=stop, **options)
    assert train(folder, tmp_path / "a", **options) == train(folder, tmp_path / "b", **options)
    files = train(folder, tmp_path / "a", progress=stop, **options)  # Nothing is left to do.
    assert sorted(files) == ["classifier.json", "classifier.safetensors", "model.json"]


def test_deberta_learns_and_exports(folder, tmp_path, monkeypatch, caplog):
    encoder = tmp_path / "encoder"
    BertTokenizerFast(folder / "vocab.txt").save_pretrained(encoder)
    config = DebertaV2Config(
        vocab_size=50, hidden_size=32, num_hidden_layers=2, num_attention_heads=4,
        intermediate_size=64, relative_attention=True, position_buckets=8, share_att_key=True,
        pos_att_type=["c2p", "p2c"], position_biased_input=False, initializer_range=0.15,
    )  # fmt: skip
    torch.manual_seed(0)
    with unscripted():
        AutoModel.from_config(config).save_pretrained(encoder)
    train(folder, tmp_path / "model", encoder=str(encoder))
    monkeypatch.setenv("KGBUILD_RUNTIME", "onnx")
    assert f1(folder, tmp_path / "model") > 0.9
    assert "stays on torch" not in caplog.text


def test_a_model_goes_on_to_learn_a_second_relation_for_one_pair(folder, tmp_path):
    train(folder, tmp_path / "a", epochs=5)
    both = {
        "text": "ann sells cars",
        "mentions": [[0, 3, "x"], [10, 14, "y"]],
        "links": [[1, 0, "owner"], [1, 0, "seller"]],
    }
    (folder / "both.jsonl").write_text(f"{json.dumps(both)}\n" * 3)
    corpus, options = (
        [folder / "corpus.txt", folder / "both.jsonl"],
        {"pipeline": folder / "mine.toml"},
    )
    kgbuild.train(corpus, tmp_path / "b", start=tmp_path / "a", **options)
    result = kgbuild.classify("<e1>ann</e1> sells <e2>cars</e2>", model=tmp_path / "b", **options)
    assert {found.label for found in result.relations} == {"Owner(e2,e1)", "Seller(e2,e1)"}


def test_a_classifier_is_cross_validated(folder):
    folds = kgbuild.cross_validate(
        2, folder / "corpus.txt", pipeline=folder / "mine.toml", epochs=1
    )
    assert sum(tasks["relations (en)"].overall.expected for tasks in folds.values()) == 12


def test_wrong_questions_are_mostly_the_first_passs_mistakes(loaded):
    truths, shares = np.eye(7)[[1]], np.array([[0, 0.3, 0.001, 0.001, 0.001, 0.697, 0]])
    asked = [
        label
        for seed in range(600)
        for _, label, _ in lessons._questions(loaded, truths, shares, random.Random(seed))
    ]
    assert asked.count(5) > asked.count(2) > asked.count(3) > asked.count(6) == 0


def test_relation_words_become_relations_between_typed_terms(tmp_path):
    line = {
        "text": "道路で停止",
        "mentions": [[0, 2, "Road"], [2, 3, "Location"], [3, 5, "Own"]],
        "links": [[1, 2, "domain"], [1, 0, "range"]],
    }
    (tmp_path / "a.jsonl").write_text(json.dumps(line))
    mentions = Mention(0, 2, "Place"), Mention(3, 5, "Own")
    assert SpanQa("span-qa").examples([tmp_path / "a.jsonl"]) == [
        Markup("道路で停止", mentions, (Link(1, 0, "Location"),))
    ]


def test_a_decision_is_fitted_to_the_odds_that_tell():
    chance = np.random.default_rng(0)
    odds = chance.normal(0, 2, (2000, 3))
    decision = calibrated(odds, odds[:, 1] - 1 + chance.logistic(size=2000) > 0)
    assert [*decision.weights, decision.bias] == pytest.approx([0, 1, 0, -1], abs=0.15)
    assert with_threshold(Decision(), lambda d: -abs(d.threshold - 0.73)).threshold == 0.731


def test_a_base_is_found_beside_its_pipeline(folder):
    (folder / "longer.toml").write_text('base = "mine.toml"\n[training]\nepochs = 30')
    settings = SpanQa(folder / "longer.toml").pipeline.parts["classifier"]
    assert (settings.epochs, settings.batch_size) == (30, 6)

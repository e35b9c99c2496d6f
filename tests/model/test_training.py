"""Real training runs, on two layers of the real encoder and a corpus of twelve sentences."""

import csv
import json

import pytest

import kgbuild
from kgbuild import KgbuildError

QUICK = {"layers": 2, "epochs": 6, "batch_size": 2}


def write_corpus(path, ships=("漁船", "客船", "帆船", "汽船"), label="Ship", link="ENTERS"):
    pairs = [(ship, port) for ship in ships for port in ("港", "湾", "運河")]
    document = {
        "sentences": [[ship, "は", port, "に", "入る"] for ship, port in pairs],
        "ner": [[[0, 0, label], [2, 2, "Location"]]] * len(pairs),
        "relations": [[[0, 0, 2, 2, link]]] * len(pairs),
    }
    path.write_text(json.dumps(document))
    return path


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "ships.json")


@pytest.fixture(scope="module")
def trained(corpus):
    kgbuild.train(corpus, corpus.with_name("model"), **QUICK)
    return corpus.with_name("model")


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_training_resumes_to_the_same_weights(corpus, trained, tmp_path, caplog):
    class Stop(Exception):
        pass

    def stop_midway(task, share):
        if share > 0.6:
            raise Stop

    with pytest.raises(Stop):
        kgbuild.train(corpus, tmp_path, progress=stop_midway, **QUICK)
    with caplog.at_level("INFO"):
        kgbuild.train(corpus, tmp_path, **QUICK)
    assert "Resuming after epoch 3." in caplog.messages
    assert sorted(files_in(tmp_path)) == ["joint.json", "joint.safetensors", "model.json"]
    assert files_in(tmp_path) == files_in(trained)
    kgbuild.train(corpus, tmp_path, progress=stop_midway, **QUICK)  # Nothing is left to do.


def test_a_model_learns_its_corpus_alone(corpus, trained, caplog):
    assert all(t.overall.f1 > 0.9 for t in kgbuild.evaluate(corpus, model=trained).values())
    assert "trained on 12 of these 12" in caplog.text
    assert json.loads((trained / "joint.json").read_bytes())["types"] == ["Location", "Ship"]


def test_another_scheme_builds_a_graph_in_its_own_labels(trained, tmp_path):
    (tmp_path / "a.txt").write_text("漁船は運河に入る", "utf-8")
    graph = kgbuild.build(tmp_path / "a.txt", tmp_path / "kg", model=trained)
    [row] = graph.query("relations")
    assert (row["relation"], row["domain"], row["range"]) == ("ENTERS", "漁船", "運河")
    assert {row["text"]: row["type"] for row in graph.query("mentions")}["漁船"] == "Ship"


def test_a_model_continues_with_new_labels(corpus, trained, tmp_path):
    more = write_corpus(tmp_path / "more.json", ["鯨", "鮫"], "Animal", "SWIMS")
    kgbuild.train(
        more, tmp_path / "still", start=trained, epochs=1, head_rate=1e-9, encoder_rate=1e-9
    )
    assert all(
        t.overall.f1 > 0.9 for t in kgbuild.evaluate(corpus, model=tmp_path / "still").values()
    )
    kgbuild.train(more, tmp_path / "new", start=trained, epochs=10, batch_size=2)
    assert all(t.overall.f1 > 0.9 for t in kgbuild.evaluate(more, model=tmp_path / "new").values())
    with pytest.raises(KgbuildError, match="Name a new folder"):
        kgbuild.train(more, trained, start=trained)


PARTS = {
    "flair": None,
    "cnn": None,
    "averaged": 'base = "traffic"\n[parts.tuned]\n[parts.fixed]\nencoder_rate = 0\n',
}


@pytest.mark.parametrize("name", PARTS)
def test_each_kind_of_part_trains_and_fills_a_store(corpus, tmp_path, name, capsys, caplog):
    pipeline = name
    if PARTS[name]:
        (pipeline := tmp_path / "own.toml").write_text(PARTS[name])
    kgbuild.train(corpus, tmp_path / "m", pipeline=pipeline, **QUICK | {"epochs": 10})
    assert {path.suffix for path in (tmp_path / "m").iterdir()} == {".json", ".safetensors"}
    (tmp_path / "a.txt").write_text("𠮷\u200b。\n\n客船は湾に入る", "utf-8")
    graph = kgbuild.build(
        tmp_path / "a.txt", tmp_path / "kg", pipeline=pipeline, model=tmp_path / "m"
    )
    assert ("客船", "湾") in {(row["domain"], row["range"]) for row in graph.query("relations")}
    assert capsys.readouterr().out == ""
    assert "stays on torch" not in caplog.text


def test_cross_validation_reports_each_fold_and_the_mean(corpus, command, tmp_path):
    (tmp_path / "p.toml").write_text('base = "traffic"\n[training]\nlayers = 2\nbatch_size = 1\n')
    options = ["--pipeline", "p.toml", "--epochs", 6, "--format", "csv"]
    done = command("evaluate", "--corpus", corpus, "--folds", 2, *options)
    rows = [row for row in csv.DictReader(done.stdout.splitlines()) if row["task"] == "terms"]
    assert [(row["fold"], row["expected"]) for row in rows] == [
        ("1", "12"),
        ("2", "12"),
        ("mean", "24"),
    ]
    first, second, mean = (float(row["f1"]) for row in rows)
    assert 0.7 < mean == pytest.approx((first + second) / 2, abs=0.001)


def test_a_pipeline_without_weights_says_how_to_get_them(tmp_path):
    (tmp_path / "a.txt").write_text("車は止まる。", "utf-8")
    with pytest.raises(KgbuildError, match="kgbuild train"):
        kgbuild.build(tmp_path / "a.txt", tmp_path / "kg", pipeline="flair")


def test_an_answerer_is_refused_before_any_fold_is_trained():
    with pytest.raises(KgbuildError, match="has no folds"):
        kgbuild.cross_validate(2, pipeline="answerer")

import json

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild.language.words import split_words
from kgbuild.model import weights
from kgbuild.model.inputs import WINDOW
from kgbuild.resources import PIPELINES


def test_the_model_tags_and_links(model):
    [markup] = model.predict(["車は、トンネルで駐車してはいけません。"])
    words = [markup.text[mention.start : mention.end] for mention in markup.mentions]
    labels = dict(zip(words, (mention.label for mention in markup.mentions), strict=True))
    assert {"車": "Car", "で": "Location", "駐車": "Parking"}.items() <= labels.items()
    links = {(words[link.source], link.label, words[link.target]) for link in markup.links}
    assert {("で", "range", "トンネル"), ("で", "domain", "駐車")} <= links


def test_the_weights_fit_their_budget():
    assert sum(path.stat().st_size for path in (PIPELINES / "traffic/model").iterdir()) < 25e6


@given(st.text("車は止まる、a 𠮷", max_size=30), st.integers(1, 30))
def test_windows_cover_every_word(model, text, times):
    windows = list(model.splitter.windows(text * times))
    assert [word for window in windows for word in window.words] == split_words(text * times)
    assert all(0 < window.size <= WINDOW for window in windows)


def test_packing_keeps_weights_to_a_hundredth_of_their_change():
    torch.manual_seed(0)
    base = {"w": torch.randn(8, 8)}
    trained = {"w": base["w"] + 0.01 * torch.rand(8, 8), "bias": torch.randn(8)}
    torch.testing.assert_close(
        weights.unpack(weights.pack(trained, base), base), trained, atol=1e-4, rtol=0
    )


@pytest.fixture
def corpus(tmp_path):
    pairs = [
        (ship, port) for ship in ("漁船", "客船", "帆船", "汽船") for port in ("港", "湾", "運河")
    ]
    document = {
        "sentences": [[ship, "は", port, "に", "入る"] for ship, port in pairs],
        "ner": [[[0, 0, "Ship"], [2, 2, "Water"], [4, 4, "Enter"]]] * len(pairs),
        "relations": [[[4, 4, 0, 0, "domain"], [4, 4, 2, 2, "range"]]] * len(pairs),
    }
    (tmp_path / "ships.json").write_text(json.dumps(document))
    return tmp_path / "ships.json"


def test_training_learns_and_resumes_to_the_same_weights(corpus, tmp_path, caplog):
    class Stop(Exception):
        pass

    def stop_midway(task, share):
        if share > 0.6:
            raise Stop

    options = {"epochs": 4, "batch_size": 2}
    kgbuild.train(corpus, tmp_path / "whole", **options)
    with pytest.raises(Stop):
        kgbuild.train(corpus, tmp_path / "resumed", progress=stop_midway, **options)
    with caplog.at_level("INFO"):
        kgbuild.train(corpus, tmp_path / "resumed", **options)
    assert "Resuming after epoch 2." in caplog.messages
    whole, resumed = (
        {p.name: p.read_bytes() for p in (tmp_path / n).iterdir()} for n in ("whole", "resumed")
    )
    assert sorted(whole) == ["model.json", "model.safetensors"]
    assert whole == resumed
    scores = kgbuild.evaluate(corpus, model=tmp_path / "whole")
    assert all(task.overall.f1 > 0.9 for task in scores.values())
    assert "trained on 12 of these 12" in caplog.text

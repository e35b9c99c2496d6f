import torch
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.language.words import split_words
from kgbuild.model import weights
from kgbuild.model.windows import pieces_of, windows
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


@given(st.text("車は止まる、a 𠮷", max_size=30), st.integers(1, 60))
def test_windows_cover_every_word_and_fit_the_encoder(model, text, times):
    found = list(windows(text * times))
    assert [word for window in found for word in window.words] == split_words(text * times)
    vocabulary = model.parts[0].vocabulary
    assert all(2 < pieces_of([window], vocabulary)[0].size <= 512 for window in found)


def test_packing_keeps_weights_to_a_hundredth_of_their_change():
    torch.manual_seed(0)
    base = {"w": torch.randn(40, 40)}
    trained = {"w": base["w"] + 0.01 * torch.rand(40, 40), "bias": torch.randn(8)}
    torch.testing.assert_close(
        weights.unpack(weights.pack(trained, base), base), trained, atol=1e-4, rtol=0
    )


def test_batch_mates_do_not_change_a_sentence(model, sentences):
    assert model.predict(sentences) == [model.predict([text])[0] for text in sentences]


def test_the_model_links_english(model):
    [markup] = model.predict(["Drivers must not park in a tunnel."])
    words = [markup.text[mention.start : mention.end] for mention in markup.mentions]
    links = {(words[link.source], link.label, words[link.target]) for link in markup.links}
    assert links == {
        ("park", "domain", "Drivers"),
        ("in", "domain", "park"),
        ("in", "range", "tunnel"),
    }

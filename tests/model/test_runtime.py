import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from hypothesis import example, given
from hypothesis import strategies as st

from kgbuild import KgbuildError
from kgbuild.extract.extractor import Extractor
from kgbuild.model.description import Description
from kgbuild.model.direct import Direct
from kgbuild.model.encoder import unscripted
from kgbuild.model.export import export
from kgbuild.model.hub import encoder_folder
from kgbuild.model.part import Part
from kgbuild.model.quantise import LEVELS
from kgbuild.model.runtime import Exported
from kgbuild.model.team import Member
from kgbuild.model.windows import windows
from kgbuild.pipeline import Settings
from kgbuild.scores import score


def test_int8_agrees_with_torch(model, sentences, monkeypatch):
    monkeypatch.setenv("KGBUILD_RUNTIME", "torch")
    exact = Extractor("traffic", None).model
    assert (type(exact.parts[0].network), type(model.parts[0].network)) == (Direct, Exported)
    assert all(task.overall.f1 > 0.96 for task in score(model, exact.predict(sentences)).values())


def test_two_products_fit_the_16_bits_that_avx2_adds_them_in():
    assert np.iinfo(np.int16).max >= 2 * 255 * LEVELS


def test_an_unknown_runtime_is_refused(monkeypatch):
    monkeypatch.setenv("KGBUILD_RUNTIME", "gpu")
    with pytest.raises(KgbuildError, match="onnx or torch"):
        Extractor("traffic", None).model  # noqa: B018


def test_prepared_models_need_no_torch(graph_of, tmp_path, monkeypatch):
    monkeypatch.setenv("KGBUILD_RUNTIME", "onnx")
    graph_of("Dogs must be led.").ask("Dogs may run free.")
    code = "import kgbuild, sys; kgbuild.Graph().ask('Dogs may run free.'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert {"onnxruntime", "torch", "transformers"}.intersection(modules) == {"onnxruntime"}


@pytest.fixture(scope="module")
def tokenizer(model):
    with encoder_folder(model.parts[0].settings) as folder:
        return transformers.AutoTokenizer.from_pretrained(folder)


TEXTS = st.text("自動車は止まる、the car's ①ﾌﾞ㎞𠮷\u200b\n\U000f0000", max_size=40)


@given(TEXTS, TEXTS.filter(bool))
@example("交差点を通行するときは、徐行しなければならない。", "Motorcyclists mustn't overtake.")
def test_the_small_tokenizers_split_as_the_whole_one(model, tokenizer, first, second):
    [whole] = tokenizer(first, second).encodings
    found = model.parts[0].vocabulary.encode(first, second)
    assert found == (whole.ids, whole.type_ids, whole.offsets, whole.sequence_ids)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("roberta", {"dtype": "bfloat16"}),
        ("deberta-v2", {"relative_attention": True, "position_buckets": 8, "pos_att_type": ["c2p", "p2c"]}),
    ],
)  # fmt: skip
def test_other_encoders_export(kind, options, tmp_path):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "dogs", "bark", *map(str, range(600))]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizerFast(tmp_path / "vocab.txt").save_pretrained(tmp_path)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(pieces), **sizes, **options)
    torch.manual_seed(0)
    with unscripted():
        transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    description = Description(Settings(str(tmp_path)), ["A"], ["b"], 3, {}, [], "")
    part, batch = Part(description), [*windows("Dogs bark 7 " * 9), *windows("Cats bark")]
    networks = Exported(export(part)), Direct(part)
    ours, exact = (Member(description, network).read(batch) for network in networks)
    np.testing.assert_allclose(ours[1], exact[1], atol=0.05)

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from kgbuild.language.keys import local_name, term_key


@pytest.mark.parametrize(
    "spellings",
    [
        "追越し 追い越し 追越",
        "追い越す 追越す",
        "割込み 割り込み",
        "けん引 牽引",
        "子ども 子供",
        "附近 付近",
        "原動機付自転車 原動機付き自転車",
        "第一種免許 第1種免許",
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(map(term_key, spellings.split()))) == 1


def test_near_names_never_merge():
    labels = "第一種免許 第二種免許 駐車 停車 自動車 自転車 上り 上 車 301 車(軽車両を除く) 追越し 追い越す"
    labels = [*labels.split(), "stop sign", "stop_sign", "stop-sign"]
    assert len(set(map(local_name, labels))) == len(labels)


@given(st.text(min_size=1))
def test_any_label_gives_an_iri(label):
    name = local_name(label)
    assert NamedNode("https://example.org/" + name).value.endswith(name)
    assert not name[0].isdigit()

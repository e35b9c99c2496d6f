"""However a store came to hold its documents, it equals a fresh build of them."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from itertools import count
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgbuild
from kgbuild.extract.extractor import Extractor
from kgbuild.language.keys import digest
from kgbuild.read import parse

# They disagree on spellings, abbreviations and the taxonomy, where order could show.
TEXTS = [
    "甲船とは、速い乙船をいう。甲船は、追越しをしてはならない。",
    "乙船とは、遅い甲船をいう。追い越しをしてはならない。追い越しは禁止です。",
    "第1条 大型旅客船（以下「甲船」という。）は、停止しなければならない。\n\n第2条 前条の甲船は、徐行しなければならない。",
    "旅客船は、岸壁で停止しなければならない。",
]
NAMES = ["a.txt", "b.txt", "c.txt"]


def triples(graph):
    return sorted(map(str, graph.query("CONSTRUCT WHERE { ?s ?p ?o }").terms))


def write(texts):
    for name, text in texts.items():
        Path(name).write_text(text, "utf-8")


def assert_fresh(graph, fresh):
    assert triples(graph) == triples(fresh)
    assert sorted(os.listdir("kg/objects")) == sorted(os.listdir("fresh/objects"))


@pytest.fixture(scope="module")
def ready(extractor):
    return {text: extractor.annotate(parse(text, "a.txt"), lambda share: None) for text in TEXTS}


@pytest.fixture(scope="module")
def build(ready):
    """A quick build: the real model's annotations are made once, and there is no hierarchy."""

    def build(*arguments):
        Path("bare.toml").write_text('training.encoder = "none"')
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Extractor, "annotate", lambda self, document, _: ready[document.text])
            patch.setattr(Extractor, "fingerprint", lambda self, text, markups: digest(text))
            return kgbuild.build(*arguments, pipeline="bare.toml")

    return build


STEP = st.tuples(st.sampled_from(NAMES), st.sampled_from([*TEXTS, None, None]))


@settings(max_examples=25)
@given(steps=st.lists(STEP, min_size=3, max_size=8))
def test_any_order_of_adding_changing_and_removing(build, steps):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        held = {}
        for name, text in [("kept.txt", TEXTS[3]), *steps]:
            if text:
                held[name] = text
                write(held)
                build(name)
            elif held.pop(name, None):
                kgbuild.remove(name)
        assert_fresh(kgbuild.Graph(), build(sorted(held), "fresh"))


@pytest.fixture
def stopped(build, ready, tmp_path, monkeypatch):
    """Stops a build that changes one document and adds two, and checks what is left."""
    monkeypatch.chdir(tmp_path)
    Path("ready.json").write_bytes(msgspec.json.encode(ready))
    write({"a.txt": TEXTS[3]})
    before = triples(build("a.txt", "before"))
    write(dict(zip(NAMES, TEXTS, strict=False)))
    fresh = build(NAMES, "fresh")

    def stopped(**when):
        shutil.rmtree("kg", ignore_errors=True)
        shutil.copytree("before", "kg")
        print(json.dumps({"names": NAMES, **when}), file=stopper.stdin, flush=True)
        *begun, status, seconds = stopper.stdout.readline().split()
        left = triples(kgbuild.Graph())
        assert left == before or left == triples(fresh)
        resumed = build(NAMES)
        assert_fresh(resumed, fresh)
        assert not set(begun[:-1]) & set(resumed.read)
        assert len(list(Path("kg").glob("index-*"))) == 1
        return int(status), float(seconds)

    line = [sys.executable, Path(__file__).with_name("stopper.py")]
    with subprocess.Popen(
        line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as stopper:
        yield stopped


def test_fifty_kills_at_random_moments_lose_nothing(stopped):
    (_, seconds), moments, kills = stopped(), random.Random(6), 0
    while kills < 50:
        status, _ = stopped(seconds=moments.uniform(0, seconds))
        assert status <= 0
        kills += status < 0


def test_a_kill_before_any_change_to_a_file_loses_nothing(stopped):
    assert next(step for step in count(1) if stopped(step=step)[0] >= 0) > 20


@pytest.mark.parametrize("file_size", [1_000, 20_000])
def test_a_full_disk_loses_nothing(stopped, file_size):
    assert stopped(file_size=file_size)[0] == 1

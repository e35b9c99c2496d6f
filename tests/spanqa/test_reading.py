"""Relation sets, marked sentences, their files, and the official score."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild import KgbuildError
from kgbuild.language.script import plain
from kgbuild.markup import Link
from kgbuild.spanqa import SpanQa
from kgbuild.spanqa.examples import split
from kgbuild.spanqa.files import read_labelled, read_marked
from kgbuild.spanqa.marked import parse_marked
from kgbuild.spanqa.relations import Relations

SET = """# Owner = a comment
[relations.Maker]
roles = ["thing", "maker"]
questions = ["[Who] made {thing}?", "[What] did {maker} make?"]

[relations.Owner]
roles = ["thing", "owner"]
questions = [
    "[Who] owns {thing}?",
    "[What] does {owner} own?",
]
property = "owner"
"""
FIRE = "The <e1>fire</e1> came from a <e2>spark</e2>."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("does {owner}", "does he", r":10: Owner: .*needs the slot \{owner\}"),
        ("owns {thing}", "owns {owner}", r":9: Owner: .*needs the slot \{thing\}"),
        ("[Who] owns", "Who owns", ":9: Owner: .*question word in brackets"),
        ('"thing", "owner"', '"owner"', ":6: Owner: .*roles"),
        ('property = "owner"', 'domain = "boat"', ":12: Owner: `domain` must be thing or owner"),
        ('y = "owner"', 'y = "https://example.org/7"', ":12: Owner: .*ends in a name"),
        ('y = "owner"', 'y = "http://www.w3.org/2002/07/owl#sameAs"', ":12: Owner: .*of your own"),
        ("relations.Owner", "relations.Other", ":6: Other: .*means no relation"),
        ("[relations.Owner]", "[relations.Owner", ": .*line 6"),
    ],
)
def test_a_fault_in_a_relation_set_is_named_with_its_line(tmp_path, old, new, message):
    (tmp_path / "set.toml").write_text(SET.replace(old, new))
    with pytest.raises(KgbuildError, match=f"set.toml{message}"):
        Relations([tmp_path / "set.toml"])


def test_a_relation_has_one_set(tmp_path):
    (tmp_path / "set.toml").write_text(SET.replace("\n", "\r\n"), "utf-8-sig", newline="")
    relations = Relations([tmp_path / "set.toml"])
    assert (relations["Maker"].property, relations["Maker"].domain) == ("Maker", "thing")
    assert relations.asked_in("ja") == relations.asked_in("en") == ["Maker", "Owner"]
    with pytest.raises(KgbuildError, match=":2: Maker: an earlier set"):
        Relations([tmp_path / "set.toml"] * 2)


around = st.text("aZ 車ｱ３㎞𠮷\u200b。<\t", max_size=6)
term = st.text("aZ車ｱ㎞𠮷", min_size=1, max_size=4)


@given(around, term, around, term, around, st.booleans())
def test_marks_become_offsets(relations, before, first, between, second, after, turned):
    a, b = ("e2", "e1") if turned else ("e1", "e2")
    marked = parse_marked(
        f"{before}<{a}>{first} </{a}>{between}<{b}>{second}</{b}>{after}", relations
    )
    text = marked.markup.text
    assert [text[m.start : m.end] for m in marked.markup.mentions] == [plain(first), plain(second)]
    assert marked.label(Link(0, 1, "R")) == f"R({a},{b})"


def test_a_sentence_from_a_terminal_in_another_encoding_is_refused(relations):
    typed = "<e1>車</e1>と<e2>人</e2>".encode("cp932").decode(errors="surrogateescape")
    with pytest.raises(ValueError, match="not text in UTF-8"):
        parse_marked(typed, relations)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("The <e1>fire</e1> came.\nOther", ":3: <e2> is missing"),
        ("<e1>A <e2>fire</e1> came</e2>.\nOther", ":3: the term marks overlap"),
        ("<e1>A</e1> <e1>b</e1> <e2>c</e2>\nOther", ":3: <e1> stands 2 times"),
        ("<e1> </e1> and <e2>c</e2>\nOther", ":3: the term in <e1> must have 1 to 100"),
        (f"{FIRE}\nCause-Efect(e1,e2)", r":4: unknown label .*\(Cause-Effect\)"),
        (f"{FIRE}\nCause-Effect", ":4: unknown label"),
        (f"{FIRE}\nCause-Effect(e1,e1)", ":4: unknown label"),
        (f"{FIRE}\n{FIRE}\nOther", ":3: the sentence has no label"),
        ('{"sentence": 3', ":3: not a JSON object"),
    ],
)
def test_a_fault_in_a_corpus_is_named_with_its_line(relations, tmp_path, entry, message):
    (tmp_path / "a.txt").write_text(f"{FIRE}\nOther\n{entry}\n")
    with pytest.raises(KgbuildError, match=f"a.txt{message}") as error:
        read_labelled(tmp_path / "a.txt", relations)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_form_of_file_gives_the_same(relations, tmp_path, encoding):
    label = "Cause-Effect(e2,e1)"
    line = json.dumps({"id": 7, "sentence": FIRE, "label": label})
    (tmp_path / "a.txt").write_text(
        f'7\t"{FIRE}"\r\n{label}\r\nComment: <e1>\r\n\r\n{line}', encoding, newline=""
    )
    first, second = read_labelled(tmp_path / "a.txt", relations)
    assert first == second
    assert (first.id, first.markup.links) == ("7", (Link(1, 0, "Cause-Effect"),))
    assert [m.markup.text for m in read_marked(tmp_path / "a.txt", relations)] == [
        "The fire came from a spark."
    ] * 2


def test_a_prediction_must_be_for_a_sentence_of_the_key(tmp_path):
    (tmp_path / "key.txt").write_text(f"1\t{FIRE}\nOther\n")
    (tmp_path / "mine.txt").write_text("1\tOther\n1\tOther\n")
    with pytest.raises(KgbuildError, match=r"mine.txt:2: the id 1 stands twice"):
        kgbuild.score_predictions(tmp_path / "mine.txt", tmp_path / "key.txt")


def test_the_score_is_the_official_scorers(shared):
    folder = shared / "data/corpora/semeval2010"
    for name, expected in json.loads((folder / "scorer-cases/expected.json").read_text()).items():
        task = kgbuild.score_predictions(
            folder / "scorer-cases" / name, folder / "TEST_FILE_FULL.TXT"
        )
        ours = task.macro(), task.macro("precision"), task.macro("recall"), task.overall.f1
        keys = "macro_f1", "macro_p", "macro_r", "micro_f1"
        assert [round(100 * figure, 2) for figure in ours] == [
            expected[f"official_{key}"] for key in keys
        ]


def test_the_split_is_the_papers(shared):
    examples = SpanQa("semeval").examples([shared / "data/corpora/semeval2010/TRAIN_FILE.TXT"])
    train, dev = (Counter(example.links for example in part) for part in split(examples, 0.2, 0))
    assert (train.total(), dev.total()) == (6400, 1600)
    assert all(abs(train[label] - 4 * dev[label]) < 5 for label in train)

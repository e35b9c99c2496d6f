import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgbuild
from kgbuild import KgbuildError
from kgbuild.corpus import read_annotated, read_corpus
from kgbuild.corpus.brat import write_brat
from kgbuild.corpus.direct import to_direct
from kgbuild.corpus.folds import given_folds, random_folds
from kgbuild.corpus.lines import write_lines
from kgbuild.language.keys import digest
from kgbuild.markup import Link, Markup, Mention
from kgbuild.read import parse


@pytest.mark.parametrize("shift", [0, 2], ids=["from the sentence", "from the document"])
def test_dygie_offsets(tmp_path, shift):
    document = {
        "sentences": [["橋", "。"], ["ﾊﾞｽ", "が", "止まる"]],
        "ner": [[[0, 0, "Place"]], [[shift, shift, "Bus"], [shift + 2, shift + 2, "Stop"]]],
        "relations": [[], [[shift + 2, shift + 2, shift, shift, "domain"]]],
    }
    (tmp_path / "a.json").write_text(json.dumps(document))
    assert read_corpus([tmp_path / "a.json"])[1] == Markup(
        "バスが止まる", (Mention(0, 2, "Bus"), Mention(3, 6, "Stop")), (Link(1, 0, "domain"),)
    )


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[1]",
        "{}",
        '{"text": "a", "mentions": [[0, 2, "X"]]}',
        '{"text": "a", "links": [[0, 1, "x"]]}',
        '{"digest": "0"}',
        '{"sentences": []}',
        '{"sentences": [["a"]], "ner": [[[0, 5, "X"]]]}',
    ],
)
def test_bad_json_names_its_line(tmp_path, line):
    (tmp_path / "a.json").write_text("\n" + line)
    with pytest.raises(KgbuildError, match=r"a\.json:2: not a usable corpus"):
        read_corpus([tmp_path / "a.json"])


def test_brat_round_trip(tmp_path, extractor):
    document = parse("𠮷田さんの車は、横断歩\r\n道で止まる。\r\n\r\nﾌﾞﾚｰｷを踏む。", "a.txt")
    markups = extractor.markup(document.sentences, lambda share: None)
    write_brat(document, markups, tmp_path / "a.ann", overwrite=False)

    def essence(markup):
        mentions = [(markup.text[m.start : m.end], m.label) for m in markup.mentions]
        return mentions, [(link.source, link.target, link.label) for link in markup.links]

    assert list(map(essence, read_corpus([tmp_path]))) == list(map(essence, markups))
    assert "横断歩道" in dict(essence(markups[0])[0])


def test_brat_keeps_corrections_and_names_what_it_skips(tmp_path, caplog):
    (tmp_path / "a.txt").write_bytes("車\r\n\r\n橋を渡る。".encode())
    (tmp_path / "a.ann").write_text(
        "T1\tPlace 3 4\t橋\nT2\tCar 0 1\t船\nR1\tx Arg1:T1 Arg2:T2\n", "utf-8"
    )
    assert read_corpus([tmp_path])[1].mentions == (Mention(0, 1, "Place"),)
    assert [message.split(":")[1] for message in caplog.messages] == ["2", "3"]
    with pytest.raises(KgbuildError, match="--overwrite"):
        write_brat(parse("", "a.txt"), [], tmp_path / "a.ann", overwrite=False)


def test_dygie_may_be_indented_and_english_may_have_curly_quotes(tmp_path):
    document = {"sentences": [["‘", "Stop", "’", "signs"]], "ner": [[[1, 3, "Sign"]]]}
    (tmp_path / "a.JSON").write_text(json.dumps([document], indent=2), "utf-16")
    assert read_corpus([tmp_path]) == [Markup("‘ Stop ’ signs", (Mention(2, 14, "Sign"),))]


def test_own_offsets_count_in_the_text_as_written(tmp_path):
    line = {
        "text": "ﾊﾞｽは３０㎞",
        "mentions": [[4, 7, "Value"], [0, 3, "Bus"]],
        "links": [[1, 0, "speed"]],
    }
    (tmp_path / "a.jsonl").write_text(json.dumps(line))
    assert read_corpus([tmp_path]) == [
        Markup("バスは30km", (Mention(0, 2, "Bus"), Mention(3, 7, "Value")), (Link(0, 1, "speed"),))
    ]


def test_a_digest_stands_for_its_sentence(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"digest": digest("橋。"), "mentions": [[0, 1, "Place"]]})
    )
    assert read_corpus([tmp_path], ["川。", "橋。"]) == [Markup("橋。", (Mention(0, 1, "Place"),))]


@st.composite
def markups(draw):
    words = draw(st.lists(st.sampled_from(["車", "𠮷", "橋", "止まる"]), min_size=1, max_size=5))
    ends = [len("".join(words[:n])) for n in range(len(words) + 1)]
    mentions = tuple(
        Mention(ends[n], ends[n + 1], draw(st.sampled_from("AB"))) for n in range(len(words))
    )
    index = st.integers(0, len(words) - 1)
    links = draw(
        st.lists(st.builds(Link, index, index, st.sampled_from("xy"), st.just(1.0)), max_size=3)
    )
    return Markup("".join(words) + "。", mentions, tuple(links))


@given(st.lists(markups(), min_size=1, max_size=3))
def test_conversion_round_trips(tmp_path_factory, sentences):
    folder = tmp_path_factory.mktemp("corpus")
    write_lines(sentences, folder / "a.jsonl", overwrite=False)
    kgbuild.convert(folder / "a.jsonl", folder / "b.ann")
    kgbuild.convert(folder / "b.ann", folder / "c.jsonl")
    assert read_corpus([folder / "c.jsonl"]) == sentences


def test_brat_events_and_equivalences_are_links(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("Ann paid Bo (Bob).")
    (tmp_path / "a.ann").write_text(
        "E1\tPay:T2 Giver:T1 Taker2:T3\nT1\tP 0 3\tAnn\nT2\tPay 4 8\tpaid\nT3\tP 9 11\tBo\n"
        "T4\tP 13 16\tBob\n*\tAlias T3 T4\nA1\tSure E1\n"
    )
    assert read_corpus([tmp_path])[0].links == (
        Link(1, 0, "Giver"),
        Link(1, 2, "Taker"),
        Link(3, 2, "Alias"),
    )
    assert [message.split(":")[1] for message in caplog.messages] == ["7"]


def test_every_brat_sample_is_read(shared, caplog):
    for path in (shared / "data/brat-samples").rglob("*.ann"):
        caplog.clear()
        spans = sum(line.startswith("T") for line in path.read_text("utf-8").splitlines())
        lines = path.read_text("utf-8").splitlines()
        read = sum(len(markup.mentions) for markup in read_annotated(path)[1])
        skipped = [lines[int(message.split(":")[1]) - 1] for message in caplog.messages]
        assert read + sum(line.startswith("T") for line in skipped) == spans
        assert read >= spans - 1


def test_relation_words_become_direct_links():
    labels = ["Car", "Place", "Location", "Stop", "Case", "Light"]
    mentions = tuple(Mention(n, n + 1, label) for n, label in enumerate(labels))
    links = [(3, 0, "domain"), (2, 3, "domain"), (2, 1, "range"), (4, 2, "domain"), (4, 5, "range")]
    direct = to_direct(
        Markup("車橋で止時灯", mentions, tuple(Link(*k) for k in links)), {"Location", "Case"}
    )
    assert [mention.label for mention in direct.mentions] == ["Car", "Place", "Stop", "Light"]
    assert direct.links == (Link(2, 0, "domain"), Link(2, 1, "Location"), Link(2, 3, "Case"))


def test_no_fold_trains_on_its_test_sentences(tmp_path):
    sentences = [Markup(text, (Mention(0, 1, "X"),)) for text in "aabcdef"]
    folds = random_folds(sentences, 3, seed=0)
    assert sorted(s.text for fold in folds for s in fold.test) == list("aabcdef")
    write_lines(sentences, tmp_path / "1/train.jsonl", overwrite=False)
    write_lines(sentences[:1], tmp_path / "1/test.jsonl", overwrite=False)
    for fold in [*folds, *given_folds(tmp_path, sentences, read_corpus)]:
        assert {s.text for s in fold.train} == set("abcdef") - {s.text for s in fold.test}

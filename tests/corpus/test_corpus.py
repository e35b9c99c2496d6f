import json

import pytest

from kgbuild import KgbuildError
from kgbuild.corpus import read_corpus
from kgbuild.corpus.brat import write_brat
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
    "line", ["{", "[]", '{"sentences": []}', '{"sentences": [["a"]], "ner": [[[0, 5, "X"]]]}']
)
def test_bad_dygie_names_its_line(tmp_path, line):
    (tmp_path / "a.json").write_text("\n" + line)
    with pytest.raises(KgbuildError, match=r"a\.json:2: not DyGIE"):
        read_corpus([tmp_path / "a.json"])


def test_brat_round_trip(tmp_path, extractor):
    document = parse("𠮷田さんの車は、横断歩\r\n道で止まる。\r\n\r\nﾌﾞﾚｰｷを踏む。", "a.txt")
    markups = extractor.markup(document, lambda share: None)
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

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.read import parse


def plain(text, name="a.md"):
    return [sentence.text.plain for sentence in parse(text, name).sentences]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "車両（軽車両を除く。）は、止まる。次へ進む。",
            "車両(軽車両を除く。)は、止まる。|次へ進む。",
        ),
        (
            "車両（軽車両を除く。は止まる。\n\n次へ進む。",
            "車両(軽車両を除く。は止まる。|次へ進む。",
        ),
        ("「止まれ。」の標識で止まる。", "「止まれ。」の標識で止まる。"),
        ("横断歩\n道では停止する。", "横断歩道では停止する。"),
        ("車は、トンネル\nの中に駐車しない。", "車は、トンネルの中に駐車しない。"),
        ("第1章　総則\n車は止まる。", "車は止まる。"),
        (
            "駐車の禁止\n車は橋の上に駐車してはならない。",
            "駐車の禁止|車は橋の上に駐車してはならない。",
        ),
        ("駐車してはならない\n徐行してください", "駐車してはならない|徐行してください"),
        ("次の場所で止まる。\n・橋\n・坂道", "次の場所で止まる。|橋|坂道"),
        ("次の場所で止まる。\n(1) 橋\n(2) 坂道", "次の場所で止まる。|橋|坂道"),
        ("幅が\n1.5メートルの道を通る。", "幅が1.5メートルの道を通る。"),
        ("大型\n自動車は止まる。", "大型自動車は止まる。"),
        ("走らないでください\n傘は畳みましょう。", "走らないでください|傘は畳みましょう。"),
        ("■喫煙してはならない\n■入ってはいけません", "喫煙してはならない|入ってはいけません"),
        ("第1条（目的）車は止まる。", "車は止まる。"),
        (
            "[注意]: 止まる。[別表](車を除く。)に従う。",
            "[注意]: 止まる。|[別表](車を除く。)に従う。",
        ),
        ("ﾌﾞﾚｰｷと⑩と３０㎞", "ブレーキと10と30km"),
        ("⾞両と⻘信号と⻩色", "車両と青信号と黄色"),
        ("⼾と⿊", "戸と黒"),
        ("第7条（信号）第1項に違反しない。", "第7条(信号)第1項に違反しない。"),
        ("車は，止まる．人は\u200b歩く．", "車は、止まる。|人は歩く。"),
        ("Stop, e.g. at No. 5. Then\ngo on.", "Stop, e.g. at No. 5.|Then go on."),
    ],
)
def test_sentences(text, expected, name, newline):
    assert plain(text.replace("\n", newline), name) == expected.split("|")


@pytest.mark.parametrize(
    "text",
    [
        "<ruby>徐行<rp>(</rp><rt>じょこう</rt><rp>)</rp></ruby>する。",
        "**徐行**する。",
        "[徐行](https://example.org/a_(b))する。![図](a.png)",
        "---\ntitle: 規則\n---\n\n徐行する。",
        "<!-- 注。\n\n注。 -->\n徐行する。",
        "> 徐行~~しない~~する。",
        "```python\n止まる。\n```\n    徐行する。",
        "徐行&#12377;る。[^1]",
        "徐行する。\n---",
    ],
)
def test_markup_is_invisible(text):
    assert plain(text) == ["徐行する。"]


@pytest.mark.parametrize(
    "text", ["`<!--` を見る。\n\n徐行する。", "```\n徐行する。", "---\n徐行する。\n---"]
)
def test_what_only_looks_like_markup_is_kept(text):
    assert plain(text)[-1] == "徐行する。"


def test_offsets_are_code_points_of_the_source():
    text = "# 題\r\n\r\n𠮷田さんの**ﾌﾞﾚｰｷ**。横断歩\r\n道で止まる。"
    first, second = (sentence.text for sentence in parse(text, "a.md").sentences)
    assert text[slice(*first.span(5, 9))] == "ﾌﾞﾚｰｷ"
    assert text[slice(*second.span(0, 4))] == "横断歩\r\n道"


def test_sections_and_nested_lists():
    text = "# 法\n## 章\n**第一条（停車）**　次の所で止まる。\n\n一　橋\n\n二　次の坂\n\nイ　上り\n\nロ　下り\n\n三　駅\n\n**２**　進む。"
    sentences = parse(text, "a.md").sentences
    blocks = {sentence.block: sentence.text.plain for sentence in sentences}
    assert {sentence.section for sentence in sentences} == {("法", "章", "第一条(停車)")}
    assert [(s.marker, blocks.get(s.parent)) for s in sentences[1:]] == [
        ("一", "次の所で止まる。"),
        ("二", "次の所で止まる。"),
        ("イ", "次の坂"),
        ("ロ", "次の坂"),
        ("三", "次の所で止まる。"),
        ("2", None),
    ]


def test_rows_keep_their_headers():
    [row] = parse("| 車 | 備考 | 速度 |\n|---|---|---|\n| バス || ６０ |", "a.md").sentences
    cells = [(cell.header, row.text.plain[cell.start : cell.end]) for cell in row.cells]
    assert cells == [("車", "バス"), ("速度", "60")]


PIECES = [
    *"車止𠮷。、（）「」*_[]()|#>-`\\<& \t\n\r\f　ｶﾞ㎞1a.",
    "\n\n",
    "\n- ",
    "\n|-|-|\n",
    "一　",
    "<rt>",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(["a.md", "a.txt"])
)
def test_any_text_gives_ordered_sentences_with_true_offsets(text, name):
    done = 0
    for sentence in parse(text, name).sentences:
        start, end = sentence.text.span()
        assert done <= start < end <= len(text)
        done = end
        for index, character in enumerate(sentence.text.plain):
            if character in "車止𠮷":
                assert text[sentence.text.starts[index]] == character


@given(st.text("車は止まる。、（）\n", max_size=60))
def test_no_word_is_lost(text):
    text = text.replace("（", "は（")  # A line that is all one bracket is a caption.
    assert "".join(plain(text, "a.txt")).count("車") == text.count("車")

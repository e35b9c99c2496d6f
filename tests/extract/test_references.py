import pytest

from kgbuild.document import Document, Sentence
from kgbuild.extract.japanese.numerals import number_value
from kgbuild.extract.references import references
from kgbuild.read import parse
from kgbuild.text import Text

LAW = """
**第四十四条（停車）**　次の場所に停車してはならない。ただし、危険なときは、この限りでない。

- 一　交差点
- 二　坂
  - イ　頂上

**２**　バスは、停車することができる。

**第四十四条の二**　徐行しなければならない。

- 一　踏切

**第四十九条**　停止しなければならない。

**第五十条**　合図をしなければならない。

**２**　後退してはならない。

**３**　{}

## 附則

**第一条**　公布の日から施行する。
"""
P1, P2 = "第44条第1項", "第44条第2項"


def links(document):
    """Each reference's words, and the provisions of its first and last sentences."""
    found = references(document)
    return [
        (
            document.text[link.start : link.end],
            *dict.fromkeys(found[position][0] for position in link.sentences),
        )
        for _, cited in found
        for link in cited
        if link.sentences
    ]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("前項", [("第50条第2項",)]),
        ("前二項", [("第50条第1項", "第50条第2項")]),
        ("前条", [("第49条第1項",)]),
        ("第一項", [("第50条第1項",)]),
        ("第４４条第２項", [(P2,)]),
        ("第四十四条第一項第二号イ", [(P1 + "第2号イ",)]),
        ("第四十四条の二第一号", [("第44条の2第1項第1号",)]),
        ("第四十四条第一項ただし書及び第二項", [(P1,), (P2,)]),
        ("第四十四条第一項第一号から第二号まで", [(P1 + "第1号", P1 + "第2号イ")]),
        ("第四十四条（第二項を除く。）", [(P1, P2), (P2,)]),
        ("第四十四条第二項の場合には、同条第一項第一号", [(P2,), (P1 + "第1号",)]),
        ("この法律第四十九条", [("第49条第1項",)]),
        ("道路法第四十九条及び前項", [("第50条第2項",)]),
        ("道路法第四十四条第一項、第二項及び第四十九条", []),
        ("道路法（昭和二十七年法律第百八十号）第四十九条の道路で、同条第一項", []),
        ("道路法の第四十九条", []),
        ("道路法では、第四十九条", []),
        ("同法第四十四条（第二項を除く。）", []),
        ("「道路に関する決まり」第四十九条", []),
        ("「前項」とあるのは「第一項」とし、別表第一項", []),
        ("第九十九条、次項、前条第二項及び同条例", []),
        ("第四十九条被保険者", []),
    ],
)
def test_japanese(words, expected):
    found = links(parse(LAW.format(f"{words}の規定は、適用しない。"), "law.md"))
    assert [link[1:] for link in found] == expected


def test_an_excerpt_and_a_supplement_do_not_mislead():
    text = """第1条 止まる。\n\n第3条 前条による。\n\n## 附則\n\n第1条 施行する。\n
第2条 前条及び第1条の規定による。\n\n## 附則\n\n第3条 前条による。"""
    assert links(parse(text, "law.md")) == [("前条", "附則第1条第1項")]


def test_citations_as_sections():
    parts = {
        "第44条第1項": "止まる。",
        "第44条第1項第2号": "坂",
        "第44条第2項": "前項第二号による。",
    }
    text = "".join(parts.values())
    sentences = (
        Sentence(Text.of(words, text.index(words)), block, section=("第一章 総則", section))
        for block, (section, words) in enumerate(parts.items())
    )
    assert links(Document("law.xml", text, tuple(sentences))) == [("前項第二号", P1 + "第2号")]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("See Rule 12.", [("Rule 12", "Rule 12")]),
        ("Obey rules 12 and 13.", [("rules 12", "Rule 12"), ("13", "Rule 13")]),
        ("Stop (see Rules 12 to 13).", [("Rules 12 to 13", "Rule 12", "Rule 13")]),
        ("See Rule 12 of these rules.", [("Rule 12", "Rule 12")]),
        ("See Rule 12 of the Harbour Rules, and Rule 99.", []),
        ("See Highway Code Rule 12.", []),
        ("Under the Harbour Act, rule 12 applies.", []),
        ("See [Rule 12](other.md#rule-12) and Section 12.", []),
    ],
)
def test_english(words, expected):
    text = f"## Rule 12\n\nStop.\n\n## Rule 13\n\nWait.\n\nRule 14. {words}"
    assert links(parse(text, "code.md")) == expected


def test_links_in_the_graph_reach_other_parts_of_one_code(build, tmp_path):
    texts = {
        "one.md": "## Rule 1\n\nYou must stop. See Rule 2.",
        "two.md": "## Rule 2\n\nYou must wait.",
        "annex.md": "See [Rule 1](one.md#rule-1), but not Rule 2.",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    rows = build(tmp_path, tmp_path / "kg").query("references")
    assert [(row["from"], row["to"], row["target"]) for row in rows] == [
        (None, "Rule 1", "You must stop."),
        ("Rule 1", "Rule 2", "You must wait."),
    ]


def test_numerals():
    values = {
        "四十九": 49,
        "百十七": 117,
        "二〇": 20,
        "三・五": 3.5,
        "1万5千": 15000,
        "1,000": 1000,
        "十十": None,
    }
    assert {numeral: number_value(numeral) for numeral in values} == values

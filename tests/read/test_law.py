import pytest
from lxml import etree

from kgbuild import KgbuildError
from kgbuild.language.script import plain

LAW = """<?xml version="1.0" encoding="Shift_JIS"?>
<Law><LawNum>令和元年法律第一号</LawNum><LawBody><LawTitle>港法</LawTitle>
<TOC><TOCChapter><ChapterTitle>第一章　目次</ChapterTitle></TOCChapter></TOC>
<MainProvision><Chapter><ChapterTitle>第一章　停泊</ChapterTitle>
<Article><ArticleCaption>（停泊（夜間）の禁止）</ArticleCaption><ArticleTitle>第四十四条</ArticleTitle>
  <Paragraph Num="1"><ParagraphNum/><ParagraphSentence>
    <Sentence>船は、次に掲げる場所に停泊してはならない。</Sentence></ParagraphSentence>
    <Item><ItemTitle>一</ItemTitle><ItemSentence>
      <Column><Sentence>航路</Sentence></Column>
      <Column><Sentence>次の水域</Sentence></Column></ItemSentence>
      <Subitem1><Subitem1Title>イ</Subitem1Title><Subitem1Sentence><Sentence>湾</Sentence></Subitem1Sentence></Subitem1></Item>
    <Item><ItemTitle>二</ItemTitle><ItemSentence><Sentence><Ruby>埠<Rt>ふ</Rt></Ruby>頭</Sentence></ItemSentence></Item></Paragraph>
  <Paragraph Num="2"><ParagraphNum/><ParagraphSentence>
    <Sentence Function="main">船は、徐行しなければならない。</Sentence>
    <Sentence Function="proviso">ただし、救助のときは、この限りでない。</Sentence></ParagraphSentence>
    <TableStruct><Table>
      <TableRow><TableColumn rowspan="2"><Sentence>漁船</Sentence></TableColumn><TableColumn><Sentence>五</Sentence></TableColumn></TableRow>
      <TableRow><TableColumn><Sentence>十</Sentence></TableColumn></TableRow></Table></TableStruct></Paragraph>
</Article></Chapter></MainProvision>
<SupplProvision AmendLawNum="令和二年法律第二号"><SupplProvisionLabel>附　則</SupplProvisionLabel>
  <Paragraph Num="1"><ParagraphNum/><ParagraphSentence><Sentence>直ちに施行する。</Sentence></ParagraphSentence></Paragraph>
</SupplProvision></LawBody></Law>"""


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16"])
def test_structure(outline, encoding):
    lead = " < 船は、次に掲げる場所に停泊してはならない。"
    proviso = "ただし、救助のときは、この限りでない。"
    assert outline("a.XML", LAW.encode(encoding)) == [
        lead[3:],
        "一 航路 次の水域" + lead,
        "イ 湾 < 航路 次の水域",
        "二 埠頭" + lead,
        "2 船は、徐行しなければならない。",
        f"2 {proviso}",
        f"漁船 | 五 < {proviso}",
        f"漁船 | 十 < {proviso}",
        "直ちに施行する。",
    ]


def test_sections(load):
    first, *_, last = load("a.xml", LAW).sentences
    assert first.section == ("港法", "第一章 停泊", "第四十四条(停泊(夜間)の禁止)")
    assert last.section[1:] == ("附 則(令和二年法律第二号)",)


def test_citations(build, tmp_path):
    (tmp_path / "a.xml").write_text(LAW, "utf-8")
    rows = build(tmp_path / "a.xml", tmp_path / "kg").query(
        "SELECT ?text ?cited { ?sentence kg:provision ?cited ; kg:text ?text }"
    )
    cited = {row["text"]: row["cited"] for row in rows}
    assert (cited["埠頭"], cited["湾"]) == ("第44条第1項第2号", "第44条第1項第1号イ")
    assert cited["ただし、救助のときは、この限りでない。"] == "第44条第2項"


@pytest.mark.parametrize("value", ['"text"', 'SYSTEM "{}"'])
def test_entities_are_not_resolved(load, tmp_path, value):
    (secret := tmp_path / "secret").write_text("secret")
    declaration = f"<!DOCTYPE Law [<!ENTITY e {value.format(secret.as_uri())}>]>"
    with pytest.raises(KgbuildError, match=r"a\.xml:1: XML entities such as &e; are not resolved"):
        load("a.xml", f"{declaration}<Law><Sentence>&e;</Sentence></Law>")


@pytest.mark.parametrize(
    ("content", "cause"), [(LAW[:300], r":\d+: not well-formed"), ("<rss/>", ": not a statute")]
)
def test_refusals(load, content, cause):
    with pytest.raises(KgbuildError, match=rf"a\.xml{cause}"):
        load("a.xml", content)


def test_the_act_loses_no_sentence(load, shared):
    data = (shared / "data/text/ja/egov-xml/road-traffic-act.xml").read_bytes()
    text = "".join(s.text.plain for s in load("act.xml", data).sentences).replace(" ", "")
    etree.strip_elements(root := etree.fromstring(data), "Rt", with_tail=False)
    done = 0
    for sentence in root.iter("Sentence"):
        words = plain("".join(sentence.itertext())).replace(" ", "")
        done = text.index(words, done) + len(words)
    assert done == len(text)

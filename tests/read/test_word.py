from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from kgbuild import KgbuildError
from kgbuild.read.convert import word
from kgbuild.read.convert.numerals import numeral


def saved(document):
    document.save(data := BytesIO())
    return data.getvalue()


def file(body, numbering="", footnotes=""):
    document = docx.Document()
    document.element.body[:] = parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>")
    document.part.numbering_part.element[:] = parse_xml(f"<w:n {nsdecls('w')}>{numbering}</w:n>")
    notes = f"<w:footnotes {nsdecls('w')}>{footnotes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    return saved(document)


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def item(text, level, number=1):
    numbered = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
    return f"<w:p><w:pPr>{numbered}</w:pPr>{run(text)}</w:p>"


def scheme(*levels):
    defined = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for n, (start, style, label) in enumerate(levels)
    )
    return f"""<w:abstractNum w:abstractNumId="0">{defined}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/>
          <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""


def test_automatic_numbers_are_articles_paragraphs_and_items(load):
    numbering = scheme((9, "japaneseCounting", "第%1条"), (2, "decimalFullWidth", "%2"), (1, "decimalEnclosedCircle", "%3"))  # fmt: skip
    body = [("止まる。", 0), ("人は次の所で歩く。", 1), ("橋", 2), ("坂", 2), ("進む。", 0), ("戻る。", 1)]  # fmt: skip
    document = load("a.docx", file("".join(item(*each) for each in body), numbering))
    assert [(*s.section, s.marker, s.parent, s.text.plain) for s in document.sentences] == [
        ("第九条", "", None, "止まる。"),
        ("第九条", "2", None, "人は次の所で歩く。"),
        ("第九条", "1", 1, "橋"),
        ("第九条", "2", 1, "坂"),
        ("第十条", "", None, "進む。"),
        ("第十条", "2", None, "戻る。"),
    ]


def test_numbers_nest_and_restart(outline):
    numbering = scheme((1, "decimal", "%1."), (1, "decimal", "%1.%2"), (1, "upperRoman", "%3."))
    body = [("Go", 0), ("Up", 1), ("Far", 2), ("Stop", 0), ("Here", 1), ("Again", 0, 2), ("On", 0, 2)]  # fmt: skip
    found = outline("a.docx", file("".join(item(*each) for each in body), numbering))
    markers = [line.partition(" <")[0] for line in found]
    assert markers == ["1. Go", "1.1 Up", "I. Far", "2. Stop", "2.1 Here", "1. Again", "2. On"]
    assert (found[2], found[4]) == ("I. Far < Up", "2.1 Here < Stop")


def test_word_s_own_styles_and_merged_cells(load, outline):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.add_heading("Parking", 1)
    document.add_heading("You must not park in these places:", 2)
    document.add_paragraph("bridges", "List Bullet")
    document.add_paragraph("old ones", "List Bullet 2")
    document.add_heading("Speed", 2)
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Bus"
    table.cell(0, 1).text, table.cell(1, 1).text = "50", "60"
    assert outline("a.DOCX", saved(document)) == [
        "You must not park in these places:",
        "• bridges < You must not park in these places:",
        "• old ones < bridges",
        "Bus | 50",
        "Bus | 60",
    ]
    assert load("a.docx", saved(document)).sentences[-1].section == ("Parking", "Speed")


def test_tracked_changes_ruby_fields_and_notes(outline):
    body = f"""<w:sdt><w:sdtContent><w:p>
        <w:r><w:ruby><w:rt>{run("じょこう")}</w:rt><w:rubyBase>{run("徐行")}</w:rubyBase></w:ruby></w:r>
        <w:del><w:r><w:delText>しない</w:delText></w:r></w:del><w:moveFrom>{run("旧")}</w:moveFrom>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>隠</w:t></w:r><w:r><w:instrText>REF a</w:instrText></w:r>
        <w:ins><w:hyperlink>{run("する。")}</w:hyperlink></w:ins><w:r><w:footnoteReference w:id="2"/></w:r>
        <w:r><w:pict><w:txbxContent><w:p>{run("止まる。")}</w:p></w:txbxContent></w:pict></w:r>
        </w:p></w:sdtContent></w:sdt>"""
    note = f'<w:footnote w:id="2"><w:p>{run("夜を除く。")}</w:p></w:footnote>'
    assert outline("a.docx", file(body, "", note)) == ["徐行する。", "※ 夜を除く。", "止まる。"]


@pytest.mark.parametrize("content", [b"", b"\xd0\xcf\x11\xe0" * 99, b"PK\5\6" + bytes(18)])
def test_what_is_no_word_file_is_refused(load, content):
    with pytest.raises(KgbuildError, match=r"a\.docx: not a Word document"):
        load("a.docx", content)


def test_a_file_that_unpacks_past_the_limit_is_refused(load, monkeypatch):
    monkeypatch.setattr(word, "MAX_UNPACKED_BYTES", 2_000_000)
    with ZipFile(data := BytesIO(file("")), "a", ZIP_DEFLATED) as archive:
        archive.writestr("word/media/a.bin", bytes(2_000_000))
    with pytest.raises(KgbuildError, match="limit of 2 MB once unpacked"):
        load("a.docx", data.getvalue())


def test_an_entity_is_not_resolved(load, tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    declaration = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><w:document'.encode()
    source = ZipFile(BytesIO(file(f"<w:p>{run('Say HERE.')}</w:p>")))
    with ZipFile(data := BytesIO(), "w") as archive:
        for name in source.namelist():
            content = source.read(name).replace(b"<w:document", declaration)
            archive.writestr(name, content.replace(b"HERE", b"&e;"))
    with pytest.raises(KgbuildError, match=r"a\.docx: not a Word document"):
        load("a.docx", data.getvalue())


def test_numerals():
    styles = ["japaneseCounting", "lowerRoman", "ideographDigital", "iroha", "unknown"]
    assert [numeral(114, style) for style in styles] == ["百十四", "cxiv", "一一四", "114", "114"]
